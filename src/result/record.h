/* Writing the result record, which docs/results.md describes. The file and every view are drawn from it. */
#ifndef XB_RESULT_RECORD_H
#define XB_RESULT_RECORD_H

#include "harness/placement.h"
#include "result/view.h"

#define XB_FORMAT "xbench-result"
enum { XB_FORMAT_VERSION = 2 };

/* An incomplete record with no cases. The caller deletes it. */
xb_status xb_record_start(const xb_deck *deck, const xb_plan *plan, const xb_selection *selection,
                          const xb_placement *placements, cJSON **record, xb_error *error);

/* For a dry run: completes the record as if all went well, but without figures. */
void xb_record_planned_cases(cJSON *record, xb_plan *plan);

/* `stopped` is why the run ended early, or NULL. A record with a failed case stays incomplete. */
void xb_record_finish(cJSON *record, const char *stopped);

/* Two lists that xb_record_finish adds, and that verify works out again. */
cJSON *xb_list_ratings(const xb_run_view *run);
cJSON *xb_list_slow_ranks(const xb_run_view *run);

/* One entry of `cases`, from a trial that is not pending. A ceiling sets the GB/s that later cases on its backend are
   measured against. */
xb_status xb_describe_case(const xb_trial *trial, double *ceiling, cJSON **described, xb_error *error);

/* The entry as it would be if all went well, but without figures. */
cJSON *xb_describe_planned_case(const xb_job *job);

/* For mode = each: all ranks call this with their own entry, which it takes. Rank 0, which has the record, gets the
   entry of the median rank, or of the first that is not valid, with the figures of all in `each`. Others get NULL. */
xb_status xb_merge_entries(cJSON **entry, const cJSON *record, double slow_margin, xb_error *error);

#endif
