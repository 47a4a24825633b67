/* The launches of one backend on one side, as a whole. */
#ifndef XB_ANALYSIS_COMPARE_SERIES_H
#define XB_ANALYSIS_COMPARE_SERIES_H

#include "analysis/compare/comparison.h"

typedef struct {
    xb_side side;
    size_t launches;
    const xb_run_view *first; /* its first launch */
    double cpu_noise;         /* on a CPU, the widest interval of any case, as a factor; else 0 */
} xb_series;

xb_series xb_series_of(xb_side side);

/* Fails if the launches were on different kinds of device. */
xb_status xb_describe_series(const xb_series *s, cJSON *described, xb_error *error);

void xb_describe_differences(cJSON *differences, const xb_series pair[2]);

#endif
