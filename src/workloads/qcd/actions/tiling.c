#include "workloads/qcd/actions/action.h"

/* A smaller group takes as many registers as one of MIN_ALLOTTED_ITEMS. */
enum { MAX_GROUP = 256, MAX_FILLED_GROUP = 512, MIN_RUN = 8, MIN_ALLOTTED_ITEMS = 32 };

/* The choices were measured with waves of this width, and stay as they are there. */
enum { MEASURED_WAVE = 32 };

static unsigned group_size_of(const xb_tiling *t) {
    return t->run * t->team * t->tile_z * t->tile_t;
}

/* Lengthens the runs until the group is whole waves. A large odd team is left as it is, since so large a group would
   leave its work items too few registers. */
static void fill_waves(unsigned wave, xb_tiling *t) {
    xb_tiling longer = *t;
    while (group_size_of(&longer) % wave != 0 && group_size_of(&longer) <= MAX_FILLED_GROUP)
        longer.run *= 2;
    if (group_size_of(&longer) <= MAX_FILLED_GROUP)
        *t = longer;
}

static void cut_into_slabs(const xb_qcd_layout *layout, unsigned cache_share, xb_tiling *t) {
    const uint64_t tile_sites = t->plane_runs * t->run * t->tile_z;
    const uint64_t z_tiles = xb_ceil_div(xb_half_slice(layout), tile_sites);
    const uint64_t tile_bytes =
        tile_sites * t->tile_t * xb_spinors(layout) * xb_spinor_words(layout) * layout->real_size;
    const uint64_t room = cache_share && layout->cache_bytes ? layout->cache_bytes / cache_share / tile_bytes : z_tiles;
    /* The planes next to a slab are read twice, so it has at least eight. */
    t->slabs = xb_ceil_div(z_tiles, xb_max(room, xb_ceil_div(8, t->tile_z)));
    t->slab_tiles = xb_ceil_div(z_tiles, t->slabs);
}

/* More resident work items would have too few registers each for the colour vectors that a link carries. */
static unsigned max_resident_items(const xb_qcd_layout *layout, unsigned carried) {
    const bool has_long_hops = layout->long_reals > 0;
    if (layout->real_size == sizeof(float))
        return has_long_hops && carried > 2 ? 384 : 1024;
    return carried > (has_long_hops ? 1 : 2) ? 256 : carried == 2 ? 384 : 512;
}

static xb_tiling tile(const xb_action *action, const xb_qcd_layout *layout, xb_tiling_choice choice) {
    xb_tiling t = {.run = choice.run, .tile_z = choice.tile_z, .tile_t = choice.tile_t};
    const unsigned spinors = layout->fifth_extent ? layout->fifth_extent : layout->vectors;
    t.team = (unsigned)xb_ceil_div(spinors, choice.largest_batch);
    t.batch = (unsigned)xb_ceil_div(spinors, t.team);
    t.turns = xb_spinors(layout) / spinors;
    while (group_size_of(&t) > MAX_GROUP && t.run > MIN_RUN)
        t.run /= 2;
    while (group_size_of(&t) > MAX_GROUP && t.tile_t > 1)
        t.tile_t /= 2;
    while (group_size_of(&t) > MAX_GROUP && layout->fifth_extent) /* K's shared memory grows with the group */
        t.tile_z /= 2;
    if (layout->wave_width > MEASURED_WAVE)
        fill_waves(layout->wave_width, &t);
    t.group_size = group_size_of(&t);

    const unsigned max_items =
        max_resident_items(layout, t.batch * CARRIED_OF(action->id)) * (2U + choice.is_crowded) / 2;
    const uint64_t allotted_items = xb_max(t.group_size, MIN_ALLOTTED_ITEMS);
    t.resident_groups = (unsigned)xb_max(xb_min(choice.resident_items, max_items) / allotted_items, 1);
    t.plane_runs = xb_ceil_div(xb_stride(&layout->lattice, 2) / 2, t.run);
    cut_into_slabs(layout, choice.cache_share, &t);
    t.groups = t.plane_runs * t.slab_tiles * t.slabs * xb_ceil_div(layout->lattice.extent[XB_T], t.tile_t);
    return t;
}

bool xb_candidate_tiling(const xb_action *action, const xb_qcd_layout *layout, size_t number, xb_tiling *tiling) {
    const xb_tiling_choice *choices = layout->vectors == 1 ? action->tilings_for_one : action->tilings_for_several;
    if (number >= XB_MAX_TILINGS || choices[number].run == 0)
        return false;
    *tiling = tile(action, layout, choices[number]);
    return true;
}

static uint64_t in_whole_groups(uint64_t blocks) {
    return xb_max((blocks + XB_CPU_GROUP_BLOCKS / 2) / XB_CPU_GROUP_BLOCKS, 1) * XB_CPU_GROUP_BLOCKS;
}

/* A neighbour is last read two planes after it was first, and meanwhile so many bytes pass through the cache.
   The last choice takes the sites in order, which leaves the neighbours to a large shared cache. */
bool xb_host_tiling(const xb_qcd_layout *layout, size_t number, xb_tiling *tiling) {
    static const struct { unsigned slices, kib; } choices[] = {{1, 768}, {2, 1024}, {4, 1536}, {1, UINT32_MAX}};
    if (number >= (layout->exceeds_cache ? XB_COUNT(choices) : 1))
        return false;
    const uint64_t words = xb_site_link_words(layout) + xb_clover_words(layout) +
                           2 * (uint64_t)xb_spinors(layout) * xb_spinor_words(layout),
                   slice = in_whole_groups(xb_slice_blocks(layout)),
                   plane = in_whole_groups(xb_slice_blocks(layout) / layout->lattice.extent[2]),
                   bytes = 2 * plane * choices[number].slices * words * layout->lanes * layout->real_size,
                   runs = xb_ceil_div(bytes, choices[number].kib * XB_KIB);
    const bool is_in_order = runs == 1 && choices[number].slices == 1;
    *tiling = (xb_tiling){.tile_t = choices[number].slices,
                          .team = 1,
                          .turns = 1,
                          .host_run = is_in_order ? slice : xb_round_up(xb_ceil_div(plane, runs), XB_CPU_GROUP_BLOCKS),
                          .host_plane = is_in_order ? slice : plane,
                          .host_slice = slice};
    return true;
}
