/* One case of the record. */
#ifndef XB_RESULT_ENTRY_H
#define XB_RESULT_ENTRY_H

#include "base/json.h"
#include "harness/trial.h"

/* The trial must not be pending. A ceiling sets the GB/s that later cases on its
   backend are measured against. */
xb_status xb_describe_case(const xb_trial *trial, double *ceiling, cJSON **described, xb_error *error);

/* As it would be if all went well, but without figures. */
cJSON *xb_foresee_case(const xb_job *job);

#endif
