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

/* `split` is localtime_r or gmtime_r, and the format is strftime's. */
static inline xb_string xb_show_time(time_t when, struct tm *(*split)(const time_t *, struct tm *),
                                     const char *format) {
    xb_string shown = {""};
    struct tm parts;
    if (split(&when, &parts))
        strftime(shown.text, sizeof shown.text, format, &parts);
    return shown;
}

#define XB_UTC_FORMAT "%Y-%m-%dT%H:%M:%SZ"

#endif
