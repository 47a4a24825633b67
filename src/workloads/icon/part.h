/* A rank's part of a grid: a grid of its own, with the elements that the rank owns and a halo around them.

   Each run exchanges the halo of the input fields. The stages before a chain's last are then computed as far into it as
   the last needs them, so that a chain has one exchange, fused or not. Coefficients are given on the halo too. */
#ifndef XB_ICON_PART_H
#define XB_ICON_PART_H

#include "workloads/icon/case.h"

/* Around a torus's block there are this many rows of vertices. */
enum { XB_BLOCK_PADDING = 3 };

/* Loads what this rank needs of the case's grid, which on one rank is all. All ranks call it. */
xb_status xb_load_own_grid(xb_icon_grid *grid, const xb_icon_case *c, const xb_value *value, xb_error *error);

/* The rest is for the two ways to cut a grid, which fill in the numbers, the owners and the roles. */
xb_status xb_cut_block(xb_icon_grid *grid, const xb_icon_case *c, xb_error *error);
xb_status xb_cut_along_curve(xb_icon_grid *grid, const xb_icon_grid *whole, xb_stages stages, xb_error *error);

/* For the grid's counts, with no roles yet. */
xb_status xb_allocate_part(xb_icon_grid *grid, xb_error *error);

/* From what is owned, and what the last stage computes, to all other roles. */
void xb_trace_roles(const xb_icon_grid *grid, xb_stages stages, uint8_t *const role[KINDS]);

#endif
