/* --dry-run: what a deck would do. */
#ifndef XB_CLI_DRY_RUN_H
#define XB_CLI_DRY_RUN_H

#include "result/view.h"

/* For --ranks: as xb_select_devices, but a stand-in takes the place of a GPU that this machine lacks. */
xb_status xb_select_for_planning(const xb_inventory *inventory, const xb_request *request, xb_selection *selection,
                                 xb_error *error);

/* The cases, their memory, a time estimate and whether the planned run is rated, on stdout. */
xb_status xb_print_plan(xb_plan *plan, const xb_run_view *planned, xb_error *error);

#endif
