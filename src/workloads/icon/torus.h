/* Tori: generating them, and recognising one in a grid that is numbered otherwise.
   Vertex (i, j) is v = i + x j, and owns the edges 3 v + 0, 1, 2 and the cells 2 v + 0, 1. */
#ifndef XB_ICON_TORUS_H
#define XB_ICON_TORUS_H

#include "workloads/icon/grid.h"

/* ICON's twisted torus; x is even. */
xb_status xb_generate_torus(xb_icon_grid *grid, uint32_t x, uint32_t y, xb_error *error);

/* The 3 x 3 test grid, which has no twist and the other diagonal. */
xb_status xb_generate_simple_grid(xb_icon_grid *grid, xb_error *error);

/* Fills in the grid's torus if it is one, with its vertices in the order of ICON's torus files. */
xb_status xb_recognise_torus(xb_icon_grid *grid, xb_error *error);

#endif
