#include "result/checkpoint.h"

#include "base/clock.h"
#include "comm/ranks.h"
#include "result/soak_record.h"

#include <stdio.h>

#define SHORT_CASE_SECONDS 1.0
#define CHEAP_SAVE_SECONDS 0.05

static double *short_estimate_for(xb_checkpoint *checkpoint, size_t case_index) {
    size_t at = 0;
    while (xb_benchmarks[at] != checkpoint->plan->cases[case_index].section->benchmark)
        at++;
    return &checkpoint->short_estimates[at % XB_MAX_BENCHMARKS];
}

static bool may_be_long(xb_checkpoint *checkpoint, size_t case_index) {
    return case_index < checkpoint->plan->case_count &&
           xb_estimate_seconds(checkpoint->plan, case_index) > 2 * *short_estimate_for(checkpoint, case_index);
}

xb_status xb_checkpoint_after_case(xb_checkpoint *checkpoint, size_t case_index, xb_error *error) {
    xb_result_file *file = checkpoint->file;
    const bool was_short = xb_now() - checkpoint->case_started_at < SHORT_CASE_SECONDS;
    double *short_estimate = short_estimate_for(checkpoint, case_index);
    if (was_short)
        *short_estimate = fmax(*short_estimate, xb_estimate_seconds(checkpoint->plan, case_index));
    checkpoint->has_unsaved = was_short && file->saving_seconds > CHEAP_SAVE_SECONDS &&
                              xb_now() - file->saved_at < 10 * file->saving_seconds &&
                              !may_be_long(checkpoint, case_index + 1);
    const xb_status status = checkpoint->has_unsaved ? XB_OK : xb_result_file_save(file, checkpoint->record, error);
    checkpoint->case_started_at = xb_now();
    return status;
}

void xb_checkpoint_if_overdue(xb_checkpoint *checkpoint) {
    if (!checkpoint->has_unsaved || xb_now() - checkpoint->case_started_at < SHORT_CASE_SECONDS)
        return;
    checkpoint->has_unsaved = false;
    xb_result_file_save(checkpoint->file, checkpoint->record, &(xb_error){""});
}

void xb_checkpoint_soak(xb_checkpoint *checkpoint, const xb_trial *trial) {
    xb_error error;
    xb_status status = xb_record_unfinished(checkpoint->record, trial, &error);
    if (status == XB_OK && xb_is_root())
        status = xb_result_file_save(checkpoint->file, checkpoint->record, &error);
    if (status != XB_OK && xb_is_root() && !checkpoint->has_warned)
        fprintf(stderr, "xbench: warning: %s; the soak goes on\n", error.message);
    checkpoint->has_warned = status != XB_OK;
}
