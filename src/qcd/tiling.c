#include "qcd/tiling.h"

typedef struct {
    unsigned run, tile_z, tile_t;
    bool few_items; /* halves the resident work items, and so doubles the registers of each */
} candidate;

/* One vector is bound by streaming its links; with several, reuse of neighbours counts. */
static const candidate for_one_vector[] = {{64, 1, 1, true}, {128, 1, 1, false}, {32, 1, 1, true}, {32, 2, 2, true}};
static const candidate for_several[] = {
    {32, 2, 2, false}, {16, 2, 2, false}, {32, 2, 1, false}, {32, 1, 1, false}, {32, 2, 2, true}};

enum { LARGEST_BATCH = 4, RESIDENT_ITEMS = 512 };

bool xb_candidate_tiling(const xb_qcd_layout *layout, size_t number, xb_tiling *tiling) {
    const bool single = layout->vectors == 1;
    if (number >= (single ? XB_COUNT(for_one_vector) : XB_COUNT(for_several)))
        return false;
    const candidate chosen = single ? for_one_vector[number] : for_several[number];
    xb_tiling t = {.run = chosen.run, .tile_z = chosen.tile_z, .tile_t = chosen.tile_t};
    t.team = (unsigned)xb_ceil_div(layout->vectors, LARGEST_BATCH);
    t.batch = (unsigned)xb_ceil_div(layout->vectors, t.team);

    /* A large batch would spill from the registers of a fully occupied unit. */
    const bool needs_registers = t.batch * layout->real_size > 16;
    const unsigned resident_items = chosen.few_items || needs_registers ? RESIDENT_ITEMS / 2 : RESIDENT_ITEMS;
    if (t.run * t.team * t.tile_z * t.tile_t > RESIDENT_ITEMS / 2)
        t.run /= 2;
    t.group_size = t.run * t.team * t.tile_z * t.tile_t;
    t.resident_groups = resident_items / t.group_size;

    t.plane_runs = xb_ceil_div(xb_stride(&layout->lattice, 2) / 2, t.run);
    t.z_tiles = xb_ceil_div(xb_half_slice(layout), t.plane_runs * t.run * t.tile_z);
    t.groups = t.plane_runs * t.z_tiles * xb_ceil_div(layout->lattice.extent[XB_T], t.tile_t);
    *tiling = t;
    return true;
}
