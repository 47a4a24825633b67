/* The parts of a run's verdict, for every line that speaks of a result. */
#ifndef XB_RESULT_VERDICT_H
#define XB_RESULT_VERDICT_H

#include "base/json.h"

#include <stdio.h>

/* "VALID", "SLOW", "INCOMPLETE" or "INVALID". */
const char *xb_outcome_of_run(const cJSON *record);

/* All that follows the outcome: the count of valid cases, what went wrong, the ratings and the declared changes. The
   text is masked for a terminal, and the caller frees it. */
xb_status xb_describe_run(const cJSON *record, char **text, xb_error *error);

/* As in "rules 1, 2 ranks". Only ratings on the same terms are ranked together. */
typedef struct {
    char text[128];
} xb_rating_terms;

xb_rating_terms xb_terms_of(const cJSON *record, const cJSON *rating);

#endif
