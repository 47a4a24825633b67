/* hpcg.dat: two lines of titles in any encoding; then, in UTF-8, nx, ny and nz; rt; and perhaps npx, npy and npz. */
#ifndef XB_CLI_XHPCG_DAT_H
#define XB_CLI_XHPCG_DAT_H

#include "cli/xhpcg/inputs.h"

/* Fills those of the size, the time and the process grid that have not been given. All of the file is checked. */
xb_status xb_read_hpcg_dat(const char *path, xb_hpcg_inputs *inputs, xb_error *error);

#endif
