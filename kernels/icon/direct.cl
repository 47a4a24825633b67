/* Evaluates the formulas level by level: the naive schedule, and coefficients that differ between levels. */
#include "icon/team.h"

/* Unrolled in a chain, their loads would not fit in the registers. */
#if FIRST == LAST
#define XB_UNROLL_SPOKES XB_UNROLL
#define XB_UNROLL_CORNERS XB_UNROLL
#else
#define XB_UNROLL_SPOKES _Pragma("unroll 1")
#define XB_UNROLL_CORNERS _Pragma("unroll 1")
#endif

#include "icon/formulas.h"

/* In the naive schedule a tile has a group for every TEAM levels, and a work item has one unit and one level. */
#define SLABS (NAIVE ? (LEVELS + TEAM - 1) / TEAM : 1)

XB_KERNEL icon_direct(ICON_ARGUMENTS) {
    const scope s = ICON_SCOPE;
    const unsigned tile = HORIZONTAL ? xb_group() % TILES : xb_group() / SLABS;
    const unsigned slab = HORIZONTAL ? xb_group() / TILES : xb_group() % SLABS;
    const element unit = unit_of(&s, tile, own_team());
    if (unit.missing)
        return;
    _Pragma("unroll 1") for (unsigned level = slab * TEAM + first_level(); level < LEVELS; level += SLABS * TEAM)
        write_output(&s, unit, level);
}
