#include "workloads/icon/cuts.h"

#include "comm/ranks.h"
#include "workloads/icon/curve.h"
#include "workloads/icon/sort.h"
#include "workloads/icon/torus.h"

#include <stdlib.h>

static xb_status allocate_part(xb_icon_grid *grid, xb_error *error) {
    xb_icon_part *part = grid->part = calloc(1, sizeof *part);
    for (unsigned kind = 0; part && kind < KINDS; kind++) {
        part->number[kind] = malloc(grid->count[kind] * sizeof(uint64_t));
        part->owner[kind] = malloc(grid->count[kind] * sizeof(uint32_t));
        part->role[kind] = calloc(grid->count[kind], 1);
        if (!part->number[kind] || !part->owner[kind] || !part->role[kind])
            return XB_OUT_OF_MEMORY(error);
    }
    return part ? XB_OK : XB_OUT_OF_MEMORY(error);
}

static void mark_inputs(const xb_icon_grid *grid, unsigned stage, uint8_t needed, uint8_t *const role[KINDS]) {
    for (uint32_t element = 0; element < grid->count[stage]; element++) {
        if (!(role[stage][element] & XB_COMPUTED))
            continue;
        role[stage][element] |= stage == EDGES ? XB_READ : 0;
        for (unsigned slot = 0; slot < SLOTS_OF(stage); slot++)
            if (xb_icon_row(grid, stage, element)[slot] != MISSING)
                role[NEIGHBOURS_OF(stage)][xb_icon_row(grid, stage, element)[slot]] |= needed;
    }
}

static void mark_waiting(const xb_icon_grid *grid, unsigned stage, bool is_first, uint8_t *const role[KINDS]) {
    for (uint32_t element = 0; element < grid->count[stage]; element++) {
        if (!(role[stage][element] & XB_COMPUTED))
            continue;
        bool waits = stage == EDGES && !(role[stage][element] & XB_OWNED);
        for (unsigned slot = 0; slot < SLOTS_OF(stage); slot++) {
            const uint32_t other = xb_icon_row(grid, stage, element)[slot];
            if (other != MISSING)
                waits |= is_first ? !(role[NEIGHBOURS_OF(stage)][other] & XB_OWNED)
                                  : (role[NEIGHBOURS_OF(stage)][other] & XB_WAITS) != 0;
        }
        role[stage][element] |= waits ? XB_WAITS : 0;
    }
}

/* Derives all other roles from what is owned and what the last stage computes. */
static void trace_roles(const xb_icon_grid *grid, xb_stages stages, uint8_t *const role[KINDS]) {
    for (unsigned stage = stages.last + 1; stage-- > stages.first;)
        mark_inputs(grid, stage, stage == stages.first ? XB_READ : XB_COMPUTED, role);
    for (unsigned stage = stages.first; stage <= stages.last; stage++)
        mark_waiting(grid, stage, stage == stages.first, role);
}

static int64_t floor_of(int64_t a, int64_t b) {
    return a / b - (a % b < 0);
}

/* The padding's own tables wrap wrongly at the rim, where nothing is computed. */
xb_status xb_cut_block(xb_icon_grid *grid, const xb_icon_case *c, xb_error *error) {
    const xb_icon_case whole = xb_whole_case(c);
    const xb_box box = xb_box_of(&whole, c->stages.last);
    const int64_t x = c->grid.x, y = c->grid.y, all_x = whole.grid.x, all_y = whole.grid.y;
    XB_TRY(xb_generate_torus(grid, c->grid.x + 2 * XB_BLOCK_PADDING, c->grid.y + 2 * XB_BLOCK_PADDING, error));
    XB_TRY(allocate_part(grid, error));
    xb_icon_part *part = grid->part;
    for (uint32_t vertex = 0; vertex < grid->count[VERTICES]; vertex++) {
        const int64_t di = (int64_t)(vertex % grid->torus.x) - XB_BLOCK_PADDING,
                      dj = (int64_t)(vertex / grid->torus.x) - XB_BLOCK_PADDING;
        int64_t i = di + x * c->place.before[0], j = dj + y * c->place.before[1];
        j += floor_of(i, all_x) * (all_x / 2);
        i -= floor_of(i, all_x) * all_x;
        j -= floor_of(j, all_y) * all_y;
        const bool is_owned = di >= 0 && di < x && dj >= 0 && dj < y;
        const bool is_computed = is_owned && xb_box_holds(box, (uint32_t)i, (uint32_t)j);
        for (unsigned kind = 0; kind < KINDS; kind++)
            for (uint32_t owned = 0, element = OWNED_OF(kind) * vertex; owned < OWNED_OF(kind); owned++, element++) {
                part->number[kind][element] = OWNED_OF(kind) * (uint64_t)(i + all_x * j) + owned;
                part->owner[kind][element] = (uint32_t)(i / x + j / y * (all_x / x));
                part->role[kind][element] =
                    (is_owned ? XB_OWNED : 0) | (is_computed && kind == c->stages.last ? XB_COMPUTED : 0);
            }
    }
    trace_roles(grid, c->stages, part->role);
    return XB_OK;
}

/* Each element of the whole grid: its place on the curve, and its number and roles on this rank. */
typedef struct {
    uint32_t *on_curve[KINDS], *own_number[KINDS];
    uint8_t *role[KINDS];
} whole_grid_map;

/* A file with no coordinates is cut in its own order. */
static xb_status follow_curve(whole_grid_map *s, const xb_icon_grid *whole, unsigned kind, bool is_last,
                              xb_error *error) {
    const uint32_t count = whole->count[kind];
    uint64_t *keys = malloc(count * sizeof *keys);
    s->on_curve[kind] = malloc(count * sizeof(uint32_t));
    s->own_number[kind] = malloc(count * sizeof(uint32_t));
    s->role[kind] = calloc(count, 1);
    const bool has_room = keys && s->on_curve[kind] && s->own_number[kind] && s->role[kind];
    if (has_room) {
#pragma omp parallel for
        for (uint32_t element = 0; element < count; element++)
            keys[element] = whole->direction || whole->torus.x ? xb_distance_on_curve(whole, kind, element) : element;
        xb_sort_by_key(keys, count, s->own_number[kind], s->on_curve[kind]);
        const xb_share own = xb_own_share(count);
        for (uint64_t at = own.first; at < own.end; at++)
            s->role[kind][s->own_number[kind][at]] = is_last ? XB_OWNED | XB_COMPUTED : XB_OWNED;
    }
    free(keys);
    return has_room ? XB_OK : XB_OUT_OF_MEMORY(error);
}

static void copy_element(xb_icon_grid *grid, const xb_icon_grid *whole, const whole_grid_map *s, unsigned kind,
                         uint32_t element) {
    const uint32_t own = s->own_number[kind][element];
    grid->part->number[kind][own] = element;
    grid->part->owner[kind][own] = xb_owner_of(whole->count[kind], s->on_curve[kind][element]);
    grid->part->role[kind][own] = s->role[kind][element];
    grid->part->on_curve[kind][own] = s->on_curve[kind][element];
    for (unsigned slot = 0; slot < SLOTS_OF(kind); slot++) {
        const uint32_t other = xb_icon_row(whole, kind, element)[slot];
        xb_icon_row(grid, kind, own)[slot] = other == MISSING ? MISSING : s->own_number[NEIGHBOURS_OF(kind)][other];
    }
}

static xb_status extract(xb_icon_grid *grid, const xb_icon_grid *whole, xb_stages stages, whole_grid_map *s,
                         xb_error *error) {
    for (unsigned kind = 0; kind < KINDS; kind++)
        XB_TRY(follow_curve(s, whole, kind, kind == stages.last, error));
    trace_roles(whole, stages, s->role);
    for (unsigned kind = 0; kind < KINDS; kind++)
        for (uint32_t element = 0; element < whole->count[kind]; element++)
            s->own_number[kind][element] = s->role[kind][element] ? grid->count[kind]++ : MISSING;
    XB_TRY(xb_icon_allocate_tables(grid, NULL, error));
    XB_TRY(allocate_part(grid, error));
    for (unsigned kind = 0; kind < KINDS; kind++) {
        grid->part->on_curve[kind] = calloc(grid->count[kind] + 1, sizeof(uint32_t));
        if (!grid->part->on_curve[kind])
            return XB_OUT_OF_MEMORY(error);
        for (uint32_t element = 0; element < whole->count[kind]; element++)
            if (s->role[kind][element])
                copy_element(grid, whole, s, kind, element);
    }
    return XB_OK;
}

xb_status xb_cut_along_curve(xb_icon_grid *grid, const xb_value *value, xb_stages stages, xb_error *error) {
    xb_icon_grid whole = {0};
    whole_grid_map s = {0};
    xb_status status = xb_load_grid(&whole, value, error);
    if (status == XB_OK)
        status = extract(grid, &whole, stages, &s, error);
    xb_icon_grid_free(&whole);
    for (unsigned kind = 0; kind < KINDS; kind++)
        free(s.on_curve[kind]), free(s.own_number[kind]), free(s.role[kind]);
    return status;
}
