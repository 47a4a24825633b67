/* Staggered Dslash for the cpu backend: the formula of kernels/qcd/staggered.cl, with a site in each SIMD lane. */
#include "qcd/staggered.h"

#include "qcd/simd/sites.h"

#include "qcd/su3.h"

#include <omp.h>

/* The hardware's own prefetching keeps too few of a core's loads in flight. Far data goes to the second-level cache,
   since waiting for it in the first would hold up the loads that are needed now; links then move on from there. */
enum { LINKS_FAR_BYTES = 16384, LINKS_NEAR_BYTES = 24 * SIMD_BYTES, VECTORS_AHEAD_BLOCKS = 4, CACHE_LINE = 64 };
typedef enum { SECOND_LEVEL = 2, FIRST_LEVEL = 3 } cache_level;

typedef struct {
    const xb_qcd_layout *layout;
    geometry g;
    real *out;
    const real *links, *in;
} operands;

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

/* NULL where the link is 1. */
XB_FUNCTION const real *find_link(const operands *o, const cursor *c, int hop, int link_reals) {
    const int64_t hops = xb_stored_hops(o->layout);
    if (hop < hops)
        return o->links + (c->block * hops + hop) * link_reals;
    if (c->t != (hop % 2 ? 0 : o->g.extent[XB_T] - 1))
        return NULL;
    return o->links + (o->g.blocks * hops + hop % 2 * (int64_t)o->g.slice_blocks + c->in_slice) * link_reals;
}

XB_FUNCTION colour_vector load_neighbours(const real *vector, uint64_t components, const neighbours *n) {
    real six[6];
    XB_UNROLL
    for (int i = 0; i < 6; i++)
        six[i] = load_window(vector + i, components, &n->direct);
    if (n->any_wraps) {
        XB_UNROLL
        for (int i = 0; i < 6; i++)
            six[i] = blend(n->wraps, load_window(vector + i, components, &n->wrapped), six[i]);
    }
    return (colour_vector){{{six[0], six[1]}, {six[2], six[3]}, {six[4], six[5]}}};
}

/* Padding gets zeros. */
XB_FUNCTION void store_vector(real *to, const colour_vector *v, integers inside, bool streaming) {
    XB_UNROLL
    for (int i = 0; i < 6; i++) {
        const real value = blend(inside, i % 2 ? v->colour[i / 2].im : v->colour[i / 2].re, (real){0});
        if (streaming)
            store_streaming(to + i, value);
        else
            to[i] = value;
    }
}

XB_FUNCTION void apply_block(const operands *o, const cursor *c, int link_reals, uint64_t vectors) {
    const integers x[4] = {2 * c->at.half_x + ((c->at.y + c->at.z + c->t + o->g.parity) & 1), c->at.y, c->at.z,
                           (integers){0} + c->t};
    const real one = (real){0} + 1;
    colour_vector sum[XB_MOST_VECTORS];
    for (uint64_t v = 0; v < vectors; v++)
        sum[v] = (colour_vector){0};
    integers eta = {0};
    for (int hop = 0; hop < XB_HOPS; hop++) {
        const neighbours n = neighbours_of(&o->g, c, x, hop);
        const integers negations = eta + hop + (hop / 2 == XB_T ? n.wraps : (integers){0});
        const real sign = blend((negations & 1) == 0, one, -one);
        if (hop % 2)
            eta += x[hop / 2];
        colour_vector term[XB_MOST_VECTORS];
        for (uint64_t v = 0; v < vectors; v++) {
            if (hop == 4 || hop >= 6) /* +z, +t and -t reach sites that are not in the near caches */
                prefetch(o->in + 6 * (n.direct.low * vectors + v), VECTORS_AHEAD_BLOCKS * vectors * 6 * SIMD_BYTES, 6,
                         SECOND_LEVEL);
            term[v] = load_neighbours(o->in + 6 * v, 6 * vectors, &n);
        }
        const real *stored = find_link(o, c, hop, link_reals);
        if (!stored) {
            for (uint64_t v = 0; v < vectors; v++)
                add_scaled(&sum[v], sign, term[v]);
            continue;
        }
        prefetch(stored, LINKS_FAR_BYTES, link_reals, SECOND_LEVEL);
        prefetch(stored, LINKS_NEAR_BYTES, link_reals, FIRST_LEVEL);
        const su3 link = link_from_reals(stored, link_reals);
        for (uint64_t v = 0; v < vectors; v++)
            add_scaled(&sum[v], sign, link_times(&link, &term[v]));
    }
    for (uint64_t v = 0; v < vectors; v++)
        store_vector(o->out + 6 * ((uint64_t)c->block * vectors + v), &sum[v], c->at.z < o->g.extent[2],
                     o->layout->exceeds_cache);
}

static void apply_share(const xb_staggered *dslash, const xb_argument *arguments, int64_t thread, int64_t threads) {
    const xb_qcd_layout layout = dslash->layout;
    const operands o = {&layout, geometry_of(&layout, dslash->parity), arguments[0].buffer->handle,
                        arguments[1].buffer->handle, arguments[2].buffer->handle};
    const places one_block = places_of(&o.g, (integers){0} + LANES);
    const int64_t end = o.g.blocks * (thread + 1) / threads;
    for (cursor c = cursor_at(&o.g, (scalar_integer)(o.g.blocks * thread / threads)); c.block < end;
         advance(&o.g, &c, &one_block)) {
        /* The constants let the compiler keep a link, and a single vector, in registers. */
        if (layout.link_reals == 12 && layout.vectors == 1)
            apply_block(&o, &c, 12, 1);
        else if (layout.link_reals == 12)
            apply_block(&o, &c, 12, layout.vectors);
        else
            apply_block(&o, &c, 18, layout.vectors);
    }
    fence_streaming();
}

void XB_PER_PRECISION(xb_cpu_staggered)(const void *variant, const xb_argument *arguments) {
#pragma omp parallel
    apply_share(variant, arguments, omp_get_thread_num(), omp_get_num_threads());
}
