/* The parts of verification. The first holds the record to the schema, and the others rely on that. */
#ifndef XB_ANALYSIS_VERIFY_PARTS_H
#define XB_ANALYSIS_VERIFY_PARTS_H

#include "analysis/verify/field.h"
#include "result/view.h"

xb_status xb_verify_structure(const xb_field *record, xb_error *error);

xb_status xb_verify_flag(const xb_field *figures, const char *flag, bool is_due, const char *basis, xb_error *error);

/* A stored case, planned for a stand-in device. The job has no benchmark if this xbench does not know it. It points
   into itself, so it must not be copied. */
typedef struct {
    xb_job job;
    xb_device device;
    bool has_known_work; /* false if the work rests on a file, or on a key that this xbench does not know */
} xb_stored_job;

xb_status xb_read_stored_job(const xb_field *entry, xb_stored_job *stored, xb_error *error);
xb_status xb_parse_stored_value(xb_key key, const char *text, xb_value *value, xb_error *error);

/* That each check's verdict follows from its value and limit, and the case's status from the verdicts. */
xb_status xb_verify_verdicts(const xb_field *entry, xb_case_status outcome, xb_error *error);

/* That the deck asks for these cases, in this order, with these settings and on these backends. */
xb_status xb_verify_deck(const xb_field *record, const xb_run_view *run, xb_error *error);

/* For a valid case: that it has the checks and limits that its format requires, that its statistics follow from its
   samples, and that its work follows from its parameters. Checks that the rules hold, if not NULL, stand in place of
   the benchmark's. */
xb_status xb_verify_checks(const xb_field *entry, const xb_job *job, const xb_required_check *of_rules,
                           int format_version, xb_error *error);
xb_status xb_verify_statistics(const xb_field *entry, const cJSON *settings, xb_run_seconds *times, xb_error *error);
xb_status xb_verify_work(const xb_field *entry, xb_job *job, xb_run_seconds seconds, xb_error *error);

/* For a valid case: that its transports are those asked for and add up, and that its pairs agree with the rest. */
xb_status xb_verify_links(const xb_field *entry, const xb_run_view *run, xb_error *error);

/* That the rates of a case or a rank follow from its work and times. `ceiling` is its triad's figures, or NULL. */
xb_status xb_verify_rates(const xb_field *field, const xb_figures *figures, const xb_figures *ceiling, xb_error *error);

/* That soaks have their series, that those agree with the samples, and that valid ones fill their duration. */
xb_status xb_verify_soaks(const xb_field *record, const xb_run_view *run, xb_error *error);

/* With mode = each: the figures of all ranks, and the rates of the entry, which are one rank's. */
xb_status xb_verify_per_rank(const xb_field *entry, const xb_case_view *ceiling, const xb_run_view *run,
                             xb_error *error);

/* The ceiling of so many ranks: from that rank's own triad, or from a rank's share of all ranks' triad. */
xb_figures xb_ceiling_for(const xb_case_view *ceiling, size_t rank, double ranks);

/* A case's `whole` and `part`, against its planned job. */
xb_status xb_verify_sizes(const xb_field *entry, const xb_case_view *c, const xb_job *job, xb_error *error);

/* Gives a strong case's job the size of the whole again. Returns false if that is no value of the key. */
bool xb_restore_whole(xb_job *job, const char *whole);

#endif
