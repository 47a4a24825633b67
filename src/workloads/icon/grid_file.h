/* ICON grid files: reading them through netCDF-C, and the two checks that reading makes. */
#ifndef XB_ICON_GRID_FILE_H
#define XB_ICON_GRID_FILE_H

#include "workloads/icon/grid.h"

#include <stdio.h>

/* Reads and checks a grid. The path is absolute, since netCDF would take some others for addresses on the network. */
xb_status xb_read_grid_file(xb_icon_grid *grid, const char *path, xb_error *error);

/* Fails if the stream is a classic netCDF file (CDF-1, 2 or 5) that is shorter than its header says. */
xb_status xb_check_classic_length(FILE *stream, uint64_t length, xb_error *error);

/* Every entry must be in range, and only those of e2c and v2e may be MISSING. An edge that a row of v2e repeats, which
   is one of ICON's ways to pad a pentagon, becomes MISSING. */
xb_status xb_check_topology(xb_icon_grid *grid, const xb_edge_tables *edges, xb_error *error);

#endif
