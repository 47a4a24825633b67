#include "icon/recipes.h"

#include "base/integer.h"
#include "icon/torus.h"
#include "icon/variant.h"

#include <stdlib.h>
#include <string.h>

/* How far a cell looks for another with which it shares a side. Farther apart, their columns share no cache. */
enum { PAIRING_REACH = 32 };

/* A vertex, or two cells of which the second may be MISSING. */
typedef struct {
    uint32_t first, second;
} unit;

typedef struct {
    uint32_t ring[XB_LARGEST_RING], star[XB_LARGEST_STAR], diamonds[XB_LARGEST_STAR], spokes[6];
    uint32_t ring_size, star_size;
} recipe;

/* The entry's first place from `place` onward, where it is added if need be. */
static uint32_t place_in(uint32_t *list, uint32_t *size, uint32_t entry, uint32_t place) {
    while (place < *size && list[place] != entry)
        place++;
    list[place] = entry;
    *size += place == *size;
    return place;
}

/* On the smallest tori a diamond holds a vertex twice. It then takes two places. */
static uint32_t add_diamond(recipe *r, const uint32_t *vertices) {
    uint32_t places = 0;
    for (unsigned slot = 0; slot < SLOTS_OF(EDGES); slot++) {
        uint32_t from = 0;
        for (unsigned earlier = 0; earlier < slot; earlier++)
            from = vertices[earlier] == vertices[slot] ? (places >> 8 * earlier & 0xFF) + 1 : from;
        places |= place_in(r->ring, &r->ring_size, vertices[slot], from) << 8 * slot;
    }
    return places;
}

/* An edge that lacks a cell adds nothing, and so is left out. */
static uint32_t add_vertex(recipe *r, uint32_t *const table[KINDS], uint32_t vertex) {
    uint32_t spokes = 0;
    place_in(r->ring, &r->ring_size, vertex, 0);
    for (unsigned slot = 0; slot < SLOTS_OF(VERTICES); slot++) {
        const uint32_t edge = table[VERTICES][(size_t)vertex * SLOTS_OF(VERTICES) + slot];
        const uint32_t *diamond = table[EDGES] + (size_t)(edge & ~MISSING) * SLOTS_OF(EDGES);
        const uint32_t next = r->star_size;
        const uint32_t place = (edge | diamond[0]) & MISSING ? NO_SPOKE : place_in(r->star, &r->star_size, edge, 0);
        spokes |= place << SPOKE_BITS * slot;
        if (place == next)
            r->diamonds[place] = add_diamond(r, diamond);
    }
    return spokes;
}

static recipe recipe_of(uint32_t *const table[KINDS], unsigned last, unit of) {
    recipe r = {0};
    if (last == VERTICES)
        r.spokes[0] = add_vertex(&r, table, of.first);
    for (unsigned corner = 0; last == CELLS && corner < 6; corner++) {
        const size_t cell = corner < 3 || of.second == MISSING ? of.first : of.second;
        r.spokes[corner] = add_vertex(&r, table, table[CELLS][cell * SLOTS_OF(CELLS) + corner % 3]);
    }
    return r;
}

static void pack_recipe(const recipe *r, const xb_recipes *all, unsigned last, unit of, uint32_t *words) {
    for (uint32_t place = 0; place < all->ring; place++)
        *words++ = r->ring[place < r->ring_size ? place : 0];
    for (uint32_t place = 0; place < all->star; place++)
        *words++ = r->star[place < r->star_size ? place : 0];
    for (uint32_t place = 0; place < all->star; place++)
        *words++ = r->diamonds[place];
    memcpy(words, r->spokes, (last == CELLS ? 6 : 1) * sizeof *words);
    if (last == CELLS) {
        words[6] = of.first;
        words[7] = of.second == MISSING ? MISSING | of.first : of.second;
    }
}

static xb_status write_units(xb_recipes *recipes, uint32_t *const table[KINDS], unsigned last, const unit *units,
                             xb_error *error) {
    uint32_t ring = 1, star = 1;
#pragma omp parallel for reduction(max : ring, star)
    for (uint32_t n = 0; n < recipes->units; n++) {
        const recipe r = recipe_of(table, last, units[n]);
        ring = (uint32_t)xb_max(ring, r.ring_size);
        star = (uint32_t)xb_max(star, r.star_size);
    }
    recipes->ring = ring;
    recipes->star = star;
    const size_t words = RECIPE_WORDS(last, ring, star);
    recipes->words = malloc(xb_max(recipes->units, 1) * words * sizeof *recipes->words);
    if (!recipes->words)
        return XB_OUT_OF_MEMORY(error);
#pragma omp parallel for
    for (uint32_t n = 0; n < recipes->units; n++) {
        const recipe r = recipe_of(table, last, units[n]);
        pack_recipe(&r, recipes, last, units[n], recipes->words + n * words);
    }
    return XB_OK;
}

static bool share_a_side(const uint32_t *c2v, size_t one, size_t other) {
    unsigned shared = 0;
    for (unsigned pair = 0; pair < 9; pair++)
        shared += c2v[3 * one + pair / 3] == c2v[3 * other + pair % 3];
    return shared >= 2;
}

/* Returns the number of units. Bit n of `taken` is set if the cell n places ahead has been paired. */
static uint32_t pair_cells(const uint32_t *c2v, uint32_t cells, unit *units) {
    uint32_t count = 0;
    uint64_t taken = 0;
    for (uint32_t cell = 0; cell < cells; cell++, taken >>= 1) {
        if (taken & 1)
            continue;
        unit found = {cell, MISSING};
        for (uint32_t n = 1; n <= PAIRING_REACH && cell + n < cells && found.second == MISSING; n++)
            if (!(taken >> n & 1) && share_a_side(c2v, cell, cell + n)) {
                found.second = cell + n;
                taken |= UINT64_C(1) << n;
            }
        units[count++] = found;
    }
    return count;
}

static xb_status write_model(xb_recipes *recipes, unsigned last, xb_error *error) {
    const uint32_t first = OWNED_OF(last) * (MODEL_CENTRE + MODEL_SIZE * MODEL_CENTRE);
    xb_icon_grid model = {0};
    recipes->units = 1;
    xb_status status = xb_generate_torus(&model, MODEL_SIZE, MODEL_SIZE, error);
    if (status == XB_OK)
        status = write_units(recipes, model.table, last, &(unit){first, first + 1}, error);
    xb_icon_grid_free(&model);
    return status;
}

xb_status xb_write_recipes(xb_recipes *recipes, const xb_icon_case *c, const xb_numbering *numbering, xb_error *error) {
    const unsigned last = c->stages.last;
    if (c->structured)
        return write_model(recipes, last, error);
    const uint32_t computed = (uint32_t)xb_elements_of(c, last, last);
    unit *units = calloc(computed, sizeof *units);
    if (!units)
        return XB_OUT_OF_MEMORY(error);
    for (uint32_t vertex = 0; last == VERTICES && vertex < computed; vertex++)
        units[vertex].first = vertex;
    recipes->units = last == VERTICES ? computed : pair_cells(numbering->table[CELLS], computed, units);
    const xb_status status = write_units(recipes, numbering->table, last, units, error);
    free(units);
    return status;
}
