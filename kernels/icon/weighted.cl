/* The kloop schedule. A group puts the terms of its tile in shared memory, and then goes through the levels. */
#include "icon/team.h"

#include "icon/terms.h"

XB_KERNEL icon_weighted(ICON_ARGUMENTS) {
    const scope s = ICON_SCOPE;
    const unsigned own_tile = tile_in_pass(&s, &pass, xb_group());
    XB_SHARED spaced_terms tile[TILE_ELEMENTS];
#if FIRST == LAST
    XB_UNROLL
    FOR_EACH_JOB (TILE_ELEMENTS *SLOTS_OF(LAST)) {
        const unsigned n = job / SLOTS_OF(LAST);
        weigh_slot(&s, tile_element(&s, own_tile, n), job % SLOTS_OF(LAST), &tile[n].of);
    }
#else
    FOR_EACH_JOB (TILE_ELEMENTS *RING)
        fold_ring(&s, tile_element(&s, own_tile, job / RING), job % RING, &tile[job / RING].of);
    FOR_EACH_JOB (TILE_ELEMENTS *STAR)
        fold_star(&s, tile_element(&s, own_tile, job / STAR), job % STAR, &tile[job / STAR].of);
#endif
    xb_barrier();
    XB_NO_UNROLL
    for (unsigned n = own_team(); n < TILE_ELEMENTS; n += TEAMS) {
        if (tile[n].of.target == MISSING)
            continue;
        XB_NO_UNROLL
        for (unsigned slab = 0; slab < LEVELS; slab += BATCH * LEVEL_STEP) {
            /* Terms that were kept from slab to slab would take the registers that loads need. */
            xb_forget_loads();
            write_sums(&s, &tile[n].of, slab + place_in_team() * PACK, BATCH, ROOM_FOR_OUTPUTS);
        }
    }
}
