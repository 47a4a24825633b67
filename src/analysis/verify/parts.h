/* The parts of verification. All but the first may count on the schema. */
#ifndef XB_ANALYSIS_VERIFY_PARTS_H
#define XB_ANALYSIS_VERIFY_PARTS_H

#include "analysis/verify/field.h"
#include "harness/plan.h"

xb_status xb_verify_structure(const xb_field *record, xb_error *error);

xb_status xb_verify_flag(const xb_field *figures, const char *flag, bool is_due, const char *basis, xb_error *error);

/* A stored case, planned for a stand-in device. The job has no benchmark if this xbench does not know it. It points
   into itself, so it must not be copied. */
typedef struct {
    xb_job job;
    xb_device device;
    bool has_known_work; /* which a file, or a key that this xbench does not know, would prevent */
} xb_stored_job;

xb_status xb_read_stored_job(const xb_field *entry, xb_stored_job *stored, xb_error *error);
xb_status xb_parse_stored_value(xb_key key, const char *text, xb_value *value, xb_error *error);

/* That each check's verdict follows from its value and limit, and the case's status from the verdicts. */
xb_status xb_verify_verdicts(const xb_field *entry, xb_error *error);

/* That the deck asks for these cases, in this order, with these settings and on these backends. */
xb_status xb_verify_deck(const xb_field *record, xb_error *error);

/* Of a valid case. The first holds its checks and their limits against those that its format requires. */
xb_status xb_verify_checks(const xb_field *entry, const xb_job *job, int format_version, xb_error *error);
xb_status xb_verify_statistics(const xb_field *entry, const cJSON *settings, xb_run_seconds *times, xb_error *error);
xb_status xb_verify_work(const xb_field *entry, xb_stored_job *stored, xb_run_seconds seconds, xb_error *error);

/* Of a case or of one rank's figures, valid or not. `ceiling` is the figures of the triad that they go with, or NULL.
 */
xb_status xb_verify_rates(const xb_field *figures, const cJSON *ceiling, xb_error *error);

/* With mode = each: the figures of all ranks, and the rates of the entry, which are one rank's. */
xb_status xb_verify_per_rank(const xb_field *entry, const cJSON *ceiling, const cJSON *record, xb_error *error);

#endif
