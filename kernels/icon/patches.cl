/* Fused chain3 in the kloop schedule. A group has a patch, and a team one of its vertices. */
#include "icon/team.h"

#include "icon/patches.h"

/* pu and pv in shared memory, for one pack of each work item, in the order of the work items. */
#define VERTEX_STEP (HORIZONTAL ? PACK : LEVEL_STEP)
#define PART_STEP (GROUP_SIZE * PACK)

/* In a structured patch a team takes the two cells that its vertex owns. They have four corners, of which one is in its
   registers, so it reads half as much shared memory as it would for any two cells. */
XB_FUNCTION void write_own_cells(const scope *s, const cell_terms both[2], const value *pu, const value *pv,
                                 const XB_SHARED_POINTER value *wind, unsigned level) {
    value sum[2][PACK] = {{0}};
    XB_UNROLL
    for (unsigned k = 0; k < 8 * PACK; k++) {
        const unsigned vertex = k / PACK / 2, part = k / PACK % 2, in_pack = k % PACK;
        const unsigned place = own_team() + vertex % 2 + vertex / 2 * TILE_I;
        const value found =
            vertex > 0 ? wind[place * VERTEX_STEP + part * PART_STEP + in_pack] : (part ? pv : pu)[in_pack];
        /* As in weigh_cell, the corners of the first are the vertices 0, 2, 1, and of the second 1, 2, 3. */
        if (vertex < 3)
            sum[0][in_pack] += both[0].weight[(3 - vertex) % 3][part] * found;
        if (vertex > 0)
            sum[1][in_pack] += both[1].weight[vertex - 1][part] * found;
    }
    XB_UNROLL
    for (unsigned n = 0; n < 2; n++)
        if (both[n].target != MISSING)
            store_pack(s->out, field_offset(s, CELLS, 0, both[n].target, level), sum[n], false, STREAM_OUT);
}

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
    /* Cells go to the last work items first, which were idle above. */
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
        const bool owns_cells = STRUCTURED && own_team() % TILE_I < TILE_I - 1 && own_team() / TILE_I < TILE_J - 1;
        const unsigned own_cell = owns_cells ? 2 * (own_team() - own_team() / TILE_I) : 0;
        cell_terms both[2] = {{{{0}}}};
        XB_UNROLL
        for (unsigned b = 0; b < BATCH; b++) {
            const unsigned level = first + b * LEVEL_STEP;
            xb_barrier();
            XB_UNROLL
            for (unsigned k = 0; k < 2 * PACK; k++)
                wind[k / PACK * PART_STEP + xb_item() * PACK + k % PACK] = total.sum[k / PACK][b][k % PACK];
            xb_barrier();
            if (owns_cells && b == 0)
                both[0] = cells[own_cell], both[1] = cells[own_cell + 1];
            if (owns_cells && IN_COLUMN(level))
                write_own_cells(&s, both, total.sum[0][b], total.sum[1][b], own_levels, level);
            XB_UNROLL
            for (unsigned n = own_team(); n < (STRUCTURED ? 0 : PATCH_CELLS); n += TEAMS)
                if (cells[n].target != MISSING && IN_COLUMN(level))
                    write_cell(&s, &cells[n], own_levels, VERTEX_STEP, PART_STEP, level);
        }
    }
}
