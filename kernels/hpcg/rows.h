/* Generates a row of the 27-point matrix, in its stored form. For GPUs and the cpu backend. */
#ifndef XB_HPCG_ROWS_H
#define XB_HPCG_ROWS_H

#include "hpcg/tables.h"

typedef struct {
    int at[3];
} point;

/* 0 below the box along this axis, 1 within it, and 2 above. */
XB_FUNCTION unsigned side_of(const xb_hpcg_level *level, point p, int axis) {
    return p.at[axis] < 0 ? 0 : p.at[axis] < (int)level->extent[axis] ? 1 : 2;
}

/* How thick the part of the grid on that side is. */
XB_FUNCTION unsigned thickness(const xb_hpcg_level *level, int axis, unsigned side) {
    return side == 1 ? level->extent[axis] : level->open_faces >> (2 * (unsigned)axis + side / 2) & 1;
}

XB_FUNCTION bool is_owned(const xb_hpcg_level *level, point p) {
    return side_of(level, p, 0) == 1 && side_of(level, p, 1) == 1 && side_of(level, p, 2) == 1;
}

XB_FUNCTION bool is_in_grid(const xb_hpcg_level *level, point p) {
    return thickness(level, 0, side_of(level, p, 0)) && thickness(level, 1, side_of(level, p, 1)) &&
           thickness(level, 2, side_of(level, p, 2));
}

/* The halo is sorted by the rank that owns a point, and then by its global index. */
XB_FUNCTION unsigned halo_column(const xb_hpcg_level *level, point p) {
    unsigned region = 0, before = 0, within = 0;       /* p's region of 27, the points before it, p's place in it */
    unsigned regions = 1, all = 1, own = 1, owned = 1; /* strides, over the axes so far */
    XB_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const unsigned side = side_of(level, p, axis), low = thickness(level, axis, 0), extent = level->extent[axis];
        region += regions * side;
        before = before * thickness(level, axis, side) + all * (side == 0 ? 0 : side == 1 ? low : low + extent);
        within += side == 1 ? own * (unsigned)p.at[axis] : 0;
        regions *= 3;
        all *= low + extent + thickness(level, axis, 2);
        own *= thickness(level, axis, side);
        owned *= extent;
    }
    return level->first_halo + before + within - (region > 13 ? owned : 0);
}

/* Beyond the box this is where the point would be, so that unused slots do not break a run of columns. */
XB_FUNCTION unsigned owned_column(const xb_hpcg_level *level, point p, unsigned colour) {
    const long cell =
        (p.at[0] >> 1) + (long)level->cells[0] * ((p.at[1] >> 1) + (long)level->cells[1] * (p.at[2] >> 1));
    const unsigned within = cell < 0 ? 0 : cell < level->colour_rows ? (unsigned)cell : level->colour_rows - 1;
    return level->first_row + colour * level->colour_rows + within;
}

XB_FUNCTION offset_t entry_offset(unsigned row, unsigned slot, unsigned packed_slots) {
    const unsigned within_pack = slot & (packed_slots - 1);
    return (offset_t)(row / SLICE_ROWS) * ROW_SLOTS * SLICE_ROWS +
           ((slot - within_pack) * SLICE_ROWS + row % SLICE_ROWS * packed_slots + within_pack);
}

/* The colours of a row's columns, in the order of its slots; `run` is from 0 to 6. */
XB_FUNCTION unsigned colour_of_run(unsigned colour, unsigned run) {
    return run == colour ? COLOURS - 1 : run;
}

/* Fills a row's slots, and returns how many it uses. */
XB_FUNCTION unsigned generate_entries(XB_GLOBAL double *values, XB_GLOBAL unsigned *columns, const xb_hpcg_level *level,
                                      unsigned row, unsigned colour, point p, double scale) {
    const bool row_is_used = is_owned(level, p);
    unsigned slot = 0, used = 0;
    for (unsigned run = 0; run < COLOURS - 1; run++) {
        /* Neighbours of another colour are a step away, in either direction, along each axis whose parity differs. */
        const unsigned other = colour_of_run(colour, run), axes = PARITY_OF(level, colour) ^ PARITY_OF(level, other);
        for (unsigned ascents = 0; ascents < 8; ascents++) {
            if (ascents & ~axes)
                continue;
            point neighbour = p;
            XB_UNROLL
            for (int axis = 0; axis < 3; axis++)
                neighbour.at[axis] += 2 * (int)(ascents >> axis & 1) - (int)(axes >> axis & 1);
            const bool is_used = row_is_used && is_in_grid(level, neighbour);
            const offset_t entry = entry_offset(row, slot++, level->packed_slots);
            values[entry] = is_used ? -scale : 0.0;
            columns[entry] = is_used && !is_owned(level, neighbour) ? halo_column(level, neighbour)
                                                                    : owned_column(level, neighbour, other);
            used += is_used;
        }
    }
    return used;
}

XB_FUNCTION void generate_row(XB_GLOBAL double *values, XB_GLOBAL unsigned *columns, XB_GLOBAL double *diagonal,
                              XB_GLOBAL double *b, XB_GLOBAL unsigned *partners, const xb_hpcg_level *level,
                              unsigned colour, unsigned cell, double scale) {
    const unsigned index = colour * level->colour_rows + cell, row = level->first_row + index;
    const unsigned parity = PARITY_OF(level, colour), line = cell / level->cells[0];
    const point p = {{(int)(cell % level->cells[0] * 2 + (parity & 1)),
                      (int)(line % level->cells[1] * 2 + (parity >> 1 & 1)),
                      (int)(line / level->cells[1] * 2 + (parity >> 2))}};
    const unsigned neighbours = generate_entries(values, columns, level, row, colour, p, scale);
    diagonal[row] = is_owned(level, p) ? 26 * scale : 1;
    if (level->finer_row == NO_ROW) {
        b[row] = 26 - (double)neighbours;
    } else if (is_owned(level, p)) {
        const unsigned natural =
            (unsigned)p.at[0] + level->extent[0] * ((unsigned)p.at[1] + level->extent[1] * (unsigned)p.at[2]);
        partners[level->to_finer + index] = level->finer_row + natural;
        partners[level->from_finer + natural] = row;
    }
}

#endif
