/* The ranks of a job. With one rank, or without MPI, every function here is trivial.

   No failure may leave a rank waiting. So work goes in steps, and all ranks end each step with xb_agree, also those on
   which it failed. That halts the others: their sums and messages then return at once, and xb_check_interrupt fails,
   until they have reached xb_agree too. */
#ifndef XB_COMM_RANKS_H
#define XB_COMM_RANKS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Some ranks in ascending order, and this rank's place among them. */
typedef struct {
    const unsigned *ranks;
    unsigned count, own;
} xb_rank_list;

typedef struct {
    int rank, size, node_rank, node_size;
    unsigned largest_node;       /* the most ranks on one node */
    const unsigned *node_of;     /* for each rank, the first rank of its node */
    unsigned *room;              /* for three lists of all ranks */
    char host[72], library[128]; /* the latter is empty unless MPI has been started */
} xb_world;

const xb_world *xb_the_world(void);

static inline bool xb_is_root(void) {
    return xb_the_world()->rank == 0;
}

/* Starts MPI if a launcher has started several copies, and fails if they cannot reach each other. */
xb_status xb_start_ranks(xb_error *error);
void xb_finish_ranks(void);

/* Sets how many ranks share the problems from now on; at first all do. Fewer than all are taken node by node, and
   numbered from 0. With XB_UNCOUPLED every rank has its own problem. xb_ranks and xb_rank count those that share one.
 */
enum { XB_UNCOUPLED };
void xb_couple_ranks(unsigned count);
unsigned xb_ranks(void);
unsigned xb_rank(void);
unsigned xb_rank_in_world(unsigned rank);
bool xb_runs_per_rank(void);
bool xb_sits_out(void);

/* Among the ranks that share a problem: those on this node, and the first of each node. */
xb_rank_list xb_ranks_on_node(void);
xb_rank_list xb_first_ranks_of_nodes(void);

/* All ranks call this. It couples so many, takes the step on those while the others sleep, and agrees in the world. */
typedef xb_status xb_step(void *context, xb_error *error);
xb_status xb_step_on_ranks(unsigned count, xb_step *step, void *context, xb_error *error);

/* Gives every rank the status and message of the first that failed, naming it unless all have. */
xb_status xb_agree(xb_status status, xb_error *error);

/* The same, among all ranks of the job. */
xb_status xb_agree_in_world(xb_status status, xb_error *error);

/* An agreement in the world, on whether something holds everywhere. */
static inline bool xb_holds_on_all_ranks(bool holds) {
    return xb_agree_in_world(holds ? XB_OK : XB_FAILED, &(xb_error){""}) == XB_OK;
}

/* Whether a signal has arrived. Unlike xb_interrupted, it is the same on all ranks that share a problem. */
bool xb_stopping(void);

/* For each poll of a wait for the device, where that may be waiting for other ranks. Fails as xb_check_interrupt. */
xb_status xb_listen_to_ranks(bool is_first_poll, xb_error *error);

/* Reduce in place over the ranks that share a problem. All get the same bits, in every run and with every MPI, and NaN
   is the largest of all. */
void xb_sum_over_ranks(double *values, size_t count);
void xb_largest_over_ranks(double *values, size_t count);

static inline double xb_sum_of_ranks(double value) {
    xb_sum_over_ranks(&value, 1);
    return value;
}

static inline double xb_largest_of_ranks(double value) {
    xb_largest_over_ranks(&value, 1);
    return value;
}

/* Gives all ranks that share a problem the bytes of one of them. It is for short notes, outside the clock. */
void xb_share_bytes(void *bytes, size_t count, unsigned owner);

/* This rank's run of `count` items, which the ranks cut into equal shares. */
typedef struct {
    uint64_t first, end;
} xb_share;

xb_share xb_own_share(uint64_t count);
unsigned xb_owner_of(uint64_t count, uint64_t item);

/* These block, so they may follow only an agreement in the world, while no rank sits out.
   Rank 0 is the root, but `on_node` all gather. */
void xb_broadcast(void *bytes, size_t count);
void xb_gather(const void *own, void *all, size_t bytes, bool on_node);

#endif
