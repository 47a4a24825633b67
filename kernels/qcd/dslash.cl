/* Dslash for both kinds of fermion, and what THEN says to do with it.
   A work item computes BATCH vectors at one site, so that they share each link. */
#include "qcd/links.h"

#include "qcd/epilogue.h"
#include "qcd/hops.h"
#include "qcd/recurrence.h"
#include "reduce.h"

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

XB_FUNCTION void take_hop(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links, const XB_GLOBAL real *in,
                          int hop) {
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

XB_FUNCTION void sum_hops(colour_vector *sum, const site_t *site, const XB_GLOBAL real *links,
                          const XB_GLOBAL real *in) {
    clear_spinor(sum, BATCH * SPINS);
    XB_UNROLL_IF_ROOMY
    for (int hop = 0; hop < (SPINS == 1 ? HOPS : 6); hop++)
        take_hop(sum, site, links, in, hop);
    if (SPINS == 4) { /* these pick their spins, which in a rolled loop would keep the spinors in memory */
        take_hop(sum, site, links, in, 6);
        take_hop(sum, site, links, in, 7);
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

/* Returns the site's share of the sum. */
XB_FUNCTION real finish_vector(XB_GLOBAL real *out, const XB_GLOBAL real *own_field, unsigned site, unsigned vector,
                               const colour_vector *sum, real alpha, real diagonal, real hopping) {
    colour_vector own[SPINS], result[SPINS];
    load_spinor(own, own_field, site, vector, FIXED_POINT);
#if THEN == THEN_MEASURE
    const real share = measure_site(result, own, sum, diagonal, hopping, SPINS);
#else
    load_spinor(result, out, site, vector, 0);
    const real share = subtract_at_site(result, alpha, own, sum, diagonal, hopping, SPINS);
#endif
    store_spinor(out, site, vector, result, THEN == THEN_MEASURE && FIXED_POINT);
    return share;
}

/* The partial sums of r . r follow those of p . A p. With SUMS_INLINE and `finds_alpha`, every group adds up the
   latter for itself. */
XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in, XB_IN(real) own_field,
                     XB_GLOBAL real *partials, real diagonal, real hopping
#if THEN == THEN_SUBTRACT
                     ,
                     XB_GLOBAL real *scalars, unsigned finds_alpha
#endif
) {
    XB_SHARED real shares[TEAM * BATCH * GROUP_SITES];
    site_t site;
    const int inside = locate_site(&site);
    real alpha[BATCH] = {0};
#if THEN == THEN_SUBTRACT && SUMS_INLINE
    XB_SHARED real scratch[GROUP_SIZE];
    const real pap = sum_for_all(scratch, own_partials(partials, GROUPS));
    alpha[0] = finds_alpha ? find_alpha(scalars, pap) : scalars[CG_ALPHA];
    if (finds_alpha && xb_group() == 0 && xb_item() == 0)
        keep_alpha(scalars, alpha[0]);
#elif THEN == THEN_SUBTRACT
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        alpha[v] = has_vector(&site, v) ? scalars[(site.first_vector + v) * CG_SCALARS + CG_ALPHA] : 0;
#endif
    XB_SHARED_POINTER real *share = shares + site.first_vector * GROUP_SITES + site.in_group;
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        share[v * GROUP_SITES] = 0;
    if (inside) {
        colour_vector sum[BATCH * SPINS];
        sum_hops(sum, &site, links, in);
        XB_UNROLL
        for (int v = 0; v < BATCH; v++)
            if (has_vector(&site, v))
                share[v * GROUP_SITES] = finish_vector(out, own_field, site.index, site.first_vector + v,
                                                       sum + v * SPINS, alpha[v], diagonal, hopping);
    }
    store_partial_sums(partials + (THEN == THEN_SUBTRACT ? (offset_t)VECTORS * GROUPS : 0), shares);
}

#endif
