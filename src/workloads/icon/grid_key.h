/* The deck key `grid`. Its value holds what planning needs, so a file is read and checked with the deck. */
#ifndef XB_ICON_GRID_KEY_H
#define XB_ICON_GRID_KEY_H

#include "deck/key.h"
#include "workloads/icon/grid.h"

xb_parser xb_parse_grid;

typedef struct {
    uint32_t count[KINDS];
    uint32_t x, y; /* 0 unless it is a torus */
    bool has_curve;
    bool is_per_rank; /* a generated torus */
} xb_grid_outline;

xb_grid_outline xb_outline_of(const xb_value *value);

xb_status xb_load_grid(xb_icon_grid *grid, const xb_value *value, xb_error *error);

#endif
