#ifndef XB_CLI_DRY_RUN_H
#define XB_CLI_DRY_RUN_H

#include "base/json.h"
#include "harness/plan.h"

/* The cases, their memory and a time estimate, on stdout. */
/* For --ranks: as xb_select_devices, but a stand-in takes the place of a GPU that this machine lacks. */
xb_status xb_select_for_planning(const xb_inventory *inventory, const xb_request *request, xb_selection *selection,
                                 xb_error *error);

xb_status xb_print_plan(xb_plan *plan, const cJSON *foreseen, xb_error *error);

#endif
