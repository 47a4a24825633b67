/* How large a result can become, so that a run whose result could not be read back never starts. */
#ifndef XB_RESULT_SIZE_H
#define XB_RESULT_SIZE_H

#include "base/json.h"
#include "harness/plan.h"
#include "result/limits.h"

/* An upper bound, from a record that has no cases yet. `ranks` are those of the job, or those that a dry run plans. */
xb_status xb_bound_result(const cJSON *record, xb_plan *plan, unsigned ranks, xb_json_size *bound, xb_error *error);

/* Cuts a case's reasons, which may hold a compiler's log, to the length that the bound allows for. */
void xb_shorten_reasons(cJSON *entry);

#endif
