/* The links of a site. The host defines LINK_REALS, LONG_REALS and TEMPORAL_GAUGE. */
#ifndef XB_QCD_LINKS_H
#define XB_QCD_LINKS_H

#include "qcd/accessors.h"
#include "qcd/factored.h"
#include "qcd/sites.h"

#define STORED_HOPS (TEMPORAL_GAUGE ? 6 : 8)
#define LINK_WORDS LINK_WORDS_OF(LINK_REALS, FIXED_POINT)
#define LINK_PACK PACK_OF(LINK_WORDS)
#define LONG_WORDS LONG_WORDS_OF(LONG_REALS, FIXED_POINT)
#define SITE_WORDS (STORED_HOPS * LINK_WORDS + 8 * LONG_WORDS + PHASE_WORDS_OF(LONG_REALS, FIXED_POINT))

/* In temporal gauge the links along t are 1, except across the boundary. */
XB_FUNCTION int link_is_stored(const site_t *site, int hop) {
    return hop < STORED_HOPS || wraps(site, hop);
}

XB_FUNCTION offset_t link_offset(const site_t *site, int hop) {
    const unsigned lane = site->index % LANES * LINK_PACK;
    if (hop < STORED_HOPS)
        return block_offset(site->index, SITE_WORDS) + lane + hop * LINK_WORDS * LANES;
    return (offset_t)PADDED_SLICE * LT * STORED_HOPS * LINK_WORDS +
           block_offset(hop % 2 * PADDED_SLICE + site->in_slice, LINK_WORDS) + lane;
}

/* `first` is a site's first pack in a run of `count` words, which are read once. */
XB_FUNCTION void load_run(real *words, const XB_GLOBAL real *first, int count) {
    const int pack = PACK_OF(count);
    XB_UNROLL
    for (int i = 0; i < BLOCK_REALS; i++) {
        if (i % pack != 0 || i >= count)
            continue;
        if (pack == 1)
            words[i] = load_real_once(first + i * LANES);
        else
            load_reals_once(words + i, first + i * LANES, pack);
    }
}

/* The team shares out its site's links. Without this, all of it would wait for the memory at every hop. */
XB_FUNCTION void prefetch_links(const XB_GLOBAL real *links, const site_t *site) {
    const XB_GLOBAL real *own = links + link_offset(site, 0) + xb_item() / RUN % TEAM * (LINK_PACK * LANES);
    XB_UNROLL
    for (unsigned first = 0; first < STORED_HOPS * LINK_WORDS; first += TEAM * LINK_PACK)
        if (first + xb_item() / RUN % TEAM * LINK_PACK < STORED_HOPS * LINK_WORDS)
            prefetch_reals(own + first * LANES);
}

/* Multiplies the vectors by the link that carries them from the neighbour to the site: U_mu(n), or U_mu(n - mu)^+. */
XB_FUNCTION void apply_link(colour_vector *f, const XB_GLOBAL real *links, const site_t *site, int hop) {
    real words[18];
    load_run(words, links + link_offset(site, hop), LINK_WORDS);
#if LINK_REALS == 8
    const factored_link link = factored_from_words(words, FIXED_POINT);
    XB_UNROLL
    for (int i = 0; i < BATCH * CARRIED; i++)
        f[i] = factored_times(&link, &f[i]);
#else
    const su3 link = link_from_words(words, LINK_REALS, FIXED_POINT);
    XB_UNROLL
    for (int i = 0; i < BATCH * CARRIED; i++)
        f[i] = link_times(&link, &f[i]);
#endif
}

#if LONG_REALS > 0

/* A long link without its phase. */
XB_FUNCTION su3 load_long_link(const XB_GLOBAL real *links, const site_t *site, int hop) {
    const unsigned in_block = (8 * LINK_WORDS + hop * LONG_WORDS) * LANES + site->index % LANES * PACK_OF(LONG_WORDS);
    real words[18];
    load_run(words, links + block_offset(site->index, SITE_WORDS) + in_block, LONG_WORDS);
    return link_from_words(words, LONG_MATRIX_REALS(LONG_REALS), FIXED_POINT);
}

XB_FUNCTION complex_t load_phase(const XB_GLOBAL real *links, const site_t *site, int hop) {
    const unsigned in_block =
        (8 * (LINK_WORDS + LONG_WORDS) + (FIXED_POINT ? hop / 2 : hop)) * LANES + site->index % LANES;
    return phase_from_word(load_real_once(links + block_offset(site->index, SITE_WORDS) + in_block), hop, FIXED_POINT);
}

#endif

#endif
