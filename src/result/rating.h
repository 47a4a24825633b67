/* The xbench rating, which docs/rating.md defines. It is drawn from the record alone. */
#ifndef XB_RESULT_RATING_H
#define XB_RESULT_RATING_H

#include "base/json.h"

#define XB_RULES "1"

/* Fails, with the reason, unless the record gets a rating. A record without figures is judged by its deck alone. */
xb_status xb_check_ratable(const cJSON *record, xb_error *reason);

/* Whether a backend has half of the rated cases. Only such a run is told why it is not rated. */
bool xb_is_nearly_rated(const cJSON *record);

/* An entry for each backend, or none, as the record's format defines them. Format 1 rated some runs that
   xb_check_ratable refuses. */
cJSON *xb_list_ratings(const cJSON *record);

/* Empties the ratings of such a run once it has been verified, so that no view quotes them. */
void xb_drop_unearned_ratings(cJSON *record);

bool xb_is_rated_case(const cJSON *entry);

#endif
