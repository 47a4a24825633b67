/* Fused chain3 in the kloop schedule. A group has a patch, and a team one of its vertices. */
#include "icon/team.h"

#include "icon/patches.h"

/* pu and pv in shared memory, for one pack of each work item, in the order of the work items. */
#define VERTEX_STEP (HORIZONTAL ? PACK : LEVEL_STEP)
#define PART_STEP (GROUP_SIZE * PACK)

XB_KERNEL icon_patches(ICON_ARGUMENTS) {
    const scope s = ICON_SCOPE;
    const unsigned patch = tile_in_pass(&s, &pass, xb_group());
    XB_SHARED spaced_terms vertices[TILE_OWNERS];
    XB_SHARED cell_terms cells[PATCH_CELLS];
    XB_SHARED value wind[2 * PART_STEP] __attribute__((aligned(16)));
    FOR_EACH_JOB (TILE_OWNERS *RING)
        fold_ring(&s, patch_vertex(&s, patch, job / RING), job % RING, &vertices[job / RING].of);
    FOR_EACH_JOB (TILE_OWNERS *STAR)
        fold_star(&s, patch_vertex(&s, patch, job / STAR), job % STAR, &vertices[job / STAR].of);
    /* From the end, where work items had no job above. */
    for (unsigned n = GROUP_SIZE - 1 - xb_item(); n < PATCH_CELLS; n += GROUP_SIZE)
        weigh_cell(&s, patch, n, &cells[n]);
    xb_barrier();

    const XB_SHARED_POINTER terms *own = &vertices[own_team()].of;
    const XB_SHARED_POINTER value *own_levels = wind + (xb_item() * PACK - own_team() * VERTEX_STEP);
    XB_NO_UNROLL
    for (unsigned slab = 0; slab < LEVELS; slab += BATCH * LEVEL_STEP) {
        const unsigned first = slab + place_in_team() * PACK;
        sums total = {0};
        if (own->target != MISSING)
            total = sum_terms(&s, own, first, BATCH, 2);
        XB_UNROLL
        for (unsigned b = 0; b < BATCH; b++) {
            xb_barrier();
            XB_UNROLL
            for (unsigned k = 0; k < 2 * PACK; k++)
                wind[k / PACK * PART_STEP + xb_item() * PACK + k % PACK] = total.sum[k / PACK][b][k % PACK];
            xb_barrier();
            XB_UNROLL
            for (unsigned n = own_team(); n < PATCH_CELLS; n += TEAMS)
                if (cells[n].target != MISSING && IN_COLUMN(first + b * LEVEL_STEP))
                    write_cell(&s, &cells[n], own_levels, VERTEX_STEP, PART_STEP, first + b * LEVEL_STEP);
        }
    }
}
