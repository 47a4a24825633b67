/* What a soak adds to the record. All ranks call these together, and only rank 0 has the record and the entry. Neither
   does anything for a case without a duration. */
#ifndef XB_RESULT_SOAK_RECORD_H
#define XB_RESULT_SOAK_RECORD_H

#include "base/json.h"
#include "harness/trial.h"

/* Puts the series so far under `unfinished`, in place of any earlier ones of the trial. */
xb_status xb_record_unfinished(cJSON *record, const xb_trial *trial, xb_error *error);

/* Gives the entry of a finished case its series, and takes the trial out of `unfinished`. */
xb_status xb_record_series(cJSON *record, cJSON *entry, const xb_trial *trial, xb_error *error);

#endif
