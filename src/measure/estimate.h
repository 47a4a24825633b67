#ifndef XB_MEASURE_ESTIMATE_H
#define XB_MEASURE_ESTIMATE_H

#include "measure/plan.h"

/* Like xb_estimate_seconds, but with a single sample: ranks that share a problem wait for each other after each. */
double xb_estimate_wait_seconds(xb_plan *plan, size_t case_index);

#endif
