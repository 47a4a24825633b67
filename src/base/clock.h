#ifndef XB_BASE_CLOCK_H
#define XB_BASE_CLOCK_H

#include <time.h>

/* Seconds on the one monotonic clock that times every backend. */
static inline double xb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
    char text[32];
} xb_timestamp;

static inline xb_timestamp xb_utc_now(void) {
    xb_timestamp stamp = {""};
    struct tm utc;
    if (gmtime_r(&(time_t){time(NULL)}, &utc))
        strftime(stamp.text, sizeof stamp.text, "%Y-%m-%dT%H:%M:%SZ", &utc);
    return stamp;
}

#endif
