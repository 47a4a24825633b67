#include "workloads/icon/part.h"

#include "base/integer.h"
#include "workloads/icon/cuts.h"
#include "workloads/icon/sort.h"

#include <stdlib.h>

static void count_computed(const xb_icon_grid *grid, unsigned kind) {
    xb_icon_part *part = grid->part;
    uint64_t low[2] = {UINT32_MAX, UINT32_MAX}, high[2] = {0, 0};
    for (uint32_t element = 0; element < grid->count[kind]; element++) {
        if (!(part->role[kind][element] & XB_COMPUTED))
            continue;
        part->computed[kind]++;
        part->inner[kind] += !(part->role[kind][element] & XB_WAITS);
        const uint32_t owner = element / OWNED_OF(kind), width = (uint32_t)xb_max(grid->torus.x, 1);
        const uint32_t at[2] = {owner % width, owner / width};
        for (int axis = 0; axis < 2; axis++)
            low[axis] = xb_min(low[axis], at[axis]), high[axis] = xb_max(high[axis], at[axis] + 1);
    }
    if (part->computed[kind] > 0)
        part->box[kind] =
            (xb_box){(uint32_t)low[0], (uint32_t)low[1], (uint32_t)(high[0] - low[0]), (uint32_t)(high[1] - low[1])};
}

/* Owned elements ascend in both numberings. */
static uint32_t find_owned(const uint64_t *number, const uint32_t *owned, uint32_t count, uint64_t wanted) {
    uint32_t low = 0;
    while (count - low > 1) {
        const uint32_t middle = low + (count - low) / 2;
        *(number[owned[middle]] <= wanted ? &low : &count) = middle;
    }
    return owned[low];
}

/* The scratch arrays have an entry for each element. */
static xb_status pair_ghosts_in(const xb_icon_grid *grid, unsigned kind, uint64_t *keys, uint32_t *order,
                                uint32_t *owned, xb_error *error) {
    xb_icon_part *part = grid->part;
    const uint8_t *role = part->role[kind];
    for (uint32_t element = 0; element < grid->count[kind]; element++)
        keys[element] = part->owner[kind][element];
    xb_sort_by_key(keys, grid->count[kind], order, owned);
    xb_halo_list wanted = {0};
    uint32_t owned_count = 0;
    for (uint32_t at = 0; at < grid->count[kind]; at++) {
        const uint32_t element = order[at];
        if (role[element] & XB_OWNED)
            owned[owned_count++] = element;
        if ((role[element] & (XB_READ | XB_OWNED)) != XB_READ)
            continue;
        xb_halo_add(&wanted, part->owner[kind][element], part->number[kind][element]);
        xb_halo_add(&part->received[kind], part->owner[kind][element], element);
    }
    xb_halo_list *sent = &part->sent[kind];
    const xb_status status = xb_exchange_wanted_offsets(&wanted, sent, error);
    xb_halo_list_free(&wanted);
    XB_TRY(status);
    for (size_t i = 0; i < sent->count; i++)
        sent->offsets[i] = find_owned(part->number[kind], owned, owned_count, sent->offsets[i]);
    return part->received[kind].failed ? XB_OUT_OF_MEMORY(error) : XB_OK;
}

static xb_status pair_ghosts(const xb_icon_grid *grid, unsigned kind, xb_error *error) {
    uint64_t *keys = malloc(grid->count[kind] * sizeof *keys);
    uint32_t *lists = calloc(2 * (size_t)grid->count[kind], sizeof *lists);
    const xb_status status = keys && lists ? pair_ghosts_in(grid, kind, keys, lists, lists + grid->count[kind], error)
                                           : XB_OUT_OF_MEMORY(error);
    free(keys);
    free(lists);
    return status;
}

xb_status xb_load_own_grid(xb_icon_grid *grid, const xb_icon_case *c, const xb_value *value, xb_error *error) {
    if (c->ranks == 1)
        return xb_load_grid(grid, value, error);
    XB_TRY(c->grid.x ? xb_cut_block(grid, c, error) : xb_cut_along_curve(grid, value, c->stages, error));
    for (unsigned kind = 0; kind < KINDS; kind++)
        count_computed(grid, kind);
    XB_TRY(pair_ghosts(grid, EDGES, error));
    return pair_ghosts(grid, VERTICES, error);
}
