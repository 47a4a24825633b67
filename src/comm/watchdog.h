/* Watches the waits for other ranks. After a long one it pings them all and names those that do not answer, which a
   rank does only while it waits too. A slow rank looks like a stopped one, so only a signal makes it end the job. */
#ifndef XB_COMM_WATCHDOG_H
#define XB_COMM_WATCHDOG_H

#include "base/error.h"

#include <stdbool.h>

/* Called on rank 0 from within a wait, so it must not communicate. `stopped` is why the job is about to be aborted, or
   NULL if the wait goes on. */
typedef void xb_stall_handler(void *context, const xb_error *stopped);

void xb_set_stall_handler(xb_stall_handler *handler, void *context);

/* From now on a wait is long after `seconds`, plus the time that rank 0 may take to save the result. */
void xb_set_timeout(double seconds, double saving_seconds);

typedef struct {
    char host[72];
    bool has_answered;
} xb_watched_rank;

/* What comm/mpi.c lends the watchdog. A ping is an empty message that nobody waits for. */
typedef struct {
    int rank, size;
    xb_watched_rank *ranks;
    void (*ping)(int rank, int tag);
    bool (*take_ping)(int *rank, int *tag);
    void (*abort)(xb_status status);
    bool sits_out;
} xb_watched_job;

void xb_watchdog_begin_wait(void);
void xb_watchdog_poll(const xb_watched_job *job);

#endif
