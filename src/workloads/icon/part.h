/* A rank's part of a grid: a grid of its own, with the elements that the rank owns and a halo around them.

   Each run exchanges the halo of the input fields. The stages before a chain's last are then computed as far into it as
   the last needs them, so that a chain has one exchange, fused or not. Coefficients are given on the halo too. */
#ifndef XB_ICON_PART_H
#define XB_ICON_PART_H

#include "workloads/icon/case.h"

/* Loads what this rank needs of the case's grid, which on one rank is all. All ranks call it. */
xb_status xb_load_own_grid(xb_icon_grid *grid, const xb_icon_case *c, const xb_value *value, xb_error *error);

#endif
