#ifndef XB_MEASURE_STATISTICS_H
#define XB_MEASURE_STATISTICS_H

#include "base/error.h"

#include <stddef.h>

/* Over all samples, but for the interval. NaN stands for what too few samples cannot give. */
typedef struct {
    double median, mean, variance, min, max, q1, q3;
    double low, high; /* the 95% rank interval of the median of the rounds' medians */
} xb_statistics;

/* `samples` holds one round after another. */
xb_status xb_summarise(const double *samples, size_t rounds, size_t per_round, xb_statistics *statistics,
                       xb_error *error);

#endif
