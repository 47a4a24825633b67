/* The Dslash of ACTION to the sites of PARITY, followed by the EPILOGUE. */
#include "qcd/stencil.h"

#include "qcd/epilogue.h"

#if EPILOGUE == EPILOGUE_STORE

XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in, XB_IN(real) inbox, XB_IN(unsigned) border,
                     xb_pass pass) {
    site_t site;
    if (!locate_in_pass(&site, &pass, border))
        return;
    colour_vector sum[BATCH * SPINS];
    sum_hops(sum, &site, links, in, inbox + pass.first_ghost);
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        if (has_vector(&site, v))
            store_spinor(out, site.index, site.first_vector + v, sum + v * SPINS, FIXED_POINT);
}

#else

#define STRANDS 8

/* Each vector has GROUP_SITES shares in a row. They are added in a fixed order, so that sums repeat bit for bit. */
XB_FUNCTION void store_partial_sums(XB_GLOBAL real *partials, XB_SHARED_POINTER real *shares, const xb_pass *pass) {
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
        partials[(offset_t)xb_item() * pass->partials + pass->first_partial + xb_group()] = sum;
    }
}

/* Returns the site's share of the sum. */
XB_FUNCTION real finish_vector(XB_GLOBAL real *out, const XB_GLOBAL real *own_field, unsigned site, unsigned vector,
                               const colour_vector *sum, const XB_GLOBAL real *scalars, real diagonal, real hopping) {
    colour_vector own[SPINS], result[SPINS];
    load_spinor(own, own_field, site, vector, FIXED_POINT);
#if EPILOGUE == EPILOGUE_MEASURE
    const real share = measure_site(result, own, sum, diagonal, hopping, ACTION);
#else
    load_spinor(result, out, site, vector, 0);
    const real share =
        subtract_at_site(result, scalars[vector * CG_SCALARS + CG_ALPHA], own, sum, diagonal, hopping, ACTION);
#endif
    store_spinor(out, site, vector, result, EPILOGUE == EPILOGUE_MEASURE && FIXED_POINT);
    return share;
}

XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in, XB_IN(real) inbox, XB_IN(unsigned) border,
                     xb_pass pass, XB_IN(real) own_field, XB_OUT(real) partials, XB_IN(real) scalars, real diagonal,
                     real hopping) {
    XB_SHARED real shares[TEAM * BATCH * GROUP_SITES];
    site_t site;
    const int inside = locate_in_pass(&site, &pass, border);
    XB_SHARED_POINTER real *share = shares + site.first_vector * GROUP_SITES + site.in_group;
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        share[v * GROUP_SITES] = 0;
    if (inside) {
        colour_vector sum[BATCH * SPINS];
        sum_hops(sum, &site, links, in, inbox + pass.first_ghost);
        XB_UNROLL
        for (int v = 0; v < BATCH; v++)
            if (has_vector(&site, v))
                share[v * GROUP_SITES] = finish_vector(out, own_field, site.index, site.first_vector + v,
                                                       sum + v * SPINS, scalars, diagonal, hopping);
    }
    store_partial_sums(partials, shares, &pass);
}

#endif
