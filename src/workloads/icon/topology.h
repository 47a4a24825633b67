/* Whether a grid file's tables agree with each other. Messages use the file's names, and count from 1 as it does. */
#ifndef XB_ICON_TOPOLOGY_H
#define XB_ICON_TOPOLOGY_H

#include "workloads/icon/grid.h"

/* Every entry is in range, and only those of e2c and v2e may be MISSING. An edge that a row of v2e repeats, which is
   one of ICON's ways to pad a pentagon, becomes MISSING. */
xb_status xb_check_topology(xb_icon_grid *grid, const xb_edge_tables *edges, xb_error *error);

#endif
