/* Holds one result to a limits file. */
#ifndef XB_ANALYSIS_CHECK_JUDGE_H
#define XB_ANALYSIS_CHECK_JUDGE_H

#include "analysis/check/row.h"
#include "analysis/check/selection.h"

/* Steps through what has the section's title: cases, or for [rating] the backends of a rated run. `at` starts at 0. */
bool xb_next_candidate(const xb_section *section, const xb_run_view *run, size_t *at, xb_candidate *candidate);

/* Why nothing can pass on this result, or "". */
xb_string xb_fault_of(const xb_run_view *run);

/* Gives a row for the result's fault, and for each limit on each rank, pair or case that its section covers. */
xb_status xb_judge_result(const xb_deck *limits, const xb_run_view *run, const char *file, xb_row_sink sink,
                          xb_error *error);

#endif
