/* A case's speed-up and efficiency against the same case on the fewest ranks. */
#ifndef XB_RESULT_SPEEDUP_H
#define XB_RESULT_SPEEDUP_H

#include "base/json.h"

/* The first case of a study on one backend that has a rate. It starts zeroed. */
typedef struct {
    double index, ranks, rate;
} xb_baseline;

typedef struct {
    double baseline, speedup, efficiency; /* NaN if the case has none */
} xb_speedup;

/* Takes the entries of a study in turn, each with its index among the record's cases. */
xb_speedup xb_next_speedup(xb_baseline *baseline, const cJSON *entry, size_t index);

void xb_add_speedup(cJSON *entry, xb_speedup speedup);

#endif
