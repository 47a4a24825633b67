#ifndef XB_BASE_CLOCK_H
#define XB_BASE_CLOCK_H

#include <time.h>

/* Seconds on the one monotonic clock that times every backend. */
static inline double xb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
