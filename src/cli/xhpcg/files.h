/* HPCG's two files, in the working directory. */
#ifndef XB_CLI_XHPCG_FILES_H
#define XB_CLI_XHPCG_FILES_H

#include "base/json.h"

xb_status xb_check_hpcg_folder(xb_error *error);

/* Writes them, if the case ran to a verdict, and names them on stdout. */
xb_status xb_write_hpcg_files(const cJSON *record, xb_error *error);

#endif
