/* The xbench rating, which docs/rating.md defines. It is drawn from the record alone. */
#ifndef XB_RESULT_RATING_H
#define XB_RESULT_RATING_H

#include "result/json.h"

#define XB_RULES "1"

/* Fails, with the reason, unless the record gets a rating. It asks nothing of the cases' figures. */
xb_status xb_check_ratable(const cJSON *record, xb_error *reason);

/* An entry for each backend, or none. */
cJSON *xb_list_ratings(const cJSON *record);

bool xb_is_rated_case(const cJSON *entry);

#endif
