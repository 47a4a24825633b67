/* The result record, which docs/results.md describes. The file and every view are drawn from it. */
#ifndef XB_RESULT_RECORD_H
#define XB_RESULT_RECORD_H

#include "measure/trial.h"
#include "result/json.h"

/* An incomplete record with no cases. The caller deletes it. */
xb_status xb_record_start(const xb_deck *deck, const xb_plan *plan, cJSON **record, xb_error *error);

/* The trial must not be pending. */
xb_status xb_record_add(cJSON *record, const xb_trial *trial, xb_error *error);

/* `stopped` is why the run ended early, or NULL. A record with a failed case stays incomplete. */
void xb_record_finish(cJSON *record, const char *stopped);

#endif
