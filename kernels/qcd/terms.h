/* What an action adds to the eight hops of stencil.h on a GPU. `terms` holds HISQ's factor of the long links, the
   clover field, or the reals of K. The host defines TERM. */
#ifndef XB_QCD_TERMS_H
#define XB_QCD_TERMS_H

#include "qcd/stencil.h"

#if ACTION == ACTION_HISQ

XB_FUNCTION void add_long_hops(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links,
                               const XB_GLOBAL real *in, const XB_GLOBAL real *ghosts, real naik) {
    XB_UNROLL_IF_ROOMY
    for (int hop = 0; hop < HOPS; hop++) {
        colour_vector carried[BATCH];
        load_neighbours(carried, site, in, ghosts, hop, LONG_HOP);
        const su3 link = load_long_link(links, site, hop);
        const real factor = naik * hop_sign(site, hop, LONG_HOP);
        const complex_t phase = LONG_REALS % 2 ? load_phase(links, site, hop) : complex_of(1, 0);
        XB_UNROLL
        for (int v = 0; v < BATCH; v++)
            add_long_hop(sum + v, &link, phase, LONG_REALS % 2, factor, carried + v);
    }
}

#elif ACTION == ACTION_CLOVER

#include "qcd/clover.h"

#define BLOCK_WORDS LINK_WORDS_OF(BLOCK_REALS, FIXED_POINT)

XB_FUNCTION void multiply_by_clover(colour_vector *f, const XB_GLOBAL real *terms, unsigned site) {
    const XB_GLOBAL real *block = terms + block_offset(site, CLOVER_WORDS_OF(FIXED_POINT));
    mix_chiralities(f, 1);
    XB_UNROLL
    for (int chirality = 0; chirality < 2; chirality++) {
        real words[BLOCK_REALS];
        load_run(words, block + (chirality * BLOCK_WORDS * LANES + site % LANES * PACK_OF(BLOCK_WORDS)), BLOCK_WORDS);
        multiply_by_block(f + 2 * chirality, words, FIXED_POINT);
    }
    mix_chiralities(f, FIXED_POINT ? load_real_once(block + (2 * BLOCK_WORDS * LANES + site % LANES)) / 2 : 0.5F);
}

#elif ACTION == ACTION_MOBIUS

#include "qcd/fifth.h"

#endif

/* The Dslash at a site, but for K, which takes the whole group. */
XB_FUNCTION void dslash_at_site(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links,
                                const XB_GLOBAL real *in, const XB_GLOBAL real *ghosts, const XB_GLOBAL real *terms) {
#if ACTION == ACTION_MOBIUS && REAL_SIZE == 4 /* fp64 has no registers to spare */
    prefetch_links(links, site);
#endif
    sum_hops(sum, site, links, in, ghosts);
#if ACTION == ACTION_HISQ
    add_long_hops(sum, site, links, in, ghosts, terms[0]);
#elif ACTION == ACTION_CLOVER && TERM == TERM_ON_SUM
    multiply_by_clover(sum, terms, site->index);
#else
    (void)terms;
#endif
}

#endif
