/* Staggered Dslash for the cpu backend: the formula of kernels/qcd/staggered.cl, with a site in each SIMD lane. */
#include "qcd/staggered.h"

#include "cpu/simd.h"

#include "qcd/su3.h"

#include <omp.h>

/* How far ahead of the links in use their stream is prefetched. */
enum { PREFETCH_BYTES = 3072, CACHE_LINE = 64 };

/* One block of output sites. Lanes past the end of the slice read site 0 and are not stored. */
typedef struct {
    uint64_t first_site;
    int sites;
    integers from[XB_HOPS]; /* the neighbours' numbers */
    real sign[XB_HOPS];
    const real *links[XB_HOPS]; /* NULL where the link is 1 */
} block;

typedef struct {
    scalar_integer extent[4], row, plane, slice, parity;
} geometry;

/* Places in a slice, one for each lane. They advance by addition with carries, which spares the divisions. */
typedef struct {
    integers in_slice, half_x, y, z;
} places;

/* Lane l is at first + l spacing. */
XB_FUNCTION places places_from(const geometry *g, scalar_integer first, scalar_integer spacing) {
    scalar_integer lanes[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = first + lane * spacing;
    integers at;
    memcpy(&at, lanes, sizeof at);
    return (places){at, at % g->row, at / g->row % g->extent[1], at / g->plane};
}

XB_FUNCTION void advance(const geometry *g, places *p, const places *by) {
    const integers x_carry = p->half_x + by->half_x >= g->row;
    const integers y_carry = p->y + by->y - x_carry >= g->extent[1];
    p->in_slice += by->in_slice;
    p->half_x += by->half_x - (x_carry & g->row);
    p->y += by->y - x_carry - (y_carry & g->extent[1]);
    p->z += by->z - y_carry;
}

XB_FUNCTION void find_neighbours(const geometry *g, const places *p, scalar_integer t, block *b) {
    const integers index = p->in_slice + t * g->slice, inside = p->in_slice < g->slice;
    const integers x[4] = {2 * p->half_x + ((p->y + p->z + t + g->parity) & 1), p->y, p->z, (integers){0} + t};
    const scalar_integer strides[5] = {0, g->row, g->plane, g->slice, g->slice * g->extent[3]};
    integers eta = {0};
    XB_UNROLL
    for (int hop = 0; hop < XB_HOPS; hop++) {
        const int mu = hop / 2, backward = hop % 2;
        const integers wraps = x[mu] == (backward ? 0 : g->extent[mu] - 1);
        const integers step = mu == 0 ? (x[0] + backward) & 1 : (integers){0} + strides[mu];
        const integers distance = step - (wraps & strides[mu + 1]);
        b->from[hop] = inside & (backward ? index - distance : index + distance);
        b->sign[hop] = sign_of_parity(mu == XB_T ? eta + backward + wraps : eta + backward);
        if (backward)
            eta += x[mu];
    }
}

XB_FUNCTION void find_links(const xb_qcd_layout *layout, const real *links, uint64_t slice_blocks, uint64_t t, uint64_t in_slice, block *b) {
    const uint64_t hops = xb_stored_hops(layout), slices = layout->lattice.extent[XB_T], reals = layout->link_reals;
    for (uint64_t hop = 0; hop < hops; hop++)
        b->links[hop] = links + ((t * slice_blocks + in_slice) * hops + hop) * reals;
    if (layout->temporal_gauge) {
        const real *boundary = links + (slices * slice_blocks * hops + in_slice) * reals;
        b->links[6] = t == slices - 1 ? boundary : NULL;
        b->links[7] = t == 0 ? boundary + slice_blocks * reals : NULL;
    }
}

XB_FUNCTION colour_vector gather_vector(const scalar *field, const integers *sites, uint64_t site_reals) {
    const scalar *from[LANES];
    real six[6];
    XB_UNROLL
    for (int lane = 0; lane < LANES; lane++)
        from[lane] = field + (uint64_t)(*sites)[lane] * site_reals;
    gather_six(six, from);
    return (colour_vector){{{six[0], six[1]}, {six[2], six[3]}, {six[4], six[5]}}};
}

XB_FUNCTION void scatter_vector(scalar *to, uint64_t site_reals, int sites, const colour_vector *v) {
    for (int lane = 0; lane < sites; lane++, to += site_reals) {
        XB_UNROLL
        for (size_t c = 0; c < 3; c++)
            to[2 * c] = v->colour[c].re[lane], to[2 * c + 1] = v->colour[c].im[lane];
    }
}

XB_FUNCTION void apply_block(const block *b, scalar *out, const scalar *in, int link_reals, uint64_t vectors) {
    colour_vector sum[XB_MOST_VECTORS];
    for (uint64_t v = 0; v < vectors; v++)
        sum[v] = (colour_vector){0};
    for (int hop = 0; hop < XB_HOPS; hop++) {
        if (!b->links[hop]) {
            for (uint64_t v = 0; v < vectors; v++)
                add_scaled(&sum[v], b->sign[hop], gather_vector(in + 6 * v, &b->from[hop], 6 * vectors));
            continue;
        }
        XB_UNROLL
        for (int byte = 0; byte < link_reals * XB_SIMD_BYTES; byte += CACHE_LINE)
            __builtin_prefetch((const char *)b->links[hop] + PREFETCH_BYTES + byte);
        const su3 link = link_from_reals(b->links[hop], link_reals);
        for (uint64_t v = 0; v < vectors; v++) {
            const colour_vector neighbour = gather_vector(in + 6 * v, &b->from[hop], 6 * vectors);
            add_scaled(&sum[v], b->sign[hop], link_times(&link, &neighbour));
        }
    }
    for (uint64_t v = 0; v < vectors; v++)
        scatter_vector(out + 6 * (b->first_site * vectors + v), 6 * vectors, b->sites, &sum[v]);
}

/* The constants let the compiler keep a single vector in registers. */
XB_FUNCTION void dispatch_block(const xb_qcd_layout *layout, const block *b, scalar *out, const scalar *in) {
    if (layout->link_reals == 12 && layout->vectors == 1)
        apply_block(b, out, in, 12, 1);
    else if (layout->link_reals == 12)
        apply_block(b, out, in, 12, layout->vectors);
    else
        apply_block(b, out, in, 18, layout->vectors);
}

static void apply_share(const xb_staggered *dslash, const xb_argument *arguments, uint64_t thread, uint64_t threads) {
    const xb_qcd_layout *layout = &dslash->layout;
    geometry g = {.parity = (scalar_integer)dslash->parity};
    for (int mu = 0; mu < 4; mu++)
        g.extent[mu] = (scalar_integer)layout->lattice.extent[mu];
    g.row = g.extent[0] / 2, g.plane = g.row * g.extent[1], g.slice = g.plane * g.extent[2];

    const uint64_t slice_blocks = xb_slice_blocks(layout), blocks = slice_blocks * layout->lattice.extent[XB_T];
    const uint64_t first = blocks * thread / threads, end = blocks * (thread + 1) / threads;
    uint64_t t = first / slice_blocks, in_slice = first % slice_blocks;
    const places slice_start = places_from(&g, 0, 1), one_block = places_from(&g, LANES, 0);
    places here = places_from(&g, (scalar_integer)(in_slice * LANES), 1);
    for (uint64_t done = first; done < end; done++) {
        block b;
        b.first_site = t * (uint64_t)g.slice + in_slice * LANES;
        b.sites = (int)xb_min(LANES, (uint64_t)g.slice - in_slice * LANES);
        find_neighbours(&g, &here, (scalar_integer)t, &b);
        find_links(layout, arguments[1].buffer->handle, slice_blocks, t, in_slice, &b);
        dispatch_block(layout, &b, arguments[0].buffer->handle, arguments[2].buffer->handle);
        advance(&g, &here, &one_block);
        if (++in_slice == slice_blocks)
            t++, in_slice = 0, here = slice_start;
    }
}

void XB_PER_PRECISION(xb_cpu_staggered)(const void *variant, const xb_argument *arguments) {
#pragma omp parallel
    apply_share(variant, arguments, (uint64_t)omp_get_thread_num(), (uint64_t)omp_get_num_threads());
}
