#include "workloads/icon/curve.h"

#include "base/integer.h"

#include <math.h>

enum { BITS = 20, SIDE = 1 << BITS };

/* Takes a quadrant at a time, and turns the rest so that the curve enters it as it does the whole. */
static uint64_t hilbert(uint32_t x, uint32_t y) {
    uint64_t distance = 0;
    for (int bit = BITS - 1; bit >= 0; bit--) {
        const uint32_t right = x >> bit & 1, up = y >> bit & 1;
        distance = 4 * distance + (right ? 3 - up : up);
        if (!up) {
            const uint32_t old_x = x;
            x = right ? ~y : y;
            y = right ? ~old_x : old_x;
        }
    }
    return distance;
}

/* Maps a coordinate in [-1, 1] to a side of the curve's square. */
static uint32_t on_side(double coordinate) {
    return (uint32_t)fmin(fmax((coordinate + 1) / 2 * SIDE, 0), SIDE - 1);
}

static uint64_t distance_of_vertex(const xb_icon_grid *grid, uint32_t vertex) {
    if (grid->torus.x) {
        const uint32_t number = xb_number_on_torus(grid, VERTICES, vertex);
        return hilbert(number % grid->torus.x, number / grid->torus.x);
    }
    const float *d = grid->direction[vertex];
    unsigned axis = 0;
    for (unsigned other = 1; other < 3; other++)
        axis = fabsf(d[other]) > fabsf(d[axis]) ? other : axis;
    const uint64_t face = axis + (d[axis] < 0 ? 3 : 0);
    return face << 2 * BITS | hilbert(on_side(d[(axis + 1) % 3] / d[axis]), on_side(d[(axis + 2) % 3] / d[axis]));
}

uint64_t xb_distance_on_curve(const xb_icon_grid *grid, unsigned kind, uint32_t element) {
    if (grid->part && grid->part->on_curve[kind])
        return grid->part->on_curve[kind][element];
    if (kind == VERTICES)
        return distance_of_vertex(grid, element);
    uint64_t distance = UINT64_MAX;
    for (unsigned slot = 0; slot < (kind == EDGES ? 2 : 3); slot++)
        distance = xb_min(distance, distance_of_vertex(grid, xb_icon_row(grid, kind, element)[slot]));
    return distance;
}
