#include "comm/watchdog.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>

#define START_UP_SECONDS 60.0    /* the timeout while drivers start and inputs are read */
#define SHORT_WAIT_SECONDS 0.25  /* in so short a wait the watchdog only reads the clock */
#define ANSWER_SECONDS 2.0       /* the time allowed after the pings, or after the latest answer */
#define ROOT_GRACE_SECONDS 2.0   /* rank 0's wait after a signal */
#define OTHERS_GRACE_SECONDS 6.0 /* the others wait longer, so that rank 0 can save first */

/* A ping's tag is PING plus the signal that its sender has received. */
enum { ANSWER, PING, MAX_NAMED = 8 };

static double timeout = START_UP_SECONDS, saving_allowance;
static xb_stall_handler *stall_handler;
static void *stall_context;

/* The current wait. Its times count from its beginning, and leave out any for which this process was suspended. */
static struct wait {
    double polled_at, seconds, ping_at, answers_due;
    bool has_pinged, knows_signal, has_stalled;
} current;

void xb_set_stall_handler(xb_stall_handler *handler, void *context) {
    stall_handler = handler;
    stall_context = context;
}

void xb_set_timeout(double seconds, double saving_seconds) {
    timeout = seconds + saving_seconds;
    saving_allowance = saving_seconds;
}

void xb_watchdog_begin_wait(void) {
    current = (struct wait){.polled_at = xb_now(), .ping_at = timeout};
}

/* Higher ranks ping later, and not at all once they have been pinged, so one speaks for all. */
static double rank_delay(const xb_watched_job *job) {
    return 0.5 * log2(job->rank + 1);
}

/* After a signal, a rank defers only to one that will end the job. */
static void postpone_pings(const xb_watched_job *job, bool sender_knows_signal) {
    if (!current.knows_signal)
        current.ping_at = fmax(current.ping_at, 2 * (current.seconds + 2 * ANSWER_SECONDS));
    else if (sender_knows_signal && job->rank != 0)
        current.ping_at = current.seconds + 2 * OTHERS_GRACE_SECONDS + saving_allowance;
}

static void take_pings(const xb_watched_job *job) {
    for (int rank, tag; job->take_ping(&rank, &tag);) {
        if (tag > PING)
            xb_adopt_signal(tag - PING);
        if (tag != ANSWER)
            job->ping(rank, ANSWER);
        if (tag != ANSWER || rank == 0)
            postpone_pings(job, tag != PING);
        if (!job->ranks[rank].has_answered)
            current.answers_due = current.seconds + ANSWER_SECONDS;
        job->ranks[rank].has_answered = true;
    }
}

/* Rank 0 holds the result, so it is told at once. */
static void note_signal(const xb_watched_job *job) {
    current.knows_signal = true;
    current.has_pinged = false;
    current.ping_at = current.seconds + (job->rank == 0 ? ROOT_GRACE_SECONDS : OTHERS_GRACE_SECONDS + saving_allowance);
    if (job->sits_out) /* the others hear of the signal at their next agreement */
        current.ping_at += timeout;
    if (job->rank != 0)
        job->ping(0, PING + xb_received_signal());
}

static void ping_all(const xb_watched_job *job) {
    for (int rank = 0; rank < job->size; rank++) {
        job->ranks[rank].has_answered = rank == job->rank;
        if (rank != job->rank)
            job->ping(rank, PING + xb_received_signal());
    }
    current.has_pinged = true;
    current.answers_due = current.seconds + ANSWER_SECONDS;
}

/* Lists the ranks that have not answered, if there are any. */
static xb_error name_missing_ranks(const xb_watched_job *job) {
    xb_error names = {""};
    int missing = 0;
    for (int rank = 0; rank < job->size; rank++)
        if (!job->ranks[rank].has_answered && ++missing <= MAX_NAMED)
            xb_list_add(names.message, sizeof names.message, ", ",
                        xb_format("rank %d on %s", rank, job->ranks[rank].host).text);
    if (missing > MAX_NAMED)
        xb_list_add(names.message, sizeof names.message, " and ", xb_format("%d more", missing - MAX_NAMED).text);
    xb_make_printable(names.message, false);
    return names;
}

static void abort_job(const xb_watched_job *job, const char *missing) {
    xb_error signal, stopped;
    xb_check_interrupt(&signal);
    xb_error_set(&stopped, "%s%s%s", signal.message, missing[0] ? ", with no answer from " : "", missing);
    if (stall_handler)
        stall_handler(stall_context, &stopped);
    else
        fprintf(stderr, "xbench: %s\n", stopped.message);
    fflush(NULL);
    job->abort(XB_FAILED);
}

static void act_on_answers(const xb_watched_job *job) {
    const xb_error missing = name_missing_ranks(job);
    if (current.knows_signal && (job->rank == 0 || !job->ranks[0].has_answered))
        abort_job(job, missing.message);
    else if (missing.message[0])
        fprintf(stderr,
                "xbench: warning: no answer from %s after %.0f s; still waiting, and a signal ends the job with its "
                "finished cases\n",
                missing.message, current.seconds);
    current.has_pinged = false;
    current.ping_at = current.seconds + (current.knows_signal ? OTHERS_GRACE_SECONDS : current.seconds);
}

void xb_watchdog_poll(const xb_watched_job *job) {
    const double now = xb_now();
    current.seconds += fmin(now - current.polled_at, 0.5);
    current.polled_at = now;
    if (current.seconds < SHORT_WAIT_SECONDS)
        return;
    take_pings(job);
    if (xb_interrupted() && !current.knows_signal)
        note_signal(job);
    if (current.seconds > timeout && !current.has_stalled && stall_handler)
        stall_handler(stall_context, NULL);
    current.has_stalled = current.seconds > timeout;
    if (!current.has_pinged && current.seconds > current.ping_at + rank_delay(job))
        ping_all(job);
    else if (current.has_pinged && current.seconds > current.answers_due)
        act_on_answers(job);
}
