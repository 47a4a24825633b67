/* Progress on stderr: a bar with the time left on a terminal, and a line for each case in a log. */
#ifndef XB_CLI_PROGRESS_H
#define XB_CLI_PROGRESS_H

#include "harness/plan.h"

typedef struct {
    xb_plan *plan;
    bool is_terminal;
    double started_at;
    double estimated_total, estimated_done, estimated_case;
    size_t case_number;
    xb_string title;
} xb_progress;

void xb_progress_start(xb_progress *progress, xb_plan *plan);
void xb_progress_begin_case(xb_progress *progress, size_t case_index);

/* `share` is the part of the current case that is done. */
void xb_progress_draw(const xb_progress *progress, const char *phase, double share);

/* Removes the bar, so that other text can follow. */
void xb_progress_clear(const xb_progress *progress);

#endif
