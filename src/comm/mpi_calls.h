/* What the rest of comm/ needs of MPI. Only comm/mpi.c includes MPI's own header. */
#ifndef XB_COMM_MPI_CALLS_H
#define XB_COMM_MPI_CALLS_H

#include "comm/ranks.h"

typedef enum { XB_WORKS, XB_ENDS_STEP, XB_SITS_OUT } xb_role;

/* What the ranks find out when they agree. */
typedef struct {
    int first_failed; /* a rank, or -1 if none has failed */
    bool all_failed;  /* of those that work */
    bool ends_step;
    int signal; /* a signal that any rank has received, or 0 */
} xb_consensus;

/* The MPI requests of one exchange. The receives come first. */
typedef struct xb_mpi_requests {
    struct xb_mpi_requests *next; /* links those in flight, so that recovery from a failure can clear them */
    int count, receives;
    bool is_reduction; /* its messages never match those of other requests */
    void *handles[];   /* room for an MPI_Request for each message */
} xb_mpi_requests;

typedef struct {
    xb_status (*start)(xb_world *world, xb_error *error);
    void (*finish)(void);
    /* If a rank has failed, this releases the others from their waits, and clears away what was in flight. */
    xb_consensus (*agree)(xb_role role, bool has_failed, bool others_may_wait);
    void (*broadcast)(void *bytes, size_t count, int root);
    void (*gather)(const void *own, void *all, size_t bytes, bool on_node);
    void (*post)(xb_mpi_requests *requests, int rank, void *bytes, int count, bool receives);
    bool (*are_done)(xb_mpi_requests *requests);
    /* For each poll of a wait that is not MPI's: it halts this rank if another has failed, and runs the watchdog. */
    void (*listen)(bool is_first_poll);
    /* MPI_Allreduce, in place. It blocks, deaf to alarms and unseen by the watchdog. So a series of these calls may
       follow only an agreement, and nothing that can fail may come between them. */
    void (*blocking_sum)(double *values, size_t count);
} xb_mpi_calls;

/* NULL in a build without MPI. */
extern const xb_mpi_calls *const xb_mpi;

#endif
