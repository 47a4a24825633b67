/* Staggered Dslash:  out(n) = sum_mu eta_mu(n) [ U_mu(n) in(n + mu) - U_mu(n - mu)^+ in(n - mu) ].
   A work item computes BATCH vectors at one site, so that they share each link. */
#include "qcd/accessors.h"

/* eta_mu, the minus of a backward hop, and the antiperiodic boundary in t. A negated link is not in SU(3) and
   could not be rebuilt from two rows, so none of these is stored. */
XB_FUNCTION real hop_sign(const site_t *site, int hop) {
    const int mu = hop / 2;
    const unsigned eta = (mu > 0 ? site->x : 0) + (mu > 1 ? site->y : 0) + (mu > 2 ? site->z : 0);
    return (eta + hop + (mu == 3 && wraps(site, hop))) % 2 ? (real)-1 : (real)1;
}

/* The last work item of a team may have fewer than BATCH vectors. */
XB_FUNCTION int has_vector(const site_t *site, int v) {
    return VECTORS % BATCH == 0 || site->first_vector + v < VECTORS;
}

XB_KERNEL staggered_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in) {
    site_t site;
    if (!locate_site(&site))
        return;
    colour_vector sum[BATCH];
    XB_UNROLL
    for (int v = 0; v < BATCH; v++) {
        const colour_vector zero = {{{0, 0}, {0, 0}, {0, 0}}};
        sum[v] = zero;
    }
    XB_UNROLL_IF_ROOMY
    for (int hop = 0; hop < HOPS; hop++) {
        const unsigned from = neighbour(&site, hop);
        const real sign = hop_sign(&site, hop);
        colour_vector term[BATCH];
        XB_UNROLL
        for (int v = 0; v < BATCH; v++)
            term[v] = load_vector(in, from, site.first_vector + (has_vector(&site, v) ? v : 0));
        if (link_is_stored(&site, hop)) {
            const su3 link = load_link(links, &site, hop);
            XB_UNROLL
            for (int v = 0; v < BATCH; v++)
                term[v] = link_times(&link, &term[v]);
        }
        XB_UNROLL
        for (int v = 0; v < BATCH; v++)
            add_scaled(&sum[v], sign, term[v]);
    }
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        if (has_vector(&site, v))
            store_vector(out, site.index, site.first_vector + v, &sum[v]);
}
