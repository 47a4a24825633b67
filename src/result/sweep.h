/* mode = each: one entry for a case that every rank has run alone, and the ranks that are slow. */
#ifndef XB_RESULT_SWEEP_H
#define XB_RESULT_SWEEP_H

#include "result/json.h"

/* All ranks call this with their own entry, which it takes. Rank 0 gets that of the median rank, or of the first that
   is not valid, with the figures of all in `each`; it must have a record. The others get NULL. */
xb_status xb_merge_entries(cJSON **entry, const cJSON *record, double slow_margin, xb_error *error);

/* What ranks are compared by. NaN unless the case is valid. */
double xb_speed_of_rank(const cJSON *entry);

/* Lists the ranks that have been slow in any case of the record, each with its worst. */
cJSON *xb_list_slow_ranks(const cJSON *record);

#endif
