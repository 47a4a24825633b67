/* The parts of verification. All but the first may count on the schema. */
#ifndef XB_VERIFY_PARTS_H
#define XB_VERIFY_PARTS_H

#include "measure/benchmark.h"
#include "verify/field.h"

xb_status xb_verify_structure(const xb_field *record, xb_error *error);

xb_status xb_verify_flag(const xb_field *figures, const char *flag, bool is_due, const char *basis, xb_error *error);

/* Of a valid case. */
xb_status xb_verify_statistics(const xb_field *entry, const cJSON *settings, xb_run_seconds *times, xb_error *error);
xb_status xb_verify_work(const xb_field *entry, xb_run_seconds seconds, size_t *trusted_cases, xb_error *error);

/* Of a case or of one rank's figures, valid or not. `ceiling` is the figures of the triad that they go with, or NULL.
 */
xb_status xb_verify_rates(const xb_field *figures, const cJSON *ceiling, xb_error *error);

/* With mode = each: the figures of all ranks, and the rates of the entry, which are one rank's. */
xb_status xb_verify_sweep(const xb_field *entry, const cJSON *ceiling, const cJSON *record, xb_error *error);

#endif
