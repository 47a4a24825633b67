#ifndef XB_HARNESS_ESTIMATE_H
#define XB_HARNESS_ESTIMATE_H

#include "harness/plan.h"

/* Like xb_estimate_seconds, but with a single sample: ranks that share a problem wait for each other after each. */
double xb_estimate_wait_seconds(xb_plan *plan, size_t case_index);

#endif
