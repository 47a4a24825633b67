/* The result record, which docs/results.md describes. The file and every view are drawn from it. */
#ifndef XB_RESULT_RECORD_H
#define XB_RESULT_RECORD_H

#include "base/json.h"
#include "harness/placement.h"
#include "harness/plan.h"

#define XB_FORMAT "xbench-result"
enum { XB_FORMAT_VERSION = 2 };

/* An incomplete record with no cases. The caller deletes it. */
xb_status xb_record_start(const xb_deck *deck, const xb_plan *plan, const xb_selection *selection,
                          const xb_placement *placements, cJSON **record, xb_error *error);

/* For a dry run: completes the record as if all went well, but without figures. */
void xb_record_foresee(cJSON *record, xb_plan *plan);

/* `stopped` is why the run ended early, or NULL. A record with a failed case stays incomplete. */
void xb_record_finish(cJSON *record, const char *stopped);

#endif
