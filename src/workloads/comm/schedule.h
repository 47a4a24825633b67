/* Which ranks meet in each step of comm.pair. First every node plays a round robin. Then the nodes form a ring, and a
   rank meets the one at its own place on the nodes before and after. A rank has at most one partner in a step. */
#ifndef XB_WORKLOADS_COMM_SCHEDULE_H
#define XB_WORKLOADS_COMM_SCHEDULE_H

#include <limits.h>
#include <stdint.h>

#define XB_NO_PARTNER UINT_MAX

/* A rank, by its node and its place among that node's ranks. */
typedef struct {
    unsigned node, place;
} xb_seat;

typedef struct {
    const unsigned *sizes; /* the ranks on each node */
    unsigned count, largest;
} xb_nodes;

/* These two do not read the sizes. The second gives a bound, which is exact if all nodes have as many ranks. */
unsigned xb_count_steps(xb_nodes nodes);
uint64_t xb_max_pairs(xb_nodes nodes, unsigned ranks);

/* The partner's place is XB_NO_PARTNER if the rank sits this step out. A rank that is alone meets itself. */
xb_seat xb_partner_in(xb_nodes nodes, xb_seat own, unsigned step);

#endif
