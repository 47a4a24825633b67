/* Accessors that hide how links and vectors are stored; src/qcd/layout.h describes it for the host.
   The host defines LINK_REALS, LINK_PACK, TEMPORAL_GAUGE and VECTORS. */
#ifndef XB_QCD_ACCESSORS_H
#define XB_QCD_ACCESSORS_H

#include "memory.h"
#include "qcd/sites.h"
#include "qcd/su3.h"

#define STORED_HOPS (TEMPORAL_GAUGE ? 6 : 8)

/* Where a site's first pack lies in a field with this many reals a site. Its later packs are LANES packs apart. */
XB_FUNCTION offset_t site_offset(unsigned site, unsigned reals, unsigned pack) {
    return (offset_t)(site / LANES) * (LANES * reals) + site % LANES * pack;
}

/* In temporal gauge the links along t are 1, except across the boundary. */
XB_FUNCTION int link_is_stored(const site_t *site, int hop) {
    return hop < STORED_HOPS || wraps(site, hop);
}

XB_FUNCTION offset_t link_offset(const site_t *site, int hop) {
    if (hop < STORED_HOPS)
        return site_offset(site->index, STORED_HOPS * LINK_REALS, LINK_PACK) + hop * LINK_REALS * LANES;
    return (offset_t)PADDED_SLICE * LT * STORED_HOPS * LINK_REALS +
           site_offset(hop % 2 * PADDED_SLICE + site->in_slice, LINK_REALS, LINK_PACK);
}

/* The link that carries a vector from the neighbour to the site: U_mu(n), or U_mu(n - mu)^+. */
XB_FUNCTION su3 load_link(XB_IN(real) links, const site_t *site, int hop) {
    const XB_GLOBAL real *first = links + link_offset(site, hop);
    real stored[LINK_REALS];
    XB_UNROLL
    for (int i = 0; i < LINK_REALS; i += LINK_PACK)
        load_reals_once(stored + i, first + i * LANES, LINK_PACK);
    return link_from_reals(stored, LINK_REALS);
}

XB_FUNCTION colour_vector load_vector(XB_IN(real) field, unsigned site, unsigned vector) {
    const XB_GLOBAL real *first = field + site_offset(site, 6 * VECTORS, 2) + vector * 6 * LANES;
    colour_vector v;
    XB_UNROLL
    for (int i = 0; i < 3; i++) {
        real pair[2];
        load_reals(pair, first + 2 * i * LANES, 2);
        v.colour[i].re = pair[0], v.colour[i].im = pair[1];
    }
    return v;
}

XB_FUNCTION void store_vector(XB_OUT(real) field, unsigned site, unsigned vector, const colour_vector *v) {
    XB_GLOBAL real *first = field + site_offset(site, 6 * VECTORS, 2) + vector * 6 * LANES;
    XB_UNROLL
    for (int i = 0; i < 3; i++) {
        const real pair[2] = {v->colour[i].re, v->colour[i].im};
        store_pair_once(first + 2 * i * LANES, pair);
    }
}

#endif
