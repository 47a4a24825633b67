/* The links of a site. The host defines LINK_REALS and TEMPORAL_GAUGE. */
#ifndef XB_QCD_LINKS_H
#define XB_QCD_LINKS_H

#include "qcd/accessors.h"
#include "qcd/sites.h"

#define STORED_HOPS (TEMPORAL_GAUGE ? 6 : 8)
#define LINK_WORDS LINK_WORDS_OF(LINK_REALS, FIXED_POINT)
#define LINK_PACK PACK_OF(LINK_WORDS)

/* In temporal gauge the links along t are 1, except across the boundary. */
XB_FUNCTION int link_is_stored(const site_t *site, int hop) {
    return hop < STORED_HOPS || wraps(site, hop);
}

XB_FUNCTION offset_t link_offset(const site_t *site, int hop) {
    const unsigned lane = site->index % LANES * LINK_PACK;
    if (hop < STORED_HOPS)
        return block_offset(site->index, STORED_HOPS * LINK_WORDS) + lane + hop * LINK_WORDS * LANES;
    return (offset_t)PADDED_SLICE * LT * STORED_HOPS * LINK_WORDS +
           block_offset(hop % 2 * PADDED_SLICE + site->in_slice, LINK_WORDS) + lane;
}

/* The link that carries a vector from the neighbour to the site: U_mu(n), or U_mu(n - mu)^+. */
XB_FUNCTION su3 load_link(const XB_GLOBAL real *links, const site_t *site, int hop) {
    const XB_GLOBAL real *first = links + link_offset(site, hop);
    real words[18];
    XB_UNROLL
    for (int i = 0; i < LINK_WORDS; i += LINK_PACK) {
        if (LINK_PACK == 1)
            words[i] = load_real_once(first + i * LANES);
        else
            load_reals_once(words + i, first + i * LANES, LINK_PACK);
    }
    return link_from_words(words, LINK_REALS, FIXED_POINT);
}

#endif
