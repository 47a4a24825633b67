/* Choosing a process grid, and a rank's place in it. The first direction turns fastest. */
#ifndef XB_COMM_PROCESS_GRID_H
#define XB_COMM_PROCESS_GRID_H

#include "deck/process_grid_key.h"

/* The cost of a grid, or infinity if it cannot serve. */
typedef double xb_grid_cost(const uint32_t extents[XB_MAX_EXTENTS], const void *context);

/* Replaces `auto` with the cheapest grid, and among equals with that which splits the last directions most. Returns
   whether the grid can serve. */
bool xb_choose_process_grid(xb_value *grid, unsigned directions, xb_grid_cost *cost, const void *context);

/* The number of ranks before and after a rank, along each direction. Zeros stand for a rank that is alone. */
typedef struct {
    uint32_t before[XB_MAX_EXTENTS], after[XB_MAX_EXTENTS];
} xb_place;

xb_place xb_place_of(const xb_value *grid, uint64_t rank);

/* The place of a rank that has the most neighbours. */
xb_place xb_innermost_place(const xb_value *grid);

static inline uint32_t xb_ranks_along(const xb_place *place, int direction) {
    return place->before[direction] + 1 + place->after[direction];
}

/* The rank that is so many steps away, around the ends if need be. */
unsigned xb_rank_at(const xb_place *place, const int steps[XB_MAX_EXTENTS]);
unsigned xb_rank_along(const xb_place *place, int direction, int step);

#endif
