/* The sum over a site's hops. A work item computes BATCH vectors at one site, so that they share each link. */
#ifndef XB_QCD_STENCIL_H
#define XB_QCD_STENCIL_H

#include "qcd/links.h"

#include "qcd/hops.h"

#define IS_STAGGERED (HOPS_AS(ACTION) == ACTION_STAGGERED)
#define LINK_SCALE (LONG_REALS * FIXED_POINT ? FAT_BOUND : 1)

XB_FUNCTION real hop_sign(const site_t *site, int hop, int length) {
    const int mu = hop / 2;
    const unsigned eta = IS_STAGGERED ? (mu > 0 ? site->x : 0) + (mu > 1 ? site->y : 0) + (mu > 2 ? site->z : 0) : 0;
    return (eta + (IS_STAGGERED ? hop : 0) +
            (mu == 3 && (TIME_BOUNDARIES >> hop % 2 & 1) && crossings(site, hop, length) % 2)) %
                   2
               ? (real)-1
               : (real)1;
}

/* The last work item of a team may have fewer than BATCH vectors. */
XB_FUNCTION int has_vector(const site_t *site, int v) {
    return VECTORS % BATCH == 0 || site->first_vector + v < VECTORS;
}

/* What the link carries of a neighbour that may be a ghost. A ghost is laid out as the first packs of a spinor, so both
   take the same loads, and no branch keeps the next hop's from starting. */
XB_FUNCTION void load_site_or_ghost(colour_vector *carried, const site_t *site, const XB_GLOBAL real *in,
                                    const XB_GLOBAL real *ghosts, unsigned vector, int hop, int length) {
    const int count = SPINOR_WORDS_OF(SPINS, FIXED_POINT), pack = SPINOR_PACK(FIXED_POINT);
    const int is_ghost = reaches_ghost(site, hop, length),
              takes_lower_spins = hop == 6 ? !(IS_STAGGERED | FIXED_POINT) : 0;
    const unsigned from = neighbour(site, hop, length);
    const XB_GLOBAL real *block = in + spinor_offset(from, vector, FIXED_POINT);
    const XB_GLOBAL real *first = is_ghost ? ghosts + ghost_offset(from, vector)
                                           : block + from % LANES * pack + takes_lower_spins * GHOST_WORDS * LANES;
    real words[6 * SPINS] = {0};
    XB_UNROLL
    for (int i = 0; i < 6 * SPINS; i += 2)
        if (i % pack == 0 && i + pack <= count && (i < GHOST_WORDS || !(takes_lower_spins || is_ghost)))
            load_reals(words + i, first + i * LANES, pack);
    if (count % pack != 0)
        words[count - 1] = is_ghost ? words[3 * CARRIED] : block[(count - 1) * LANES + from % LANES];
    colour_vector f[SPINS];
    spinor_from_words(f, words, SPINS, FIXED_POINT);
    /* In floating point a ghost's lower spins are zeros, which the projection adds. */
    project(carried, f, hop, HOPS_AS(ACTION));
    XB_UNROLL
    for (int i = 0; i < CARRIED; i++)
        if (FIXED_POINT ? is_ghost : takes_lower_spins)
            carried[i] = f[i];
}

XB_FUNCTION void load_neighbours(colour_vector *carried, const site_t *site, const XB_GLOBAL real *in,
                                 const XB_GLOBAL real *ghosts, int hop, int length) {
    XB_UNROLL
    for (int v = 0; v < BATCH; v++) {
        const unsigned vector = site->first_vector + (has_vector(site, v) ? v : 0);
        if (SPLIT) {
            load_site_or_ghost(carried + v * CARRIED, site, in, ghosts, vector, hop, length);
        } else {
            colour_vector f[SPINS];
            load_spinor(f, in, neighbour(site, hop, length), vector, FIXED_POINT);
            project(carried + v * CARRIED, f, hop, HOPS_AS(ACTION));
        }
    }
}

XB_FUNCTION void take_hop(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links, const XB_GLOBAL real *in,
                          const XB_GLOBAL real *ghosts, int hop) {
    colour_vector carried[BATCH * CARRIED];
    load_neighbours(carried, site, in, ghosts, hop, 1);
    if (link_is_stored(site, hop))
        apply_link(carried, links, site, hop);
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        add_hop(sum + v * SPINS, carried + v * CARRIED, hop, LINK_SCALE * hop_sign(site, hop, 1), HOPS_AS(ACTION));
}

XB_FUNCTION void sum_hops(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links, const XB_GLOBAL real *in,
                          const XB_GLOBAL real *ghosts) {
    clear_spinor(sum, BATCH * SPINS);
    XB_UNROLL_IF_ROOMY
    for (int hop = 0; hop < (IS_STAGGERED ? HOPS : 6); hop++)
        take_hop(sum, site, links, in, ghosts, hop);
    /* Hops along t pick spins, which in a rolled loop would keep the spinors in memory. */
    if (!IS_STAGGERED) {
        take_hop(sum, site, links, in, ghosts, 6);
        take_hop(sum, site, links, in, ghosts, 7);
    }
}

#endif
