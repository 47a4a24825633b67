/* The calls of MPI 3. Errors in MPI itself end the job, as is its default.

   A rank that fails sends an alarm to those 1, 2, 4 ... places on, and each passes it on in the same way. All waits
   for work listen for it. But for blocking_sum, no call blocks between start-up and the end, so that the watchdog
   sees every wait. */
#include "comm/mpi_calls.h"

#ifdef XB_WITH_MPI

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "comm/watchdog.h"

#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_ALARMS = 32, TAGS = 32768, EAGER_POLLS = 32, WATCHDOG_POLLS = 8 };

static struct {
    MPI_Comm control, work, node, pings;
    xb_watched_job watched;
    int rank, size;
    int tag; /* reductions take the next; it changes after each failure, so that no stale message is ever matched */
    uint64_t idle_polls;

    MPI_Request alarms[MAX_ALARMS];
    int alarm_count;

    xb_mpi_requests *in_flight;
    int64_t unreceived; /* this rank's sends less its receives; the sum over the ranks is what is still in flight */
    unsigned *rank_lists;
} mpi;

static _Noreturn void abort_job(xb_status status) {
    usleep(200000); /* a launcher may drop the output that it has not yet passed on */
    MPI_Abort(MPI_COMM_WORLD, (int)status);
    abort();
}

static void *allocate_or_abort(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        abort_job(XB_NO_RESOURCE);
    return memory;
}

static void ping(int rank, int tag) {
    MPI_Request request;
    MPI_Isend(NULL, 0, MPI_BYTE, rank, tag, mpi.pings, &request);
    MPI_Request_free(&request);
}

static bool take_ping(int *rank, int *tag) {
    int found;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, mpi.pings, &found, &status);
    if (found) {
        *rank = status.MPI_SOURCE, *tag = status.MPI_TAG;
        MPI_Recv(NULL, 0, MPI_BYTE, *rank, *tag, mpi.pings, MPI_STATUS_IGNORE);
    }
    return found;
}

static void prepare_watchdog(const xb_world *world) {
    xb_watched_rank own = {0}, *all = allocate_or_abort((size_t)mpi.size * sizeof own);
    xb_print(own.host, sizeof own.host, "%s", world->host);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, mpi.control);
    mpi.watched = (xb_watched_job){mpi.rank, mpi.size, all, ping, take_ping, abort_job, false};
}

static void find_nodes(xb_world *world) {
    unsigned first = (unsigned)mpi.rank, on_node = (unsigned)world->node_size;
    mpi.rank_lists = allocate_or_abort(4 * (size_t)mpi.size * sizeof first);
    MPI_Bcast(&first, 1, MPI_UNSIGNED, 0, mpi.node);
    MPI_Allgather(&first, 1, MPI_UNSIGNED, mpi.rank_lists, 1, MPI_UNSIGNED, mpi.control);
    MPI_Allreduce(&on_node, &world->largest_node, 1, MPI_UNSIGNED, MPI_MAX, mpi.control);
    world->node_of = mpi.rank_lists;
    world->room = mpi.rank_lists + mpi.size;
}

static xb_status start(xb_world *world, xb_error *error) {
    int provided, length;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS)
        return XB_FAIL(error, XB_FAILED, "MPI did not start");
    MPI_Comm_dup(MPI_COMM_WORLD, &mpi.control);
    MPI_Comm_dup(MPI_COMM_WORLD, &mpi.work);
    MPI_Comm_dup(MPI_COMM_WORLD, &mpi.pings);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &mpi.node);
    MPI_Comm_rank(mpi.work, &mpi.rank);
    MPI_Comm_size(mpi.work, &mpi.size);
    MPI_Comm_rank(mpi.node, &world->node_rank);
    MPI_Comm_size(mpi.node, &world->node_size);
    world->rank = mpi.rank;
    world->size = mpi.size;
    find_nodes(world);
    prepare_watchdog(world);
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    MPI_Get_library_version(version, &length);
    xb_print(world->library, sizeof world->library, "%.*s", (int)strcspn(version, ",\n"), version[0] ? version : "MPI");
    for (char *tab; (tab = strchr(world->library, '\t'));)
        *tab = ' ';
    return XB_OK;
}

static void pass_alarm_on(void) {
    if (mpi.alarm_count > 0)
        return;
    for (int64_t distance = 1; distance < mpi.size; distance *= 2)
        MPI_Isend(NULL, 0, MPI_BYTE, (int)((mpi.rank + distance) % mpi.size), mpi.tag, mpi.control,
                  &mpi.alarms[mpi.alarm_count++]);
}

/* Called after a poll that found nothing. Ranks may share cores, so one that keeps waiting gives way. */
static void idle(void) {
    if (++mpi.idle_polls < EAGER_POLLS)
        return;
    int is_alarmed;
    MPI_Iprobe(MPI_ANY_SOURCE, mpi.tag, mpi.control, &is_alarmed, MPI_STATUS_IGNORE);
    if (is_alarmed)
        pass_alarm_on();
    if (mpi.idle_polls == EAGER_POLLS)
        xb_watchdog_begin_wait();
    else if (mpi.idle_polls % WATCHDOG_POLLS == 0)
        xb_watchdog_poll(&mpi.watched);
    sched_yield();
}

/* A rank is halted only when it gives up a sum or a message, so a failure before that is its own. */
static bool gives_up(void) {
    if (mpi.alarm_count > 0)
        xb_set_halted(true);
    return mpi.alarm_count > 0;
}

static bool is_done(int count, MPI_Request *requests) {
    int done;
    MPI_Status *const ignored = MPI_STATUSES_IGNORE;
    MPI_Testall(count, requests, &done, ignored);
    if (done)
        mpi.idle_polls = 0;
    else
        idle();
    return done;
}

/* Waits for requests that may take long, and whose end need not be seen at once. */
static void wait_with_sleeps(int count, MPI_Request *requests) {
    mpi.idle_polls = 0;
    for (const double start = xb_now(); !is_done(count, requests);)
        if (mpi.watched.sits_out || xb_now() - start > 2e-3)
            usleep(mpi.watched.sits_out && xb_now() - start > 0.05 ? 5000 : 200);
}

static void finish(void) {
    MPI_Request barrier; /* a launcher may kill rank 0, which is still printing, when another exits */
    MPI_Ibarrier(mpi.control, &barrier);
    wait_with_sleeps(1, &barrier);
    for (int rank, tag; take_ping(&rank, &tag);) {
    }
    MPI_Comm_free(&mpi.pings);
    MPI_Comm_free(&mpi.node);
    MPI_Comm_free(&mpi.work);
    MPI_Comm_free(&mpi.control);
    MPI_Finalize();
    free(mpi.watched.ranks);
    free(mpi.rank_lists);
}

static void listen_for_others(bool is_first_poll) {
    mpi.idle_polls = is_first_poll ? 0 : mpi.idle_polls;
    idle();
    gives_up();
}

static MPI_Request *handles_of(xb_mpi_requests *requests) {
    _Static_assert(sizeof(MPI_Request) <= sizeof *requests->handles, "a request is an integer or a pointer");
    return (MPI_Request *)requests->handles;
}

static void post(xb_mpi_requests *requests, int rank, void *bytes, int count, bool receives) {
    if (gives_up())
        return;
    if (requests->count == 0)
        requests->next = mpi.in_flight, mpi.in_flight = requests;
    MPI_Request *request = &handles_of(requests)[requests->count++];
    requests->receives += receives;
    mpi.unreceived += receives ? -1 : 1;
    const int other = rank < 0 ? MPI_ANY_SOURCE : (int)xb_rank_in_world((unsigned)rank);
    const int tag = mpi.tag + requests->is_reduction;
    if (receives)
        MPI_Irecv(bytes, count, MPI_BYTE, other, tag, mpi.work, request);
    else
        MPI_Isend(bytes, count, MPI_BYTE, other, tag, mpi.work, request);
}

static bool retire_if_done(xb_mpi_requests *requests) {
    if (!is_done(requests->count, handles_of(requests)))
        return false;
    xb_mpi_requests **link = &mpi.in_flight;
    while (*link != requests)
        link = &(*link)->next;
    *link = requests->next;
    requests->count = requests->receives = 0;
    return true;
}

static bool are_done(xb_mpi_requests *requests) {
    return gives_up() || retire_if_done(requests);
}

static void discard_a_message(void) {
    int found, count;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, mpi.tag, mpi.work, &found, &status);
    if (!found)
        MPI_Iprobe(MPI_ANY_SOURCE, mpi.tag + 1, mpi.work, &found, &status);
    if (!found)
        return;
    MPI_Get_count(&status, MPI_BYTE, &count);
    void *bytes = allocate_or_abort((size_t)count + 1);
    MPI_Request request;
    MPI_Irecv(bytes, count, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, mpi.work, &request);
    wait_with_sleeps(1, &request);
    free(bytes);
    mpi.unreceived--;
}

static void cancel_receive(MPI_Request *request) {
    MPI_Status status;
    int is_over, is_cancelled;
    MPI_Cancel(request);
    for (MPI_Test(request, &is_over, &status); !is_over; MPI_Test(request, &is_over, &status))
        idle();
    MPI_Test_cancelled(&status, &is_cancelled);
    mpi.unreceived += is_cancelled != 0;
}

/* A send cannot be cancelled, and a small one is complete before it is received. So each rank takes in whatever comes
   until the counts agree. */
static void drain_messages(void) {
    for (xb_mpi_requests *requests = mpi.in_flight; requests; requests = requests->next)
        for (int i = 0; i < requests->receives; i++)
            if (handles_of(requests)[i] != MPI_REQUEST_NULL)
                cancel_receive(&handles_of(requests)[i]);
    while (mpi.in_flight)
        if (!retire_if_done(mpi.in_flight))
            discard_a_message();
    for (int64_t unreceived = 1; unreceived > 0;) {
        MPI_Request sum;
        unreceived = mpi.unreceived;
        MPI_Iallreduce(MPI_IN_PLACE, &unreceived, 1, MPI_INT64_T, MPI_SUM, mpi.control, &sum);
        do
            discard_a_message();
        while (!is_done(1, &sum));
    }
}

static void recover(void) {
    pass_alarm_on();
    drain_messages();
    for (int i = 0; i < mpi.alarm_count; i++) {
        MPI_Request alarm;
        MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, mpi.tag, mpi.control, &alarm);
        wait_with_sleeps(1, &alarm);
    }
    wait_with_sleeps(mpi.alarm_count, mpi.alarms);
    mpi.alarm_count = 0;
    mpi.tag = (mpi.tag + 2) % TAGS;
    xb_set_halted(false);
}

static xb_consensus agree(xb_role role, bool has_failed, bool others_may_wait) {
    enum { FAILED, SOUND, SIGNAL, END, FACTS };
    mpi.watched.sits_out = role == XB_SITS_OUT;
    const bool is_cause = has_failed && !xb_is_halted();
    if (is_cause && others_may_wait)
        pass_alarm_on();
    int64_t facts[FACTS] = {is_cause ? mpi.size - mpi.rank : 0,
                            (!has_failed || xb_is_halted()) && !mpi.watched.sits_out, xb_received_signal(),
                            role == XB_ENDS_STEP};
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, facts, FACTS, MPI_INT64_T, MPI_MAX, mpi.control, &request);
    wait_with_sleeps(1, &request);
    if (facts[FAILED] && others_may_wait)
        recover();
    mpi.watched.sits_out = false;
    return (xb_consensus){facts[FAILED] ? mpi.size - (int)facts[FAILED] : -1, !facts[SOUND], facts[END],
                          (int)facts[SIGNAL]};
}

static void broadcast(void *bytes, size_t count, int root) {
    MPI_Request request;
    MPI_Ibcast(bytes, (int)count, MPI_BYTE, root, mpi.control, &request);
    wait_with_sleeps(1, &request);
}

static void gather(const void *own, void *all, size_t bytes, bool on_node) {
    MPI_Request request;
    if (on_node)
        MPI_Iallgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, mpi.node, &request);
    else
        MPI_Igather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, 0, mpi.control, &request);
    wait_with_sleeps(1, &request);
}

static void blocking_sum(double *values, size_t count) {
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, mpi.work);
}

const xb_mpi_calls *const xb_mpi =
    &(const xb_mpi_calls){start, finish, agree, broadcast, gather, post, are_done, listen_for_others, blocking_sum};

#else

const xb_mpi_calls *const xb_mpi = NULL;

#endif
