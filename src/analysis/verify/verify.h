/* Whether a result agrees with itself: all that follows from its samples and parameters is worked out again. */
#ifndef XB_ANALYSIS_VERIFY_VERIFY_H
#define XB_ANALYSIS_VERIFY_VERIFY_H

#include "base/json.h"

/* Fails with XB_UNVERIFIED, naming the first field that disagrees. `trusted_cases` counts those whose flops and bytes
   had to be taken as they stand, since they rest on a grid file or on a later version's benchmark. */
xb_status xb_verify_result(const cJSON *record, size_t *trusted_cases, xb_error *error);

#endif
