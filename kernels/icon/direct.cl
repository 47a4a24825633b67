/* Evaluates the formulas level by level: the naive schedule, and coefficients that differ between levels. */
#include "icon/team.h"

/* Unrolled in a chain, their loads would not fit in the registers. */
#if FIRST == LAST
#define XB_UNROLL_SPOKES XB_UNROLL
#define XB_UNROLL_CORNERS XB_UNROLL
#else
#define XB_UNROLL_SPOKES XB_NO_UNROLL
#define XB_UNROLL_CORNERS XB_NO_UNROLL
#endif

#include "icon/formulas.h"

/* In the naive schedule a tile has a group for every TEAM levels, and a work item has one element and one level. */
#define SLABS (NAIVE ? (LEVELS + TEAM - 1) / TEAM : 1)
#define PASS_TILES (SPLIT ? pass.tiles : TILES)

XB_KERNEL icon_direct(ICON_ARGUMENTS) {
    const scope s = ICON_SCOPE;
    const unsigned tile = tile_in_pass(&s, &pass, HORIZONTAL ? xb_group() % PASS_TILES : xb_group() / SLABS);
    const unsigned slab = HORIZONTAL ? xb_group() / PASS_TILES : xb_group() % SLABS;
    const element target = tile_element(&s, tile, own_team());
    if (target.missing)
        return;
    XB_NO_UNROLL
    for (unsigned level = slab * TEAM + place_in_team(); level < LEVELS; level += SLABS * TEAM)
        write_output(&s, target, level);
}
