/* mode = each: one entry for a case that every rank has run alone, and the ranks that are slow. */
#ifndef XB_RESULT_PER_RANK_H
#define XB_RESULT_PER_RANK_H

#include "base/json.h"
#include "harness/statistics.h"

/* All ranks call this with their own entry, which it takes. Rank 0 gets that of the median rank, or of the first that
   is not valid, with the figures of all in `each`; it must have a record. The others get NULL. */
xb_status xb_merge_entries(cJSON **entry, const cJSON *record, double slow_margin, xb_error *error);

/* What ranks are compared by. NaN unless the case is valid. */
double xb_speed_of_rank(const cJSON *entry);

/* How the ranks of one case are judged. `margin` is a fraction. */
typedef struct {
    xb_pace pace;
    double lower_quartile; /* of the median rank's speed over its samples */
} xb_rank_test;

/* The list has an entry, or figures, for each rank. */
xb_status xb_make_rank_test(const cJSON *list, double margin, xb_rank_test *test, xb_error *error);

/* A slow rank is an outlier among the ranks, and its quartiles lie below the median rank's. */
bool xb_is_slow_rank(const cJSON *figures, const xb_rank_test *test);

/* The record's slow_margin as a fraction, or NaN. */
double xb_slow_margin_of(const cJSON *record);

/* The slowest rank that is below the median by the margin but is not slow, as the case scatters too much; or NULL. */
const cJSON *xb_find_doubtful_rank(const cJSON *entry, double margin);

/* Lists the ranks that have been slow in any case of the record, each with its worst. */
cJSON *xb_list_slow_ranks(const cJSON *record);

#endif
