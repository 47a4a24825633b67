#include "workloads/icon/grid.h"

#include <stdlib.h>

static uint32_t *new_table(uint64_t rows, uint64_t slots) {
    return malloc(rows * slots * sizeof(uint32_t));
}

xb_status xb_icon_allocate_tables(xb_icon_grid *grid, xb_edge_tables *edges, xb_error *error) {
    for (unsigned kind = 0; kind < KINDS; kind++) {
        grid->table[kind] = new_table(grid->count[kind], SLOTS_OF(kind));
        if (!grid->table[kind])
            return XB_OUT_OF_MEMORY(error);
    }
    if (!edges)
        return XB_OK;
    edges->e2v = new_table(grid->count[EDGES], 2);
    edges->e2c = new_table(grid->count[EDGES], 2);
    return edges->e2v && edges->e2c ? XB_OK : XB_OUT_OF_MEMORY(error);
}

static uint32_t facing_corner(const xb_icon_grid *grid, const uint32_t *ends, uint32_t cell) {
    for (unsigned slot = 0; cell != MISSING && slot < SLOTS_OF(CELLS); slot++) {
        const uint32_t corner = xb_icon_row(grid, CELLS, cell)[slot];
        if (corner != ends[0] && corner != ends[1])
            return corner;
    }
    return MISSING;
}

void xb_icon_find_diamonds(xb_icon_grid *grid, const xb_edge_tables *edges) {
#pragma omp parallel for
    for (uint64_t edge = 0; edge < grid->count[EDGES]; edge++)
        for (unsigned side = 0; side < 2; side++) {
            uint32_t *diamond = xb_icon_row(grid, EDGES, edge);
            diamond[side] = edges->e2v[2 * edge + side];
            diamond[2 + side] = facing_corner(grid, edges->e2v + 2 * edge, edges->e2c[2 * edge + side]);
        }
}

void xb_icon_grid_free(xb_icon_grid *grid) {
    for (unsigned kind = 0; kind < KINDS; kind++) {
        free(grid->table[kind]);
        free(grid->torus_number[kind]);
        free(grid->own_slot[kind]);
    }
    for (unsigned kind = 0; grid->part && kind < KINDS; kind++) {
        free(grid->part->number[kind]);
        free(grid->part->owner[kind]);
        free(grid->part->on_curve[kind]);
        free(grid->part->role[kind]);
        xb_halo_list_free(&grid->part->sent[kind]);
        xb_halo_list_free(&grid->part->received[kind]);
    }
    free(grid->part);
    free(grid->direction);
    *grid = (xb_icon_grid){0};
}
