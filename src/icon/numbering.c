#include "icon/numbering.h"

#include "base/integer.h"
#include "base/random.h"
#include "icon/curve.h"
#include "icon/inputs.h"

#include <stdlib.h>

enum { DIGIT_BITS = 11, DIGITS = 4, KEY_BITS = DIGIT_BITS * DIGITS };

static uint32_t number_on_torus(const xb_icon_grid *grid, unsigned kind, uint32_t element) {
    return grid->torus_number[kind] ? grid->torus_number[kind][element] : element;
}

bool xb_is_computed(const xb_icon_grid *grid, const xb_icon_case *c, unsigned kind, uint32_t element) {
    if (!c->halo)
        return true;
    const xb_box box = xb_box_of(c, kind);
    const uint32_t owner = number_on_torus(grid, kind, element) / OWNED_OF(kind);
    const uint32_t i = owner % grid->torus.x, j = owner / grid->torus.x;
    return i >= box.margin && i < box.margin + box.x && j >= box.margin && j < box.margin + box.y;
}

/* An edge or a cell goes with whichever of its vertices the curve meets first. */
static uint64_t curve_key(const xb_icon_grid *grid, unsigned kind, uint32_t element) {
    if (kind == VERTICES)
        return xb_distance_on_curve(grid, element);
    uint64_t key = UINT64_MAX;
    for (unsigned slot = 0; slot < (kind == EDGES ? 2 : 3); slot++)
        key = xb_min(key, xb_distance_on_curve(grid, xb_icon_row(grid, kind, element)[slot]));
    return key;
}

/* Below 2^(KEY_BITS - 1). */
static uint64_t key_of(const xb_icon_grid *grid, xb_ordering ordering, unsigned kind, uint32_t element, uint64_t seed) {
    if (ordering == XB_NATIVE_ORDER)
        return element;
    if (ordering == XB_CURVE_ORDER)
        return curve_key(grid, kind, element);
    if (ordering == XB_SHUFFLED)
        return xb_random_bits(xb_random_key(seed, XB_INPUT_END + kind), element) >> (65 - KEY_BITS);
    const uint64_t number = number_on_torus(grid, kind, element);
    return ordering == XB_PER_ORIENTATION && kind == EDGES ? (number % 3) << 32 | number : number;
}

/* A stable radix sort, which after its even number of passes leaves the result in `elements`. */
static void sort_by_key(uint32_t *elements, uint32_t *spare, const uint64_t *keys, uint32_t count) {
    for (unsigned shift = 0; shift < KEY_BITS; shift += DIGIT_BITS) {
        uint32_t starts[(1 << DIGIT_BITS) + 1] = {0};
        const uint64_t mask = (1U << DIGIT_BITS) - 1;
        for (uint32_t i = 0; i < count; i++)
            starts[(keys[i] >> shift & mask) + 1]++;
        for (uint64_t digit = 0; digit < mask; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[keys[elements[i]] >> shift & mask]++] = elements[i];
        uint32_t *sorted = spare;
        spare = elements;
        elements = sorted;
    }
}

/* Also fills `position`, the inverse of the order. */
static xb_status order_kind(xb_numbering *numbering, const xb_icon_case *c, unsigned kind, uint64_t seed,
                            uint32_t *position, xb_error *error) {
    const xb_icon_grid *grid = numbering->grid;
    const uint32_t count = grid->count[kind];
    uint32_t *elements = numbering->element[kind] = malloc(count * sizeof *elements);
    uint64_t *keys = malloc(count * sizeof *keys);
    if (!elements || !keys || !position) {
        free(keys);
        return XB_OUT_OF_MEMORY(error);
    }
#pragma omp parallel for
    for (uint32_t element = 0; element < count; element++) {
        const uint64_t goes_last =
            !c->structured && xb_has_stage(c->stages, kind) && !xb_is_computed(grid, c, kind, element);
        keys[element] = goes_last << (KEY_BITS - 1) | key_of(grid, c->ordering, kind, element, seed);
        elements[element] = element;
    }
    sort_by_key(elements, position, keys, count);
    free(keys);
#pragma omp parallel for
    for (uint32_t at = 0; at < count; at++)
        position[elements[at]] = at;
    return XB_OK;
}

/* A missing entry reads what the row's last real one does, so that it costs nothing. */
static void renumber_row(const xb_icon_grid *grid, unsigned kind, uint32_t element, const uint32_t *position,
                         uint32_t *renumbered) {
    const uint32_t *row = xb_icon_row(grid, kind, element);
    const bool adds_nothing = kind == EDGES && !xb_has_both_cells(grid, element);
    uint32_t stand_in = 0;
    for (unsigned slot = 0; slot < SLOTS_OF(kind); slot++)
        stand_in = row[slot] == MISSING ? stand_in : position[row[slot]];
    for (unsigned slot = 0; slot < SLOTS_OF(kind); slot++)
        renumbered[slot] = adds_nothing || row[slot] == MISSING ? MISSING | stand_in : position[row[slot]];
}

static xb_status renumber_table(xb_numbering *numbering, unsigned kind, const uint32_t *position, xb_error *error) {
    const uint64_t rows = numbering->grid->count[kind];
    uint32_t *table = numbering->table[kind] = malloc(rows * SLOTS_OF(kind) * sizeof *table);
    if (!table)
        return XB_OUT_OF_MEMORY(error);
#pragma omp parallel for
    for (uint64_t at = 0; at < rows; at++)
        renumber_row(numbering->grid, kind, numbering->element[kind][at], position, table + at * SLOTS_OF(kind));
    return XB_OK;
}

xb_status xb_number_elements(xb_numbering *numbering, const xb_icon_grid *grid, const xb_icon_case *c, uint64_t seed,
                             xb_error *error) {
    numbering->grid = grid;
    uint32_t *position[KINDS] = {0};
    xb_status status = XB_OK;
    for (unsigned kind = 0; kind < KINDS && status == XB_OK; kind++) {
        position[kind] = malloc(grid->count[kind] * sizeof(uint32_t));
        status = order_kind(numbering, c, kind, seed, position[kind], error);
    }
    for (unsigned kind = 0; kind < KINDS && status == XB_OK; kind++)
        if (!c->structured && xb_has_stage(c->stages, kind))
            status = renumber_table(numbering, kind, position[NEIGHBOURS_OF(kind)], error);
    for (unsigned kind = 0; kind < KINDS; kind++)
        free(position[kind]);
    return status;
}

void xb_numbering_free(xb_numbering *numbering) {
    for (unsigned kind = 0; kind < KINDS; kind++)
        free(numbering->element[kind]), free(numbering->table[kind]);
    *numbering = (xb_numbering){0};
}
