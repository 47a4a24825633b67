/* The sum over a site's hops. A work item computes BATCH vectors at one site, so that they share each link. */
#ifndef XB_QCD_STENCIL_H
#define XB_QCD_STENCIL_H

#include "qcd/links.h"

#include "qcd/hops.h"

#define CARRIED CARRIED_OF(ACTION)
#define IS_STAGGERED (ACTION == ACTION_STAGGERED)

XB_FUNCTION real hop_sign(const site_t *site, int hop) {
    const int mu = hop / 2;
    const unsigned eta = IS_STAGGERED ? (mu > 0 ? site->x : 0) + (mu > 1 ? site->y : 0) + (mu > 2 ? site->z : 0) : 0;
    return (eta + (IS_STAGGERED ? hop : 0) + (mu == 3 && (TIME_BOUNDARIES >> hop % 2 & 1) && wraps(site, hop))) % 2
               ? (real)-1
               : (real)1;
}

/* The last work item of a team may have fewer than BATCH vectors. */
XB_FUNCTION int has_vector(const site_t *site, int v) {
    return VECTORS % BATCH == 0 || site->first_vector + v < VECTORS;
}

XB_FUNCTION void take_hop(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links, const XB_GLOBAL real *in,
                          int hop) {
    const unsigned from = neighbour(site, hop);
    colour_vector carried[BATCH * CARRIED];
    XB_UNROLL
    for (int v = 0; v < BATCH; v++) {
        colour_vector f[SPINS];
        load_spinor(f, in, from, site->first_vector + (has_vector(site, v) ? v : 0), FIXED_POINT);
        project(carried + v * CARRIED, f, hop, ACTION);
    }
    if (link_is_stored(site, hop)) {
        const su3 link = load_link(links, site, hop);
        XB_UNROLL
        for (int i = 0; i < BATCH * CARRIED; i++)
            carried[i] = link_times(&link, &carried[i]);
    }
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        add_hop(sum + v * SPINS, carried + v * CARRIED, hop, hop_sign(site, hop), ACTION);
}

XB_FUNCTION void sum_hops(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links,
                          const XB_GLOBAL real *in) {
    clear_spinor(sum, BATCH * SPINS);
    XB_UNROLL_IF_ROOMY
    for (int hop = 0; hop < (IS_STAGGERED ? HOPS : 6); hop++)
        take_hop(sum, site, links, in, hop);
    /* Hops along t pick spins, which in a rolled loop would keep the spinors in memory. */
    if (ACTION == ACTION_WILSON) {
        take_hop(sum, site, links, in, 6);
        take_hop(sum, site, links, in, 7);
    }
}

#endif
