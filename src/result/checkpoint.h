/* When a run saves its finished cases: after each, unless the record is large and cases are short; and within a
   soak. */
#ifndef XB_RESULT_CHECKPOINT_H
#define XB_RESULT_CHECKPOINT_H

#include "harness/trial.h"
#include "result/file.h"

enum { XB_MAX_BENCHMARKS = 64 };

/* The caller sets the first four members, and zeroes the rest. */
typedef struct {
    xb_result_file *file;
    cJSON *record;
    xb_plan *plan;
    double case_started_at;
    bool has_unsaved, has_warned;
    double short_estimates[XB_MAX_BENCHMARKS]; /* each benchmark's longest estimate that proved short */
} xb_checkpoint;

/* Saves, unless that can wait and the next case is like one that proved short. */
xb_status xb_checkpoint_after_case(xb_checkpoint *checkpoint, size_t case_index, xb_error *error);

/* Within a case: saves what was put off, if the case proves long after all. The next save reports any failure. */
void xb_checkpoint_if_overdue(xb_checkpoint *checkpoint);

/* All ranks call this in a pause of a soak. A save that fails is a warning, since the next may succeed. */
void xb_checkpoint_soak(xb_checkpoint *checkpoint, const xb_trial *trial);

#endif
