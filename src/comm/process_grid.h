/* The key `process_grid`, and a rank's place in such a grid. The first direction turns fastest. */
#ifndef XB_COMM_PROCESS_GRID_H
#define XB_COMM_PROCESS_GRID_H

#include "deck/key.h"

/* A key's `least` is its number of extents; with 0 it takes 2 to 4. */
xb_parser xb_parse_process_grid;

#define XB_PROCESS_GRID_KEY(directions, example)                                                                       \
    {                                                                                                                  \
        "process_grid", "auto", "ranks along each direction, such as " example, xb_parse_process_grid,                 \
            .least = (directions)                                                                                      \
    }

/* A benchmark's plan is given the number of ranks in the value's `number`, and must replace `auto`. */
static inline bool xb_grid_is_auto(const xb_value *grid) {
    return grid->extents[0] == 0;
}

void xb_set_process_grid(xb_value *grid, const uint32_t *extents, unsigned directions);
unsigned xb_grid_directions(const xb_value *grid);
uint64_t xb_grid_ranks(const xb_value *grid);

/* The cost of a grid, or infinity if it cannot serve. */
typedef double xb_grid_cost(const uint32_t extents[XB_MAX_EXTENTS], const void *context);

/* Replaces `auto` with the cheapest grid, and among equals with that which splits the last directions most. Returns
   whether the grid can serve. */
bool xb_choose_process_grid(xb_value *grid, unsigned directions, xb_grid_cost *cost, const void *context);

/* The ranks before and after one, along each direction. Zeros stand for a rank that is alone. */
typedef struct {
    uint32_t before[XB_MAX_EXTENTS], after[XB_MAX_EXTENTS];
} xb_place;

xb_place xb_place_of(const xb_value *grid, uint64_t rank);

/* One with as many neighbours as any has. */
xb_place xb_innermost_place(const xb_value *grid);

static inline uint32_t xb_ranks_along(const xb_place *place, int direction) {
    return place->before[direction] + 1 + place->after[direction];
}

/* The rank that is so many steps away, around the ends if need be. */
unsigned xb_rank_at(const xb_place *place, const int steps[XB_MAX_EXTENTS]);
unsigned xb_rank_along(const xb_place *place, int direction, int step);

#endif
