/* HPCG's command line. */
#ifndef XB_CLI_XHPCG_ARGUMENTS_H
#define XB_CLI_XHPCG_ARGUMENTS_H

#include "cli/xhpcg/inputs.h"

/* Warns of unknown flags on stderr. xbench's own options go to `own`, which has room for `count`. */
xb_status xb_read_hpcg_arguments(int count, char **arguments, xb_hpcg_inputs *inputs, char **own, int *own_count,
                                 xb_error *error);

/* Settles the size and the time, reading HPCG's deck if they call for it. The ranks must be known. */
xb_status xb_complete_hpcg_inputs(xb_hpcg_inputs *inputs, xb_error *error);

#endif
