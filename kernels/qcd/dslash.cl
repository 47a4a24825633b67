/* Dslash for both kinds of fermion, and what THEN says to do with it.
   A work item computes BATCH vectors at one site, so that they share each link. */
#include "qcd/links.h"

#include "qcd/epilogue.h"
#include "qcd/hops.h"

#define CARRIED CARRIED_OF(SPINS)

XB_FUNCTION real hop_sign(const site_t *site, int hop) {
    const int mu = hop / 2;
    const unsigned eta = (mu > 0 ? site->x : 0) + (mu > 1 ? site->y : 0) + (mu > 2 ? site->z : 0);
    return ((SPINS == 1 ? eta + hop : 0) + (mu == 3 && wraps(site, hop))) % 2 ? (real)-1 : (real)1;
}

/* The last work item of a team may have fewer than BATCH vectors. */
XB_FUNCTION int has_vector(const site_t *site, int v) {
    return VECTORS % BATCH == 0 || site->first_vector + v < VECTORS;
}

XB_FUNCTION void sum_hops(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links,
                          const XB_GLOBAL real *in) {
    clear_spinor(sum, BATCH * SPINS);
    XB_UNROLL_IF_ROOMY
    for (int hop = 0; hop < HOPS; hop++) {
        const unsigned from = neighbour(site, hop);
        colour_vector carried[BATCH * CARRIED];
        XB_UNROLL
        for (int v = 0; v < BATCH; v++) {
            colour_vector f[SPINS];
            load_spinor(f, in, from, site->first_vector + (has_vector(site, v) ? v : 0), FIXED_POINT);
            project(carried + v * CARRIED, f, hop, SPINS);
        }
        if (link_is_stored(site, hop)) {
            const su3 link = load_link(links, site, hop);
            XB_UNROLL
            for (int i = 0; i < BATCH * CARRIED; i++)
                carried[i] = link_times(&link, &carried[i]);
        }
        XB_UNROLL
        for (int v = 0; v < BATCH; v++)
            add_hop(sum + v * SPINS, carried + v * CARRIED, hop, hop_sign(site, hop), SPINS);
    }
}

#if THEN == THEN_STORE

XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in) {
    site_t site;
    if (!locate_site(&site))
        return;
    colour_vector sum[BATCH * SPINS];
    sum_hops(sum, &site, links, in);
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        if (has_vector(&site, v))
            store_spinor(out, site.index, site.first_vector + v, sum + v * SPINS, FIXED_POINT);
}

#else

#define GROUP_SITES (GROUP_SIZE / TEAM)
#define STRANDS 8

/* Each vector has GROUP_SITES shares in a row. They are added in a fixed order, so that sums repeat bit for bit. */
XB_FUNCTION void store_partial_sums(XB_GLOBAL real *partials, XB_SHARED_POINTER real *shares) {
    xb_barrier();
    if (xb_item() < VECTORS * STRANDS) {
        XB_SHARED_POINTER real *strand = shares + xb_item() / STRANDS * GROUP_SITES + xb_item() % STRANDS;
        real sum = 0;
        XB_UNROLL
        for (int i = 0; i < GROUP_SITES; i += STRANDS)
            sum += strand[i];
        *strand = sum;
    }
    xb_barrier();
    if (xb_item() < VECTORS) {
        real sum = 0;
        XB_UNROLL
        for (int i = 0; i < STRANDS; i++)
            sum += shares[xb_item() * GROUP_SITES + i];
        partials[(offset_t)xb_item() * GROUPS + xb_group()] = sum;
    }
}

XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in, XB_IN(real) own_field, XB_IN(real) scalars,
                     XB_OUT(real) partials, real diagonal, real hopping) {
    XB_SHARED real shares[TEAM * BATCH * GROUP_SITES];
    site_t site;
    const int inside = locate_site(&site);
    XB_SHARED_POINTER real *share = shares + site.first_vector * GROUP_SITES + site.in_group;
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        share[v * GROUP_SITES] = 0;
    if (inside) {
        colour_vector sum[BATCH * SPINS];
        sum_hops(sum, &site, links, in);
        XB_UNROLL
        for (int v = 0; v < BATCH; v++)
            if (has_vector(&site, v)) {
                const unsigned vector = site.first_vector + v;
                colour_vector own[SPINS], result[SPINS];
                load_spinor(own, own_field, site.index, vector, FIXED_POINT);
                if (THEN == THEN_MEASURE) {
                    share[v * GROUP_SITES] = measure_site(result, own, sum + v * SPINS, diagonal, hopping, SPINS);
                } else {
                    load_spinor(result, out, site.index, vector, 0);
                    share[v * GROUP_SITES] = subtract_at_site(result, scalars[vector * CG_SCALARS + CG_ALPHA], own,
                                                              sum + v * SPINS, diagonal, hopping, SPINS);
                }
                store_spinor(out, site.index, vector, result, THEN == THEN_MEASURE && FIXED_POINT);
            }
    }
    store_partial_sums(partials, shares);
}

#endif
