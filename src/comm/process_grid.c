#include "comm/process_grid.h"

#include "base/integer.h"

#include <math.h>

typedef struct {
    xb_grid_cost *cost;
    const void *context;
    unsigned directions;
    uint32_t tried[XB_MAX_EXTENTS], best[XB_MAX_EXTENTS];
    double min;
} search;

/* NOLINTNEXTLINE(misc-no-recursion): once for each direction */
static void try_grids(search *s, unsigned direction, uint32_t ranks) {
    if (direction + 1 < s->directions) {
        for (uint32_t extent = 1; extent <= ranks; extent++)
            if (ranks % extent == 0) {
                s->tried[direction] = extent;
                try_grids(s, direction + 1, ranks / extent);
            }
        return;
    }
    s->tried[direction] = ranks;
    const double cost = s->cost(s->tried, s->context);
    if (cost < s->min || s->best[0] == 0) {
        s->min = cost;
        for (int i = 0; i < XB_MAX_EXTENTS; i++)
            s->best[i] = s->tried[i];
    }
}

bool xb_choose_process_grid(xb_value *grid, unsigned directions, xb_grid_cost *cost, const void *context) {
    if (xb_grid_is_auto(grid)) {
        search s = {cost, context, directions, .min = INFINITY};
        try_grids(&s, 0, (uint32_t)xb_max(grid->number, 1));
        xb_set_extents(grid, s.best, directions);
    }
    return cost(grid->extents, context) < INFINITY;
}

xb_place xb_place_of(const xb_value *grid, uint64_t rank) {
    xb_place place = {0};
    for (unsigned direction = 0; direction < xb_grid_directions(grid); rank /= grid->extents[direction++]) {
        place.before[direction] = (uint32_t)(rank % grid->extents[direction]);
        place.after[direction] = grid->extents[direction] - 1 - place.before[direction];
    }
    return place;
}

xb_place xb_innermost_place(const xb_value *grid) {
    xb_place place = xb_place_of(grid, 0);
    for (int direction = 0; direction < XB_MAX_EXTENTS; direction++)
        if (place.after[direction] > 1)
            place.before[direction]++, place.after[direction]--;
    return place;
}

unsigned xb_rank_at(const xb_place *place, const int steps[XB_MAX_EXTENTS]) {
    int64_t rank = 0;
    for (int direction = XB_MAX_EXTENTS - 1; direction >= 0; direction--) {
        const int64_t extent = xb_ranks_along(place, direction);
        rank = rank * extent + (place->before[direction] + extent + steps[direction]) % extent;
    }
    return (unsigned)rank;
}

unsigned xb_rank_along(const xb_place *place, int direction, int step) {
    int steps[XB_MAX_EXTENTS] = {0};
    steps[direction] = step;
    return xb_rank_at(place, steps);
}
