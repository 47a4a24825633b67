/* A space-filling curve through a grid's vertices: Hilbert's, over a torus's (i, j) or over the six faces of a cube
   around the sphere. */
#ifndef XB_ICON_CURVE_H
#define XB_ICON_CURVE_H

#include "workloads/icon/grid.h"

/* How far along the curve the element lies, below 2^43. An edge or a cell goes with whichever of its vertices the curve
   meets first. The grid is a torus, has directions, or has been cut from such a grid. */
uint64_t xb_distance_on_curve(const xb_icon_grid *grid, unsigned kind, uint32_t element);

#endif
