/* HPCG's two files, in the working directory. */
#ifndef XB_CLI_XHPCG_FILES_H
#define XB_CLI_XHPCG_FILES_H

#include "result/view.h"

xb_status xb_check_hpcg_folder(xb_error *error);

/* If the case ran to a verdict: writes the files, and prints its rating and their names on stdout. */
xb_status xb_write_hpcg_files(const xb_run_view *run, xb_error *error);

#endif
