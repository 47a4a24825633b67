/* Dslash for the cpu backend: kernels/qcd/dslash.cl, with a site in each SIMD lane. */
#include "workloads/qcd/actions/dslash.h"

#include "workloads/qcd/actions/simd/sites.h"
#include "workloads/qcd/lattice/simd/spinors.h"

#include "qcd/epilogue.h"
#include "qcd/hops.h"

/* The hardware's own prefetching keeps too few of a core's loads in flight. Far data goes to the second-level cache,
   since waiting for it in the first would hold up the loads that are needed now; links then move on from there. */
enum { LINKS_FAR_BYTES = 16384, LINKS_NEAR_BYTES = 24 * SIMD_BYTES, VECTORS_AHEAD_BLOCKS = 4, CACHE_LINE = 64 };
typedef enum { SECOND_LEVEL = 2, FIRST_LEVEL = 3 } cache_level;

enum { MAX_CARRIED = 2 * XB_MAX_VECTORS };

typedef struct {
    const xb_qcd_layout *layout;
    geometry g;
    unsigned action, epilogue, time_boundaries;
    xb_pass pass;
    bool stream_out;
    real *out;
    const real *links, *in, *ghosts, *own;
    const scalar *scalars;
    scalar *partials, diagonal, hopping;
} operands;

/* The kind of Dslash. Its members are constants where it pays, so that the compiler keeps a link, and a single vector,
 * in registers. */
typedef struct {
    int action, spins;
    bool fixed;
    int link_reals;
    uint64_t vectors;
} form;

XB_FUNCTION void prefetch(const real *first, uint64_t ahead_bytes, int count, cache_level level) {
    XB_UNROLL
    for (int byte = 0; byte < count * SIMD_BYTES; byte += CACHE_LINE) {
        const void *line = (const void *)((uintptr_t)first + ahead_bytes + (uint64_t)byte);
        if (level == FIRST_LEVEL) /* the built-in takes only a literal constant */
            __builtin_prefetch(line, 0, FIRST_LEVEL);
        else
            __builtin_prefetch(line, 0, SECOND_LEVEL);
    }
}

/* Returns NULL where the link is the unit matrix. */
XB_FUNCTION const real *find_link(const operands *o, const cursor *c, int hop, int link_words) {
    const int64_t hops = xb_stored_hops(o->layout);
    if (hop < hops)
        return o->links + (c->block * hops + hop) * link_words;
    if (c->t != (hop % 2 ? 0 : o->g.extent[XB_T] - 1))
        return NULL;
    return o->links + (o->g.blocks * hops + hop % 2 * (int64_t)o->g.slice_blocks + c->in_slice) * link_words;
}

/* Ghosts are projected already. This is not inlined, so that the caller's neighbours stay in registers. */
__attribute__((noinline)) static void blend_in_ghosts(colour_vector *carried, const real *first, neighbours n,
                                                      uint64_t vectors, int action, bool fixed) {
    const int count = GHOST_WORDS_OF(action, fixed);
    real words[MAX_WORDS] = {0};
    for (int i = 0; i < count; i++)
        words[i] = load_ghosts(first + i, vectors * (uint64_t)count, &n);
    colour_vector ghosts[2];
    if (action == ACTION_WILSON)
        spinor_from_words(ghosts, words, CARRIED_OF(ACTION_WILSON), fixed);
    else
        spinor_from_words(ghosts, words, CARRIED_OF(ACTION_STAGGERED), fixed);
    for (int i = 0; i < 3 * CARRIED_OF(action); i++) {
        const complex_t ghost = ghosts[i / 3].colour[i % 3];
        complex_t *z = &carried[i / 3].colour[i % 3];
        *z = complex_of(blend(n.wraps, ghost.re, z->re), blend(n.wraps, ghost.im, z->im));
    }
}

XB_FUNCTION void load_neighbours(colour_vector *carried, const operands *o, const neighbours *n, uint64_t vector,
                                 int hop, form f) {
    const int count = SPINOR_WORDS_OF(f.spins, f.fixed);
    const uint64_t block_words = f.vectors * (uint64_t)count;
    const real *first = o->in + vector * (uint64_t)count;
    if (hop == 4 || hop >= 6) /* +z, +t and -t reach sites that are not in the near caches */
        prefetch(first + n->direct.low * block_words, VECTORS_AHEAD_BLOCKS * block_words * SIMD_BYTES, count,
                 SECOND_LEVEL);
    real words[MAX_WORDS];
    XB_UNROLL
    for (int i = 0; i < count; i++)
        words[i] = load_window(first + i, block_words, &n->direct);
    if (n->any_wraps && !n->has_ghosts) {
        XB_UNROLL
        for (int i = 0; i < count; i++)
            words[i] = blend(n->wraps, load_window(first + i, block_words, &n->wrapped), words[i]);
    }
    colour_vector spinor[XB_MAX_SPINS];
    spinor_from_words(spinor, words, f.spins, f.fixed);
    project(carried, spinor, hop, f.action);
    if (n->has_ghosts) {
        colour_vector copy[2] = {carried[0], carried[CARRIED_OF(f.action) - 1]};
        blend_in_ghosts(copy, o->ghosts + vector * (uint64_t)GHOST_WORDS_OF(f.action, f.fixed), *n, f.vectors, f.action,
                        f.fixed);
        for (int i = 0; i < CARRIED_OF(f.action); i++)
            carried[i] = copy[i];
    }
}

XB_FUNCTION void carry(colour_vector *carried, const real *stored, form f) {
    prefetch(stored, LINKS_FAR_BYTES, LINK_WORDS_OF(f.link_reals, f.fixed), SECOND_LEVEL);
    prefetch(stored, LINKS_NEAR_BYTES, LINK_WORDS_OF(f.link_reals, f.fixed), FIRST_LEVEL);
    const su3 link = f.link_reals == 8    ? link_from_words(stored, 8, f.fixed)
                     : f.link_reals == 12 ? link_from_words(stored, 12, f.fixed)
                                          : link_from_words(stored, 18, f.fixed);
    for (uint64_t i = 0; i < f.vectors * CARRIED_OF(f.action); i++)
        carried[i] = link_times(&link, &carried[i]);
}

XB_FUNCTION void sum_hops(colour_vector *sum, const operands *o, const cursor *c, const integers x[4], form f) {
    const uint64_t spins = (uint64_t)f.spins;
    for (uint64_t v = 0; v < f.vectors; v++)
        clear_spinor(sum + v * spins, f.spins);
    integers eta = {0};
    for (int hop = 0; hop < HOPS; hop++) {
        const neighbours n = neighbours_of(&o->g, c, x, hop);
        const integers negations = (f.action == ACTION_STAGGERED ? eta + hop : (integers){0}) +
                                   (hop / 2 == XB_T && o->time_boundaries >> hop % 2 & 1 ? n.wraps : (integers){0});
        const real sign = blend((negations & 1) == 0, spread(1), spread(-1));
        if (hop % 2)
            eta += x[hop / 2];
        colour_vector carried[MAX_CARRIED];
        for (uint64_t v = 0; v < f.vectors; v++)
            load_neighbours(carried + v * CARRIED_OF(f.action), o, &n, v, hop, f);
        const real *stored = find_link(o, c, hop, LINK_WORDS_OF(f.link_reals, f.fixed));
        if (stored)
            carry(carried, stored, f);
        for (uint64_t v = 0; v < f.vectors; v++)
            add_hop(sum + v * spins, carried + v * CARRIED_OF(f.action), hop, sign, f.action);
    }
}

/* Returns the sites' shares of the sum that CG wants. Padding gets zeros. */
XB_FUNCTION real finish_vector(const operands *o, const cursor *c, uint64_t vector, colour_vector *sum, form f) {
    const uint64_t spinor = (uint64_t)c->block * f.vectors + vector;
    const integers inside = c->at.z < o->g.extent[2];
    XB_UNROLL
    for (int i = 0; i < 3 * f.spins; i++) {
        const complex_t z = sum[i / 3].colour[i % 3];
        sum[i / 3].colour[i % 3] = complex_of(blend(inside, z.re, spread(0)), blend(inside, z.im, spread(0)));
    }
    if (o->epilogue == EPILOGUE_STORE) {
        store_spinor(o->out, spinor, sum, f.spins, f.fixed, o->stream_out);
        return spread(0);
    }
    colour_vector own[XB_MAX_SPINS], result[XB_MAX_SPINS];
    real share;
    load_spinor(own, o->own, spinor, f.spins, f.fixed);
    if (o->epilogue == EPILOGUE_MEASURE) {
        share = measure_site(result, own, sum, o->diagonal, o->hopping, f.action);
        store_spinor(o->out, spinor, result, f.spins, f.fixed, o->stream_out);
    } else {
        load_spinor(result, o->out, spinor, f.spins, false);
        share = subtract_at_site(result, o->scalars[vector * CG_SCALARS + CG_ALPHA], own, sum, o->diagonal, o->hopping,
                                 f.action);
        store_spinor(o->out, spinor, result, f.spins, false, false);
    }
    return share;
}

XB_FUNCTION void apply_share(const operands *o, form f) {
    const places one_block = places_of(&o->g, (integers){0} + LANES);
    block_range range = own_blocks(o->layout);
    range.groups = o->pass.partials;
    real shares[XB_MAX_VECTORS] = {0};
    for (cursor c = cursor_at(&o->g, (scalar_integer)range.first); (uint64_t)c.block < range.end;
         advance(&o->g, &c, &one_block)) {
        const integers x[4] = {2 * c.at.half_x + ((c.at.y + c.at.z + c.t + o->g.parity) & 1), c.at.y, c.at.z,
                               (integers){0} + c.t};
        if (o->pass.kind == WHOLE_PASS || is_on_border(&o->g, x) == (o->pass.kind == BORDER_PASS)) {
            colour_vector sum[XB_MAX_COLOUR_VECTORS];
            sum_hops(sum, o, &c, x, f);
            for (uint64_t v = 0; v < f.vectors; v++)
                shares[v] += finish_vector(o, &c, v, sum + v * (uint64_t)f.spins, f);
        }
        if (o->epilogue != EPILOGUE_STORE)
            finish_block(&range, (uint64_t)c.block, shares, f.vectors, o->partials + o->pass.first_partial);
    }
    fence_streaming();
}

static void choose_form(operands o) {
    const int link_reals = (int)o.layout->link_reals;
    const uint64_t vectors = o.layout->vectors;
    const bool fixed = is_fixed(o.layout);
    if (o.action == ACTION_WILSON && fixed)
        apply_share(&o, (form){ACTION_WILSON, 4, true, link_reals, vectors});
    else if (o.action == ACTION_WILSON)
        apply_share(&o, (form){ACTION_WILSON, 4, false, link_reals, vectors});
    else if (o.action == ACTION_STAGGERED && fixed)
        apply_share(&o, (form){ACTION_STAGGERED, 1, true, link_reals, vectors});
    else if (o.action == ACTION_STAGGERED && link_reals == 12 && vectors == 1)
        apply_share(&o, (form){ACTION_STAGGERED, 1, false, 12, 1});
    else if (o.action == ACTION_STAGGERED)
        apply_share(&o, (form){ACTION_STAGGERED, 1, false, link_reals, vectors});
}

void XB_PER_PRECISION(xb_cpu_dslash)(const void *variant, const xb_argument *arguments) {
    const xb_dslash *dslash = variant;
    const xb_qcd_layout layout = dslash->layout;
    const xb_dslash_arguments *named = XB_NAMED(xb_dslash_arguments, arguments);
    operands o = {.layout = &layout,
                  .g = geometry_of(&layout, dslash->parity),
                  .action = dslash->action->id,
                  .epilogue = dslash->epilogue,
                  .pass = XB_VALUE(xb_pass, named->pass),
                  .time_boundaries = xb_time_boundaries(&layout),
                  .stream_out = dslash->stream_out && layout.exceeds_cache,
                  .out = xb_address(named->out),
                  .links = xb_address(named->links),
                  .in = xb_address(named->in)};
    o.ghosts = (const real *)xb_address(named->inbox) + o.pass.first_ghost / LANES;
    if (o.epilogue != EPILOGUE_STORE) {
        o.own = xb_address(named->own);
        o.partials = xb_address(named->partials);
        o.scalars = xb_address(named->scalars);
        o.diagonal = XB_VALUE(scalar, named->diagonal);
        o.hopping = XB_VALUE(scalar, named->hopping);
    }
#pragma omp parallel if (is_worth_threads(&layout))
    choose_form(o);
}
