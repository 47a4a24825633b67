/* Spheres made from the icosahedron. ICON's RnBk cuts each of its edges into n 2^k pieces. */
#ifndef XB_ICON_ICOSAHEDRON_H
#define XB_ICON_ICOSAHEDRON_H

#include "workloads/icon/grid.h"

/* The grid has 30 pieces^2 edges, 20 pieces^2 cells and 10 pieces^2 + 2 vertices, of which the first 12 are pentagons.
   Cells are numbered face by face and row by row, and edges in the order in which the cells meet them. */
xb_status xb_generate_icosahedron(xb_icon_grid *grid, uint32_t pieces, xb_error *error);

#endif
