#include "workloads/hpcg/layout.h"

#include "base/integer.h"

uint64_t xb_hpcg_halo_points(xb_box box) {
    const int64_t extents[3] = {box.nx, box.ny, box.nz};
    uint64_t with_halo = 1;
    for (int axis = 0; axis < 3; axis++)
        with_halo *= (uint64_t)extents[axis] + (box.place.before[axis] > 0) + (box.place.after[axis] > 0);
    return with_halo - xb_box_points(box);
}

static void add_level(xb_hpcg_layout *layout, unsigned number) {
    xb_hpcg_level *level = &layout->levels[number];
    const xb_box box = xb_coarsen(layout->box, number);
    const int64_t extents[3] = {box.nx, box.ny, box.nz};
    uint64_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        level->extent[axis] = (unsigned)extents[axis];
        level->cells[axis] = (level->extent[axis] + 1) / 2;
        cells *= level->cells[axis];
    }
    for (unsigned colour = 0; colour < COLOURS; colour++)
        level->parities |= (unsigned)xb_hpcg_parities[number][colour] << 3 * colour;
    const uint64_t colour_rows = xb_round_up(cells, SLICE_ROWS);
    level->colour_rows = (unsigned)colour_rows;
    level->first_row = (unsigned)layout->rows;
    layout->rows += COLOURS * colour_rows;
    if (number == 0)
        return;
    const xb_hpcg_level *finer = level - 1;
    level->finer_row = level->first_row - finer->colour_rows;
    level->from_finer = (unsigned)layout->partners;
    level->to_finer = level->from_finer + finer->colour_rows;
    layout->partners += finer->colour_rows + COLOURS * colour_rows;
}

xb_hpcg_layout xb_hpcg_lay_out(xb_box box, unsigned level_count, const xb_device_info *device) {
    xb_hpcg_layout layout = {.box = box, .level_count = level_count};
    unsigned open_faces = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        open_faces |= (unsigned)((box.place.before[axis] > 0) | (box.place.after[axis] > 0) << 1) << 2 * axis;
    for (unsigned number = 0; number < level_count; number++) {
        layout.levels[number] = (xb_hpcg_level){
            .open_faces = open_faces, .packed_slots = device->driver->runs_host_kernels ? 1 : 2, .finer_row = NO_ROW};
        add_level(&layout, number);
    }
    layout.columns = layout.rows;
    for (unsigned number = 0; number < level_count; number++) {
        layout.levels[number].first_halo = (unsigned)layout.columns;
        layout.columns += xb_hpcg_halo_points(xb_coarsen(box, number));
    }
    return layout;
}

unsigned xb_hpcg_pairs_between(const xb_hpcg_level *level, unsigned colour, unsigned other) {
    const unsigned axes = PARITY_OF(level, colour) ^ PARITY_OF(level, other);
    return (1U << __builtin_popcount(axes)) / 2;
}

unsigned xb_hpcg_lower_pairs(const xb_hpcg_level *level, unsigned colour) {
    unsigned pairs = 0;
    for (unsigned earlier = 0; earlier < colour; earlier++)
        pairs += xb_hpcg_pairs_between(level, colour, earlier);
    return pairs;
}
