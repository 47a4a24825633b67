#include "harness/statistics.h"

#include "base/integer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) {
    return XB_COMPARE(*(const double *)a, *(const double *)b);
}

/* Interpolates linearly between order statistics. */
static double quantile(const double *sorted, size_t count, double share) {
    const double place = share * (double)(count - 1);
    const size_t below = (size_t)place;
    const double weight = place - (double)below;
    return weight == 0 ? sorted[below] : (1 - weight) * sorted[below] + weight * sorted[below + 1];
}

double xb_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return quantile(values, count, 0.5);
}

size_t xb_merge_neighbours(double *rows, size_t width, size_t first, size_t count) {
    size_t to = first;
    for (size_t from = first; from + 1 < count; from += 2, to++)
        for (size_t i = 0; i < width; i++)
            rows[to * width + i] = (rows[from * width + i] + rows[(from + 1) * width + i]) / 2;
    return to;
}

xb_pace xb_find_pace(double *speeds, size_t count, double margin) {
    const double outlying_mads = 3 * 1.4826;
    if (count == 0)
        return (xb_pace){NAN, NAN};
    qsort(speeds, count, sizeof *speeds, ascending);
    const double median = speeds[count / 2];
    for (size_t i = 0; i < count; i++)
        speeds[i] = fabs(speeds[i] - median);
    qsort(speeds, count, sizeof *speeds, ascending);
    return (xb_pace){median, median - fmax(outlying_mads * speeds[(count - 1) / 2], margin * median)};
}

/* The largest k for which the k-th least and k-th greatest of n values enclose their median with probability 0.95:
   P(Binomial(n, 1/2) < k) <= 0.025. It is 0 below n = 6. */
static size_t interval_rank(size_t n) {
    double log_term = (double)n * log(0.5), below = exp(log_term); /* the term itself underflows from n = 1075 */
    size_t k = 0;
    for (; below <= 0.025; k++) {
        log_term += log((double)(n - k) / (double)(k + 1));
        below += exp(log_term);
    }
    return k;
}

static void describe(const double *sorted, size_t count, xb_statistics *s) {
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += sorted[i];
    s->sum = sum;
    s->mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (sorted[i] - s->mean) * (sorted[i] - s->mean);
    s->variance = count > 1 ? squares / (double)(count - 1) : NAN;
    s->min = quantile(sorted, count, 0);
    s->q1 = quantile(sorted, count, 0.25);
    s->median = quantile(sorted, count, 0.5);
    s->q3 = quantile(sorted, count, 0.75);
    s->max = quantile(sorted, count, 1);
}

xb_status xb_summarise(const double *samples, size_t rounds, size_t per_round, xb_statistics *statistics,
                       xb_error *error) {
    const size_t count = rounds * per_round;
    double *sorted = calloc(count + rounds, sizeof *sorted);
    if (!sorted)
        return XB_OUT_OF_MEMORY(error);
    double *medians = sorted + count;
    memcpy(sorted, samples, count * sizeof *sorted);
    for (size_t round = 0; round < rounds; round++) {
        qsort(sorted + round * per_round, per_round, sizeof *sorted, ascending);
        medians[round] = quantile(sorted + round * per_round, per_round, 0.5);
    }
    qsort(medians, rounds, sizeof *medians, ascending);
    const size_t rank = interval_rank(rounds);
    statistics->low = rank ? medians[rank - 1] : NAN;
    statistics->high = rank ? medians[rounds - rank] : NAN;
    qsort(sorted, count, sizeof *sorted, ascending);
    describe(sorted, count, statistics);
    free(sorted);
    return XB_OK;
}
