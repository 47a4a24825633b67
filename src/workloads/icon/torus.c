#include "workloads/icon/torus.h"

#include <stdlib.h>
#include <string.h>

/* The element number `owned` of the vertex at an offset. */
typedef struct {
    int di, dj;
    unsigned owned;
} step;

/* The steps to neighbours, by kind, element among those that a vertex owns, and slot. */
typedef struct {
    step at[KINDS][3][6];
} pattern;

static const pattern icon_pattern = {{
    [EDGES] = {{{0, 0, 0}, {0, 1, 0}, {-1, 1, 0}, {1, 0, 0}},
               {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, -1, 0}},
               {{0, 0, 0}, {1, -1, 0}, {1, 0, 0}, {0, -1, 0}}},
    [VERTICES] = {{{-1, 0, 1}, {0, 0, 1}, {0, -1, 0}, {0, 0, 0}, {0, 0, 2}, {-1, 1, 2}}},
    [CELLS] = {{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}}, {{1, 0, 0}, {0, 1, 0}, {1, 1, 0}}},
}};

static const pattern simple_pattern = {{
    [EDGES] = {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, -1, 0}},
               {{0, 0, 0}, {1, 1, 0}, {1, 0, 0}, {0, 1, 0}},
               {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {1, 1, 0}}},
    [VERTICES] = {{{0, 0, 0}, {0, 0, 1}, {0, 0, 2}, {-1, 0, 0}, {-1, -1, 1}, {0, -1, 2}}},
    [CELLS] = {{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}}, {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}}},
}};

static uint32_t vertex_at(xb_torus torus, uint32_t from, int di, int dj) {
    const int64_t x = torus.x, y = torus.y, i = from % x + di, turns = i < 0 ? -1 : i / x;
    const int64_t j = from / x + dj + turns * torus.twist;
    return (uint32_t)(i - turns * x + x * ((j % y + y) % y));
}

static uint32_t neighbour(xb_torus torus, const pattern *steps, unsigned kind, uint32_t element, unsigned slot) {
    const step to = steps->at[kind][element % OWNED_OF(kind)][slot];
    return OWNED_OF(NEIGHBOURS_OF(kind)) * vertex_at(torus, element / OWNED_OF(kind), to.di, to.dj) + to.owned;
}

static xb_status generate(xb_icon_grid *grid, xb_torus torus, const pattern *steps, xb_error *error) {
    for (unsigned kind = 0; kind < KINDS; kind++)
        grid->count[kind] = OWNED_OF(kind) * torus.x * torus.y;
    XB_TRY(xb_icon_allocate_tables(grid, NULL, error));
    for (unsigned kind = 0; kind < KINDS; kind++)
#pragma omp parallel for
        for (uint32_t element = 0; element < grid->count[kind]; element++)
            for (unsigned slot = 0; slot < SLOTS_OF(kind); slot++)
                xb_icon_row(grid, kind, element)[slot] = neighbour(torus, steps, kind, element, slot);
    return XB_OK;
}

static xb_torus twisted(uint32_t x, uint32_t y) {
    return (xb_torus){x, y, x / 2 % y};
}

xb_status xb_generate_torus(xb_icon_grid *grid, uint32_t x, uint32_t y, xb_error *error) {
    grid->torus = twisted(x, y);
    return generate(grid, grid->torus, &icon_pattern, error);
}

/* Whether the element's row is that of the torus's element `candidate`, in some order of the slots. */
static bool match_row(xb_icon_grid *grid, xb_torus torus, unsigned kind, uint32_t element, uint32_t candidate) {
    const uint32_t *row = xb_icon_row(grid, kind, element), *numbers = grid->torus_number[NEIGHBOURS_OF(kind)];
    unsigned matched = 0;
    for (unsigned slot = 0; slot < SLOTS_OF(kind); slot++) {
        const uint32_t wanted = neighbour(torus, &icon_pattern, kind, candidate, slot);
        unsigned own = 0;
        while (own < SLOTS_OF(kind) && (matched >> own & 1 || row[own] == MISSING || numbers[row[own]] != wanted ||
                                        (kind == EDGES && own / 2 != slot / 2)))
            own++;
        if (own == SLOTS_OF(kind))
            return false;
        matched |= 1U << own;
        grid->own_slot[kind][(uint64_t)element * SLOTS_OF(kind) + slot] = (uint8_t)own;
    }
    grid->torus_number[kind][element] = candidate;
    return true;
}

/* An edge belongs to one of its ends, and a cell to one of its corners or the vertex before that. */
static bool match_element(xb_icon_grid *grid, xb_torus torus, unsigned kind, uint32_t element, bool *taken) {
    if (kind == VERTICES)
        return match_row(grid, torus, kind, element, grid->torus_number[VERTICES][element]);
    for (unsigned slot = 0; slot < (kind == EDGES ? 2 : 3); slot++)
        for (unsigned owned = 0; owned < OWNED_OF(kind); owned++) {
            const uint32_t corner = grid->torus_number[VERTICES][xb_icon_row(grid, kind, element)[slot]];
            const uint32_t owner = kind == CELLS && owned == 1 ? vertex_at(torus, corner, -1, 0) : corner;
            const uint32_t candidate = OWNED_OF(kind) * owner + owned;
            if (!taken[candidate] && match_row(grid, torus, kind, element, candidate))
                return taken[candidate] = true;
        }
    return false;
}

static xb_status allocate_match(xb_icon_grid *grid, xb_error *error) {
    for (unsigned kind = 0; kind < KINDS; kind++) {
        grid->torus_number[kind] = malloc(grid->count[kind] * sizeof(uint32_t));
        grid->own_slot[kind] = malloc((size_t)grid->count[kind] * SLOTS_OF(kind));
        if (!grid->torus_number[kind] || !grid->own_slot[kind])
            return XB_OUT_OF_MEMORY(error);
    }
    return XB_OK;
}

/* Sets the grid's torus if all elements fit it. The caller has numbered the vertices on the torus. */
static xb_status match(xb_icon_grid *grid, xb_torus torus, xb_error *error) {
    bool *taken = malloc(grid->count[EDGES]), fits = true;
    if (!taken)
        return XB_OUT_OF_MEMORY(error);
    for (unsigned kind = 0; fits && kind < KINDS; kind++) {
        memset(taken, 0, grid->count[EDGES]);
        for (uint32_t element = 0; fits && element < grid->count[kind]; element++)
            fits = match_element(grid, torus, kind, element, taken);
    }
    free(taken);
    if (fits)
        grid->torus = torus;
    return XB_OK;
}

/* Mirrored in j, the simple grid has ICON's diagonal. */
xb_status xb_generate_simple_grid(xb_icon_grid *grid, xb_error *error) {
    const xb_torus plain = {3, 3, 0};
    XB_TRY(generate(grid, plain, &simple_pattern, error));
    XB_TRY(allocate_match(grid, error));
    for (uint32_t vertex = 0; vertex < grid->count[VERTICES]; vertex++)
        grid->torus_number[VERTICES][vertex] = vertex % 3 + 3 * ((3 - vertex / 3) % 3);
    return match(grid, plain, error);
}

/* The vertex (0, 1), whose number is x, is among the neighbours of vertex 0. */
xb_status xb_recognise_torus(xb_icon_grid *grid, xb_error *error) {
    const uint32_t vertices = grid->count[VERTICES];
    if (grid->count[EDGES] != 3 * (uint64_t)vertices || grid->count[CELLS] != 2 * (uint64_t)vertices)
        return XB_OK;
    XB_TRY(allocate_match(grid, error));
    for (uint32_t vertex = 0; vertex < vertices; vertex++)
        grid->torus_number[VERTICES][vertex] = vertex;
    for (unsigned slot = 0; slot < SLOTS_OF(VERTICES) && !grid->torus.x; slot++) {
        const uint32_t edge = xb_icon_row(grid, VERTICES, 0)[slot];
        const uint32_t x = edge == MISSING ? 0 : xb_icon_row(grid, EDGES, edge)[0] + xb_icon_row(grid, EDGES, edge)[1];
        if (x > 0 && x % 2 == 0 && vertices % x == 0)
            XB_TRY(match(grid, twisted(x, vertices / x), error));
    }
    return XB_OK;
}
