/* MOCK_JITTER is the most microseconds by which one piece of work in eight is delayed. */
#include "queue.h"

#include "base/random.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEPTH = 1024, MAX_BYTES = 4096 };

static struct {
    void (*work)(void *bytes);
    bool is_copy;
    _Alignas(max_align_t) char bytes[MAX_BYTES];
} queue[DEPTH];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_work = PTHREAD_COND_INITIALIZER;
static uint64_t begun, done;
static unsigned copies;
static pthread_t thread;
static bool has_thread, must_end;

static _Noreturn void give_up(const char *why, const char *call) {
    fprintf(stderr, "mock: %s%s\n", why, call);
    abort();
}

static void *serve(void *unused) {
    const char *setting = getenv("MOCK_JITTER"), *rank = getenv("OMPI_COMM_WORLD_RANK");
    const uint64_t jitter = setting ? strtoul(setting, NULL, 10) : 0,
                   key = xb_random_key(1, rank ? (uint64_t)*rank : 0);
    for (pthread_mutex_lock(&lock);; copies -= queue[done++ % DEPTH].is_copy) {
        while (done == begun && !must_end)
            pthread_cond_wait(&has_work, &lock);
        if (done == begun)
            break;
        pthread_mutex_unlock(&lock);
        const uint64_t bits = xb_random_bits(key, done);
        if (jitter && bits % 8 == 0)
            usleep((unsigned)(bits / 8 % jitter));
        queue[done % DEPTH].work(queue[done % DEPTH].bytes);
        pthread_mutex_lock(&lock);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

/* A child of the sweep of failures would lack the thread, and LeakSanitizer would take the thread's memory for lost. So
   the thread finishes the queue and ends before a fork. */
static void end_thread(void) {
    if (!has_thread)
        return;
    pthread_mutex_lock(&lock);
    must_end = true;
    pthread_cond_signal(&has_work);
    pthread_mutex_unlock(&lock);
    pthread_join(thread, NULL);
    has_thread = must_end = false;
}

__attribute__((constructor)) static void watch_forks(void) {
    if (getenv("MOCK_SWEEP"))
        pthread_atfork(end_thread, NULL, NULL);
}

void mock_enqueue(void (*work)(void *bytes), const void *bytes, size_t size, bool is_copy) {
    if (!has_thread && pthread_create(&thread, NULL, serve, NULL) != 0)
        give_up("no thread", "");
    has_thread = true;
    pthread_mutex_lock(&lock);
    if (begun - done == DEPTH || size > MAX_BYTES)
        give_up("the queue is full", "");
    queue[begun % DEPTH].work = work;
    queue[begun % DEPTH].is_copy = is_copy;
    memcpy(queue[begun++ % DEPTH].bytes, bytes, size);
    copies += is_copy;
    pthread_cond_signal(&has_work);
    pthread_mutex_unlock(&lock);
}

xb_activity mock_activity(void) {
    pthread_mutex_lock(&lock);
    const xb_activity activity = {.computes = begun - done > copies, .copies[XB_TO_HOST] = copies};
    pthread_mutex_unlock(&lock);
    if (activity.computes || activity.copies[XB_TO_HOST] > 0)
        sched_yield();
    return activity;
}

void mock_block(const char *call) {
    if (mock_activity().computes)
        give_up("the host would block behind a kernel in ", call);
    while (mock_activity().copies[XB_TO_HOST] > 0) {
    }
}
