#ifndef XB_BASE_CLOCK_H
#define XB_BASE_CLOCK_H

#include "base/text.h"

#include <time.h>

/* Seconds on the one monotonic clock that times every backend. */
static inline double xb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline xb_string xb_utc_now(void) {
    xb_string stamp = {""};
    struct tm utc;
    if (gmtime_r(&(time_t){time(NULL)}, &utc))
        strftime(stamp.text, sizeof stamp.text, "%Y-%m-%dT%H:%M:%SZ", &utc);
    return stamp;
}

#endif
