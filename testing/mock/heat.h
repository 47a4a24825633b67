/* With MOCK_FADE the mock GPU warms for a second from its first use, and loses that percentage of its clock and speed
   on the way. The driver and NVML each include this, and so each have their own first use. */
#ifndef XB_TESTING_MOCK_HEAT_H
#define XB_TESTING_MOCK_HEAT_H

#include <stdlib.h>
#include <time.h>

/* It rises from 0 to 1. */
static inline double mock_heat(void) {
    static double first_use;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    first_use = first_use > 0 ? first_use : now;
    const double age = now - first_use;
    return age < 1 ? age * age : 1;
}

static inline double mock_speed(void) {
    const char *fade = getenv("MOCK_FADE");
    return fade ? 1 - mock_heat() * strtod(fade, NULL) / 100 : 1;
}

#endif
