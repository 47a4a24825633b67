/* The key `process_grid`. */
#ifndef XB_DECK_PROCESS_GRID_KEY_H
#define XB_DECK_PROCESS_GRID_KEY_H

#include "deck/key.h"

/* The key's `min` is its number of extents; with 0 it takes 2 to 4. */
xb_parser xb_parse_process_grid;

#define XB_PROCESS_GRID_KEY(directions, example)                                                                       \
    {                                                                                                                  \
        "process_grid", "auto", "ranks along each direction, such as " example, xb_parse_process_grid,                 \
            .min = (directions)                                                                                        \
    }

/* A benchmark's plan is given the number of ranks in the value's `number`, and must replace `auto`. */
static inline bool xb_grid_is_auto(const xb_value *grid) {
    return grid->extents[0] == 0;
}

unsigned xb_grid_directions(const xb_value *grid);
uint64_t xb_grid_ranks(const xb_value *grid);

#endif
