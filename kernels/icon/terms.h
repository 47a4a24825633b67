/* Every stage is linear, and so is a chain of them. Where the coefficients are the same on all levels, a unit's
   outputs are

       out_m = sum over the ring of (on_ring[r][m][0] u_r + on_ring[r][m][1] w_r) + sum over the star of on_star[e][m] z_e

   So a kernel first turns the coefficients into these terms, in every run, and then goes through the levels. Fused
   chain2 loads 20 values a level instead of 54, and chain3 47 for two cells instead of 324. */
#ifndef XB_ICON_TERMS_H
#define XB_ICON_TERMS_H

#include "icon/elements.h"

typedef struct __attribute__((aligned(16))) {
    scalar on_ring[ROOM_FOR_RING][ROOM_FOR_OUTPUTS][2], on_star[ROOM_FOR_STAR][ROOM_FOR_OUTPUTS];
    unsigned source[ROOM_FOR_RING + ROOM_FOR_STAR]; /* the ring's vertices, then the star's edges */
    unsigned target[ROOM_FOR_OUTPUTS];              /* MISSING if there is nothing to write */
} terms;

XB_FUNCTION scalar z_factor(scalar lv, scalar le) {
    return -8 * (lv * lv + le * le);
}

/* A single stage: the terms of one slot of its table. */
XB_FUNCTION void weigh_slot(const scope *s, element unit, unsigned slot, XB_SHARED_POINTER terms *t) {
    if (slot == 0)
        t->target[0] = t->target[OUTPUTS - 1] = unit.missing ? MISSING : unit.index;
    if (unit.missing)
        return;
    const element other = neighbour(s, LAST, unit, slot);
    scalar factor = LAST == CELLS ? (scalar)0.5 : 1;
    if (LAST == EDGES) {
        const scalar lv = length_of(s, LV, unit.index), le = length_of(s, LE, unit.index);
        factor = slot < 2 ? 4 * le * le : 4 * lv * lv;
        if (slot == 0) {
            t->source[RING] = unit.index;
            t->on_star[0][0] = other.missing ? 0 : z_factor(lv, le);
        }
    }
    t->source[slot] = other.index;
    XB_UNROLL
    for (unsigned part = 0; part < 2; part++) {
        const scalar weight = weight_of(s, LAST, part, unit.index, slot) * (other.missing ? 0 : factor);
        if (LAST == VERTICES)
            t->on_star[slot][part % ROOM_FOR_OUTPUTS] = weight;
        else
            t->on_ring[slot][0][part] = weight;
    }
}

XB_FUNCTION const XB_GLOBAL unsigned *recipe_of(const scope *s, element unit) {
    return s->recipes + (STRUCTURED ? 0 : (offset_t)unit.index * RECIPE_WORDS(LAST, RING, STAR));
}

/* Which of the fields of a word holds the place, or `slots`. */
XB_FUNCTION unsigned slot_holding(unsigned word, unsigned bits, unsigned slots, unsigned place) {
    unsigned found = slots;
    XB_UNROLL
    for (unsigned slot = 0; slot < slots; slot++)
        found = (word >> bits * slot & ((1U << bits) - 1)) == place ? slot : found;
    return found;
}

XB_FUNCTION unsigned source_of(const scope *s, element unit, int kind, unsigned entry) {
    if (!STRUCTURED)
        return entry;
    const unsigned owner = entry / OWNED_OF(kind);
    return on_torus(s, kind, unit.i + (int)(owner % MODEL_SIZE) - (int)MODEL_CENTRE,
                    unit.j + (int)(owner / MODEL_SIZE) - (int)MODEL_CENTRE, entry % OWNED_OF(kind))
        .index;
}

/* The weight of the star's edge in `of_pu` pu + `of_pv` pv at a vertex. */
XB_FUNCTION scalar spoke_weight(const scope *s, unsigned vertex, unsigned slot, scalar of_pu, scalar of_pv) {
    const scalar weight = of_pu * weight_of(s, VERTICES, 0, vertex, slot < 6 ? slot : 0) +
                          of_pv * weight_of(s, VERTICES, 1, vertex, slot < 6 ? slot : 0);
    return weight * (slot < 6 ? 1 : 0);
}

/* A chain takes three steps, from its last stage back to its first. The first step finds an edge of the star, and the
   weight of its nabla4 in each output. */
XB_FUNCTION void fold_edge(const scope *s, element unit, unsigned place, XB_SHARED_POINTER terms *t) {
    if (unit.missing) {
        if (place == 0)
            t->target[0] = MISSING;
        return;
    }
    const XB_GLOBAL unsigned *recipe = recipe_of(s, unit), *spokes = recipe + RING + 2 * STAR;
    t->source[RING + place] = source_of(s, unit, EDGES, recipe[RING + place]);
    XB_UNROLL
    for (unsigned m = 0; m < 2; m++) {
        element target = unit;
        scalar weight = 0;
        if (LAST == VERTICES) {
            weight = spoke_weight(s, unit.index, slot_holding(spokes[0], SPOKE_BITS, 6, place), m == 0, m == 1);
        } else {
            target = STRUCTURED ? on_torus(s, CELLS, unit.i, unit.j, m) : from_entry(spokes[6 + m]);
            XB_UNROLL
            for (unsigned corner = 0; corner < 3; corner++) {
                const unsigned slot = slot_holding(spokes[3 * m + corner], SPOKE_BITS, 6, place);
                if (slot < 6 || !SKIP_ZEROS)
                    weight += spoke_weight(s, neighbour(s, CELLS, target, corner).index, slot,
                                           weight_of(s, CELLS, 0, target.index, corner) / 2,
                                           weight_of(s, CELLS, 1, target.index, corner) / 2);
            }
        }
        t->on_star[place][m] = weight;
        if (place == 0)
            t->target[m] = target.missing ? MISSING : target.index;
    }
}

/* The second step finds a vertex of the ring, and sums its weights over the diamonds that hold it. */
XB_FUNCTION void fold_vertex(const scope *s, element unit, unsigned place, XB_SHARED_POINTER terms *t) {
    if (unit.missing)
        return;
    const XB_GLOBAL unsigned *recipe = recipe_of(s, unit), *diamonds = recipe + RING + STAR;
    t->source[place] = source_of(s, unit, VERTICES, recipe[place]);
    scalar sum[2][2] = {{0, 0}, {0, 0}};
    XB_UNROLL_FOLD
    for (unsigned e = 0; e < STAR; e++) {
        const unsigned edge = t->source[RING + e], slot = slot_holding(diamonds[e], 8, 4, place);
        if (slot == 4 && SKIP_ZEROS)
            continue;
        const scalar length = length_of(s, slot < 2 ? LE : LV, edge), factor = (slot < 4 ? 4 : 0) * length * length;
        XB_UNROLL
        for (unsigned k = 0; k < 4; k++)
            sum[k / 2][k % 2] += t->on_star[e][k / 2] * (factor * weight_of(s, EDGES, k % 2, edge, slot % 4));
    }
    XB_UNROLL
    for (unsigned k = 0; k < 4; k++)
        t->on_ring[place][k / 2][k % 2] = sum[k / 2][k % 2];
}

/* The third step turns the weights of an edge's nabla4 into those of its z. */
XB_FUNCTION void fold_z(const scope *s, unsigned place, XB_SHARED_POINTER terms *t) {
    if (t->target[0] == MISSING)
        return;
    const unsigned edge = t->source[RING + place];
    const scalar factor = z_factor(length_of(s, LV, edge), length_of(s, LE, edge));
    t->on_star[place][0] *= factor;
    t->on_star[place][1] *= factor;
}

/* A caller's levels: `packs` of them, LEVEL_STEP apart. Those beyond the column are not stored. */
typedef struct {
    unsigned first, packs, outputs;
    value sum[ROOM_FOR_OUTPUTS][BATCH][PACK];
} sums;

XB_FUNCTION void add_term(const scope *s, sums *to, int kind, unsigned plane, unsigned index, scalar first_weight,
                          scalar last_weight) {
    XB_UNROLL
    for (unsigned b = 0; b < BATCH; b++) {
        if (b >= to->packs)
            continue;
        const unsigned level = to->first + b * LEVEL_STEP;
        value loaded[PACK];
        load_pack(loaded, kind == EDGES ? s->on_edges : s->on_vertices,
                  field_offset(s, kind, plane, index, b == 0 || IN_COLUMN(level) ? level : to->first), NARROW_IN);
        XB_UNROLL
        for (unsigned k = 0; k < ROOM_FOR_OUTPUTS * PACK; k++)
            if (k / PACK < to->outputs)
            to->sum[k / PACK][b][k % PACK] += (k < PACK ? first_weight : last_weight) * loaded[k % PACK];
    }
}

/* `packs` is at most BATCH, and `outputs` is OUTPUTS; both are constants. */
XB_FUNCTION void sum_terms(const scope *s, const XB_SHARED_POINTER terms *t, unsigned level, unsigned packs,
                           unsigned outputs) {
    sums total = {level, packs, outputs, {{{everywhere(0)}}}};
    XB_UNROLL_TERMS
    for (unsigned place = 0; place < RING; place++) {
        XB_UNROLL
        for (unsigned part = 0; part < 2; part++)
            add_term(s, &total, VERTICES, part, t->source[place], t->on_ring[place][0][part],
                     t->on_ring[place][outputs - 1][part]);
    }
    XB_UNROLL_TERMS
    for (unsigned place = 0; place < STAR; place++)
        add_term(s, &total, EDGES, 0, t->source[RING + place], t->on_star[place][0], t->on_star[place][outputs - 1]);
    XB_UNROLL
    for (unsigned k = 0; k < outputs * packs; k++) {
        const unsigned m = k / packs, at = level + k % packs * LEVEL_STEP;
        if (IN_COLUMN(at) && (m == 0 || LAST == VERTICES || t->target[m] != MISSING))
            store_pack(s->out, field_offset(s, LAST, LAST == VERTICES ? m : 0, t->target[m], at),
                       total.sum[m][k % packs], NARROW_OUT, EVICT_FIRST);
    }
}

#endif
