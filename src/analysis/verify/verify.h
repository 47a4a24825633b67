/* Whether a result agrees with itself: all that follows from its samples and parameters is worked out again. */
#ifndef XB_ANALYSIS_VERIFY_VERIFY_H
#define XB_ANALYSIS_VERIFY_VERIFY_H

#include "result/view.h"

/* Fails with XB_UNVERIFIED, naming the first field that disagrees. It fills the view, which starts zeroed and is freed
   in any case, without ratings that only format 1 gave. `trusted_cases` counts the cases whose flops and bytes had to
   be taken as they stand, since they rest on a grid file or on a later version's benchmark. */
xb_status xb_verify_result(const cJSON *record, xb_run_view *run, size_t *trusted_cases, xb_error *error);

#endif
