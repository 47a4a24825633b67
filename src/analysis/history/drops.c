/* Cuts a series into levels by circular binary segmentation, and holds each level against the best before it. All of
   it works on logarithms of speed. */
#include "analysis/history/drops.h"

#include "analysis/compare/interval.h"
#include "base/integer.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define MARGIN (-log(0.97))
#define RISK 0.01            /* below the 5% that is promised, since real noise has longer tails than Student's */
#define CUT_DEVIATIONS 4     /* a cut needs this many standard errors */
#define OUTLIER_DEVIATIONS 6 /* a day that is so far from its level does not count towards it */
#define MAX_CORRELATION 0.8
#define MAD_TO_DEVIATION 1.4826

enum { WINDOW = 2 * XB_LASTING_DAYS - 1 };

typedef struct {
    size_t first, end;
    double mean, kept; /* over the days that are no outliers */
} level;

typedef struct {
    size_t days, level_count;
    double *logs, *sums, *scratch; /* sums[i] adds up the running medians before day i */
    level *levels;
    double rough_deviation, deviation, freedom, risk;
} search;

static int by_value(const void *a, const void *b) {
    return XB_COMPARE(*(const double *)a, *(const double *)b);
}

static double sort_for_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, by_value);
    return (values[count / 2] + values[(count - 1) / 2]) / 2;
}

static double median_of(const search *s, size_t first, size_t end) {
    return sort_for_median(memcpy(s->scratch, s->logs + first, (end - first) * sizeof *s->logs), end - first);
}

/* A running median keeps steps, and removes what does not last. */
static void sum_running_medians(search *s) {
    s->sums[0] = 0;
    for (size_t day = 0; day < s->days; day++) {
        const size_t first = xb_min(day - xb_min(day, WINDOW / 2), s->days - WINDOW);
        s->sums[day + 1] = s->sums[day] + median_of(s, first, first + WINDOW);
    }
}

/* The scatter from one day to the next, which a few steps do not affect. */
static double rough_deviation(const search *s) {
    for (size_t day = 1; day < s->days; day++)
        s->scratch[day - 1] = fabs(s->logs[day] - s->logs[day - 1]);
    return MAD_TO_DEVIATION * sort_for_median(s->scratch, s->days - 1) / M_SQRT2;
}

/* The stretch of `whole` that differs most from the rest of it. It is empty if none differs enough. */
static level find_odd_stretch(const search *s, level whole) {
    const double days = (double)(whole.end - whole.first), mean = (s->sums[whole.end] - s->sums[whole.first]) / days;
    double best = pow(CUT_DEVIATIONS * s->rough_deviation, 2);
    level odd = {0};
    for (size_t first = whole.first + XB_LASTING_DAYS; first < whole.end; first++)
        for (size_t end = first + XB_LASTING_DAYS; end <= whole.end; end++) {
            const double inside = (double)(end - first), weight = inside * (days - inside) / days,
                         excess = s->sums[end] - s->sums[first] - inside * mean;
            if (excess * excess > best * weight && fabs(excess) > weight * MARGIN / 2 &&
                (end == whole.end || end + XB_LASTING_DAYS <= whole.end)) {
                best = excess * excess / weight;
                odd = (level){.first = first, .end = end};
            }
        }
    return odd;
}

static void insert_cut(search *s, size_t index, size_t day) {
    level *cut = &s->levels[index];
    if (day == cut->end)
        return;
    memmove(cut + 1, cut, (s->level_count++ - index) * sizeof *cut);
    cut[0].end = cut[1].first = day;
}

static void cut_into_levels(search *s) {
    s->levels[s->level_count++] = (level){.end = s->days};
    for (size_t i = 0; i < s->level_count;) {
        const level odd = find_odd_stretch(s, s->levels[i]);
        if (odd.end == 0) {
            i++;
            continue;
        }
        insert_cut(s, i, odd.end);
        insert_cut(s, i, odd.first);
    }
}

/* Works out the levels' means, and the scatter of the days about them. Where a day resembles the one before, as with
   a room's temperature, a mean is less certain, and the scatter is widened as for an autoregressive process. */
static void measure_levels(search *s) {
    const double reach = fmax(OUTLIER_DEVIATIONS * s->rough_deviation, MARGIN);
    double squares = 0, products = 0;
    s->freedom = 0;
    for (level *l = s->levels; l < s->levels + s->level_count; l++) {
        median_of(s, l->first, l->end);
        const double middle = s->scratch[(l->end - l->first) / 2];
        xb_speeds kept = {0};
        for (size_t day = l->first; day < l->end; day++)
            if (fabs(s->logs[day] - middle) <= reach)
                xb_add_launch(&kept, s->logs[day], NAN, NAN);
        l->mean = kept.mean;
        l->kept = (double)kept.launches;
        squares += kept.squares;
        for (size_t day = l->first + 1; day < l->end; day++)
            if (fabs(s->logs[day] - middle) <= reach && fabs(s->logs[day - 1] - middle) <= reach)
                products += (s->logs[day] - l->mean) * (s->logs[day - 1] - l->mean);
        s->freedom += l->kept - 1;
    }
    const double bias = (double)(s->level_count - 1) / (double)s->days; /* each cut hides some of the correlation */
    const double correlation = fmin(fmax(squares > 0 ? products / squares + bias : 0, 0), MAX_CORRELATION);
    s->deviation = sqrt(squares / s->freedom * (1 + correlation) / (1 - correlation));
}

/* The difference of two levels, over its standard error for a deviation of 1. */
static double contrast(const level *a, const level *b) {
    return fabs(a->mean - b->mean) / sqrt(1 / a->kept + 1 / b->kept);
}

static bool are_distinct(const search *s, const level *a, const level *b) {
    return contrast(a, b) > xb_student_point(s->freedom, 2 * s->risk) * s->deviation;
}

/* Whether the step after this level is one of several in a row that go down, as when a device slowly fades. */
static bool is_in_staircase(const search *s, const level *l) {
    return l[0].mean > l[1].mean &&
           ((l > s->levels && l[-1].mean > l[0].mean) || (l + 2 < s->levels + s->level_count && l[1].mean > l[2].mean));
}

/* Takes back the cuts that chance can explain, the weakest first. What they had absorbed then counts as scatter. */
static void join_levels(search *s) {
    for (;;) {
        measure_levels(s);
        level *weakest = NULL, *const last = s->levels + s->level_count - 1;
        for (level *l = s->levels; l < last; l++)
            if (!is_in_staircase(s, l) && (!weakest || contrast(l, l + 1) < contrast(weakest, weakest + 1)))
                weakest = l;
        if (!weakest || are_distinct(s, weakest, weakest + 1))
            return;
        weakest[1].first = weakest->first;
        memmove(weakest, weakest + 1, (size_t)(last - weakest) * sizeof *weakest);
        s->level_count--;
    }
}

static bool is_below(const search *s, const level *later, const level *earlier) {
    return earlier->mean - later->mean >= MARGIN && are_distinct(s, later, earlier);
}

/* Where the days begin to stay on one side of the threshold: the start of the first lasting streak that reaches into
   the level, but not before `earliest`. It is the series' length if there is none. */
static size_t find_crossing(const search *s, const level *l, size_t earliest, double threshold, bool goes_down) {
    for (size_t day = earliest, streak = 0; day < l->end; day++) {
        streak = (s->logs[day] < threshold) == goes_down ? streak + 1 : 0;
        if (streak >= XB_LASTING_DAYS && day >= l->first)
            return day + 1 - streak;
    }
    return s->days;
}

static size_t find_recovery(const search *s, const level *before, const level *slow, size_t first) {
    const double halfway = (before->mean + slow->mean) / 2;
    for (const level *l = slow + 1; l < s->levels + s->level_count; l++) {
        const size_t day = l->mean > halfway && !is_below(s, l, before)
                               ? find_crossing(s, l, xb_max(first + 1, l[-1].end - 1), halfway, false)
                               : s->days;
        if (day < s->days)
            return day;
    }
    return s->days;
}

static size_t list_drops(const search *s, xb_drop *drops) {
    size_t count = 0;
    const level *best = s->levels, *last = s->levels + s->level_count - 1;
    for (const level *l = best + 1; l <= last; l++) {
        const size_t earliest = xb_max(best->first, count ? drops[count - 1].first : 0) + 1;
        const size_t first =
            is_below(s, l, best) ? find_crossing(s, l, earliest, (best->mean + l->mean) / 2, true) : s->days;
        if (first < s->days)
            drops[count++] =
                (xb_drop){first, find_recovery(s, best, l, first), exp(best->mean), exp(l->mean), exp(last->mean)};
        best = first < s->days || l->mean > best->mean ? l : best;
    }
    return count;
}

xb_status xb_find_drops(const double *speeds, size_t days, size_t series, xb_drop *drops, size_t *count,
                        xb_error *error) {
    *count = 0;
    if (days <= WINDOW)
        return XB_OK;
    const double starts = (double)(days - WINDOW), stretches = starts * (starts + 1) / 2;
    search s = {.days = days,
                .logs = malloc((3 * days + 1) * sizeof *s.logs),
                .levels = malloc(days / XB_LASTING_DAYS * sizeof *s.levels),
                .risk = RISK / (double)series / stretches};
    const bool has_memory = s.logs && s.levels;
    if (has_memory) {
        s.scratch = s.logs + days;
        s.sums = s.scratch + days;
        for (size_t day = 0; day < days; day++)
            s.logs[day] = log(speeds[day]);
        sum_running_medians(&s);
        s.rough_deviation = rough_deviation(&s);
        cut_into_levels(&s);
        join_levels(&s);
        *count = list_drops(&s, drops);
    }
    free(s.logs);
    free(s.levels);
    return has_memory ? XB_OK : XB_OUT_OF_MEMORY(error);
}
