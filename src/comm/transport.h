/* What comm/ranks.h needs of MPI, which only comm/mpi.c sees. */
#ifndef XB_COMM_TRANSPORT_H
#define XB_COMM_TRANSPORT_H

#include "comm/ranks.h"

enum { XB_LONGEST_REDUCTION = 512 };

typedef enum { XB_SUM, XB_LARGEST } xb_reduction;

/* What the ranks find out when they agree. */
typedef struct {
    int first_failed; /* -1 if none has */
    bool all_failed;
    int signal; /* that any has received, or 0 */
} xb_consensus;

typedef struct {
    xb_status (*start)(xb_world *world, xb_error *error);
    void (*finish)(void);
    /* If a rank has failed, this releases the others from their waits, and clears away what was in flight. */
    xb_consensus (*agree)(bool has_failed, bool others_may_wait);
    void (*broadcast)(void *bytes, size_t count, int root);
    void (*gather)(const void *own, void *all, size_t bytes, bool on_node);
    void (*reduce)(double *values, int count, xb_reduction how);
    void (*post)(int rank, void *bytes, int count, bool receives);
    bool (*messages_are_done)(void);
    /* For the watchdog: empty messages that nobody waits for, and the end of all ranks. */
    void (*ping)(int rank, int tag);
    bool (*take_ping)(int *rank, int *tag);
    void (*abort_job)(xb_status status);
} xb_transport;

/* NULL in a build without MPI. */
extern const xb_transport *const xb_mpi;

#endif
