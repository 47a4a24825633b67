/* A space-filling curve through a grid's vertices: Hilbert's, over a torus's (i, j) or over the six faces of a cube
   around the sphere. */
#ifndef XB_ICON_CURVE_H
#define XB_ICON_CURVE_H

#include "icon/grid.h"

/* How far along the curve the vertex lies, below 2^43. The grid is a torus, or has directions. */
uint64_t xb_distance_on_curve(const xb_icon_grid *grid, uint32_t vertex);

#endif
