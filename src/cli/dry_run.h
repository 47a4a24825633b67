#ifndef XB_CLI_DRY_RUN_H
#define XB_CLI_DRY_RUN_H

#include "measure/plan.h"

/* The cases, their memory and a time estimate, on stdout. */
xb_status xb_print_plan(xb_plan *plan, xb_error *error);

#endif
