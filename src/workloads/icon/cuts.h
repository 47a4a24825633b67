/* The two ways to share out a grid among the ranks: a generated torus in blocks, and any other in runs of a
   space-filling curve. Both make this rank's grid, with each element's global number, owner and roles. */
#ifndef XB_ICON_CUTS_H
#define XB_ICON_CUTS_H

#include "workloads/icon/case.h"

xb_status xb_cut_block(xb_icon_grid *grid, const xb_icon_case *c, xb_error *error);
xb_status xb_cut_along_curve(xb_icon_grid *grid, const xb_value *value, xb_stages stages, xb_error *error);

#endif
