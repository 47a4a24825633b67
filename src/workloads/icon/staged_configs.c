#include "workloads/icon/staged_configs.h"

#include "base/integer.h"
#include "base/text.h"

/* With fewer levels, a tile's record would be a large part of the traffic. */
enum { MIN_LEVELS = 8, WARP = 32, SECTOR_BYTES = 32, TORUS_RING = 7 };

/* A structured tile has `rows`, and an unstructured one strips, which come in runs. The depth is that in fp64. The
   resident groups should leave a third of L1 free, since copies that are under way need it. */
typedef struct {
    unsigned group_size, depth, slab_levels, registers;
    unsigned rows, strip_length, run_strips;
} choice;

#define ROWS(count) .rows = (count)
#define STRIPS(length, run) .strip_length = (length), .run_strips = (run)

/* By addressing, unstructured first, and in order of preference. A family has one kind of strips for each group size.
 */
static const choice choices[2][XB_FAMILIES][XB_STAGED_CONFIGS] = {
    {
        [EDGES] = {{192, 5, 24, 56, STRIPS(32, 1)},
                   {192, 6, 48, 56, STRIPS(32, 1)},
                   {384, 4, 24, 56, STRIPS(64, 1)},
                   {384, 4, 48, 56, STRIPS(64, 1)}},
        [VERTICES] = {{256, 4, 24, 64, STRIPS(64, 1)},
                      {256, 4, 48, 64, STRIPS(64, 1)},
                      {256, 4, 96, 64, STRIPS(64, 1)},
                      {512, 3, 24, 64, STRIPS(128, 1)}},
        [CELLS] = {{256, 4, 24, 40, STRIPS(64, 1)},
                   {256, 5, 16, 40, STRIPS(64, 1)},
                   {512, 5, 24, 40, STRIPS(128, 1)},
                   {512, 5, 48, 40, STRIPS(128, 1)}},
        [XB_CHAIN2] = {{128, 5, 48, 168, STRIPS(32, 1)},
                       {64, 3, 48, 168, STRIPS(32, 1)},
                       {128, 5, 96, 168, STRIPS(32, 1)},
                       {192, 4, 48, 168, STRIPS(32, 1)}},
        [XB_CHAIN3] = {{128, 5, 48, 168, STRIPS(2, 15)},
                       {128, 4, 96, 168, STRIPS(2, 15)},
                       {192, 3, 96, 168, STRIPS(2, 23)},
                       {256, 3, 96, 255, STRIPS(64, 1)}},
    },
    {
        [EDGES] = {{192, 5, 24, 56, ROWS(1)},
                   {384, 4, 24, 56, ROWS(2)},
                   {256, 5, 24, 64, ROWS(2)},
                   {384, 4, 12, 56, ROWS(2)}},
        [VERTICES] = {{256, 4, 24, 64, ROWS(2)},
                      {256, 3, 12, 64, ROWS(2)},
                      {320, 3, 32, 64, ROWS(2)},
                      {448, 3, 24, 64, ROWS(4)}},
        [CELLS] = {{256, 5, 24, 40, ROWS(2)},
                   {256, 4, 16, 40, ROWS(2)},
                   {512, 5, 24, 40, ROWS(2)},
                   {512, 4, 48, 40, ROWS(2)}},
        [XB_CHAIN2] = {{128, 4, 32, 168, ROWS(2)},
                       {128, 5, 32, 168, ROWS(4)},
                       {128, 5, 96, 168, ROWS(2)},
                       {160, 4, 96, 168, ROWS(2)}},
        [XB_CHAIN3] = {{128, 4, 96, 168, ROWS(8)},
                       {128, 5, 48, 168, ROWS(8)},
                       {128, 6, 96, 168, ROWS(8)},
                       {192, 3, 96, 168, ROWS(6)}},
    },
};

bool xb_may_stage(const xb_icon_case *c) {
    return !c->on_host && c->horizontal && !c->naive && !c->stages.by_level && c->levels >= MIN_LEVELS &&
           c->ordering != XB_SHUFFLED;
}

/* The most by which a row of the output starts after the start of a sector. */
static uint32_t largest_skew(const xb_icon_variant *v) {
    uint32_t skew = 0;
    for (uint32_t row = 0; row < v->sector; row++)
        skew = (uint32_t)xb_max(skew, (uint64_t)row * v->x % v->sector);
    return skew;
}

/* chain3's tiles overlap, and cover the box. The others' are whole sectors, and cover the box's rows from end to end.
 */
static void fit_to_torus(xb_icon_variant *v, const choice *c, size_t real_size) {
    const uint32_t overlap = xb_uses_patches(v), widest = c->group_size / c->rows / (overlap ? 1 : OWNED_OF(v->last));
    v->sector = overlap ? 1 : SECTOR_BYTES / (uint32_t)(v->narrow_out ? sizeof(float) : real_size);
    v->skew = largest_skew(v);
    const uint64_t sectors = xb_max(xb_ceil_div(overlap ? v->box_x : v->x + v->skew, v->sector), 1);
    v->tile_i = xb_even_share(sectors, widest / v->sector - overlap) * v->sector + overlap;
    v->tile_j = c->rows;
    v->across = (uint32_t)xb_ceil_div(sectors * v->sector, v->tile_i - overlap);
    v->tiles = v->across * (uint32_t)xb_ceil_div(v->box_y, v->tile_j - overlap);
}

/* An upper bound on the values that a level takes in shared memory. */
static uint64_t staged_values(const xb_icon_variant *v, unsigned group_size) {
    const uint64_t own_edges = v->star == 1 ? group_size : 0, width = v->tile_i + v->skew;
    if (!v->structured)
        return 2 * VERTEX_ROOM(v->first, v->last, group_size) + EDGE_ROOM(v->first, v->last, group_size) + own_edges;
    return (v->ring > 0 ? 2 * (width + 2) * (v->tile_j + 2) : 0) +
           (v->star > 1 ? 3 * (width + 1) * (v->tile_j + 1) : own_edges);
}

void xb_configure_staged(xb_icon_variant *v, const xb_icon_case *of_case, size_t number,
                         xb_icon_launch_config *config) {
    const choice *c = &choices[v->structured][xb_family_of(v->first, v->last)][number];
    const size_t real_size = of_case->real_size;
    unsigned group_size = c->group_size;
    v->tile_i = group_size, v->tile_j = 1;
    if (v->structured) {
        fit_to_torus(v, c, real_size);
        group_size =
            (unsigned)xb_round_up((uint64_t)v->tile_i * v->tile_j * (xb_uses_patches(v) ? 1 : OWNED_OF(v->last)),
                                  xb_max(of_case->wave_width, WARP));
    }
    const uint64_t room = XB_SHARED_BYTES / real_size - (xb_uses_patches(v) ? 4 * group_size : 2);
    v->pack = v->team = v->batch = 1;
    v->depth = (uint32_t)xb_min(c->depth * sizeof(double) / real_size, room / xb_max(staged_values(v, group_size), 1));
    v->slab_levels = xb_even_share(v->levels, c->slab_levels);
    *config = (xb_icon_launch_config){.group_size = group_size,
                                      .resident_groups = xb_resident_groups(group_size, c->registers),
                                      .groups_for_tile = xb_ceil_div(v->levels, v->slab_levels),
                                      .strip_length = c->strip_length,
                                      .run_strips = c->run_strips,
                                      .fits = v->depth >= 2};
    const xb_string tile = v->structured ? xb_format("tile=%ux%u", v->tile_i, v->tile_j)
                                         : xb_format("run=%ux%u", c->run_strips, c->strip_length);
    xb_print(config->name, sizeof config->name, "group=%u resident=%u %.24s depth=%u slab=%u", group_size,
             config->resident_groups, tile.text, v->depth, v->slab_levels);
}

/* chain3's tiles have room for two cells a work item, and are about three quarters full. */
uint64_t xb_tile_record_bytes(unsigned first, unsigned last, uint64_t outputs) {
    const choice *own = choices[0][xb_family_of(first, last)];
    const uint64_t terms = first != last ? TORUS_RING + SLOTS_OF(VERTICES) : SLOTS_OF(last);
    const uint64_t items = first != last && last == CELLS ? outputs * 2 / 3 : outputs;
    uint64_t tilings = 0;
    for (size_t i = 0; i < XB_STAGED_CONFIGS; i++) {
        size_t same = 0;
        while (own[same].group_size != own[i].group_size)
            same++;
        tilings += same == i;
    }
    return tilings * items * RECORD_ROWS(first, last, terms) * sizeof(uint32_t);
}
