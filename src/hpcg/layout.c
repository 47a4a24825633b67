#include "hpcg/layout.h"

#include "base/integer.h"

static uint64_t halo_points(const unsigned extent[3], unsigned open_faces) {
    uint64_t owned = 1, with_halo = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        owned *= extent[axis];
        with_halo *= extent[axis] + (open_faces >> 2 * axis & 1) + (open_faces >> (2 * axis + 1) & 1);
    }
    return with_halo - owned;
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

xb_hpcg_layout xb_hpcg_lay_out(xb_box box, unsigned level_count, unsigned open_faces, const xb_device_info *device) {
    xb_hpcg_layout layout = {.box = box, .level_count = level_count};
    for (unsigned number = 0; number < level_count; number++) {
        layout.levels[number] = (xb_hpcg_level){
            .open_faces = open_faces, .packed_slots = device->driver->runs_host_kernels ? 1 : 2, .finer_row = NO_ROW};
        add_level(&layout, number);
    }
    layout.columns = layout.rows;
    for (unsigned number = 0; number < level_count; number++) {
        layout.levels[number].first_halo = (unsigned)layout.columns;
        layout.columns += halo_points(layout.levels[number].extent, open_faces);
    }
    return layout;
}

unsigned xb_hpcg_pairs_between(const xb_hpcg_level *level, unsigned colour, unsigned other) {
    const unsigned axes = (level->parities >> 3 * colour ^ level->parities >> 3 * other) & 7;
    return (1U << __builtin_popcount(axes)) / 2;
}
