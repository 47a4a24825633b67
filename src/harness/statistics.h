#ifndef XB_HARNESS_STATISTICS_H
#define XB_HARNESS_STATISTICS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Statistics over all samples, but for the interval. A figure is NaN if there are too few samples for it. */
typedef struct {
    double median, sum, mean, variance, min, max, q1, q3;
    double low, high; /* the 95% rank interval of the median of the rounds' medians */
} xb_statistics;

/* `samples` holds one round after another. */
xb_status xb_summarise(const double *samples, size_t rounds, size_t per_round, xb_statistics *statistics,
                       xb_error *error);

/* Of `count` rows of `width` values, replaces each two neighbours from the row `first` on by their mean. Those rows
   must be even in number. Returns the new count. */
size_t xb_merge_neighbours(double *rows, size_t width, size_t first, size_t count);

/* The median of one or more values, which it leaves sorted. */
double xb_median(double *values, size_t count);

static inline bool xb_is_unstable(const xb_statistics *s) {
    return s->q3 - s->q1 > 0.05 * s->median;
}

/* Among the speeds of ranks, one at or below `slow` is an outlier. */
typedef struct {
    double median, slow;
} xb_pace;

/* Slow is at least 3 standard deviations, as the MAD gives them, and at least `margin` below the median. With an even
   count the median is the higher of the two and the MAD the lower, so that one of two ranks can be slow. It overwrites
   the speeds. */
xb_pace xb_find_pace(double *speeds, size_t count, double margin);

#endif
