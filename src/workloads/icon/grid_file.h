/* ICON grid files, through netCDF-C. */
#ifndef XB_ICON_GRID_FILE_H
#define XB_ICON_GRID_FILE_H

#include "workloads/icon/grid.h"

/* Reads and checks a grid. The path is absolute, since netCDF would take some others for addresses on the network. */
xb_status xb_read_grid_file(xb_icon_grid *grid, const char *path, xb_error *error);

#endif
