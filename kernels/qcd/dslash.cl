/* The Dslash of ACTION to the sites of PARITY, followed by the EPILOGUE. */
#include "qcd/terms.h"

#include "qcd/epilogue.h"
#include "reduce.h"

#if EPILOGUE == EPILOGUE_STORE

XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in, XB_IN(real) inbox, XB_IN(unsigned) border,
                     xb_pass pass, XB_IN(real) terms) {
    site_t site;
    const int inside = locate_in_pass(&site, &pass, border);
    colour_vector sum[BATCH * SPINS];
#if ACTION == ACTION_MOBIUS
    XB_SHARED fifth_pack traded[FIFTH_SHARED_PACKS];
    clear_spinor(sum, SPINS);
    if (inside)
        dslash_at_site(sum, &site, links, in, inbox + pass.first_ghost, terms);
    multiply_by_fifth(sum, traded, terms, TERM == TERM_DAGGER_ON_SUM);
    if (!inside)
        return;
#else
    if (!inside)
        return;
    dslash_at_site(sum, &site, links, in, inbox + pass.first_ghost, terms);
#endif
    XB_UNROLL
    for (int v = 0; v < BATCH; v++)
        if (has_vector(&site, v))
            store_spinor(out, site.index, site.first_vector + v, sum + v * SPINS, FIXED_POINT);
}

#else

#define SUMS SUMS_OF(EPILOGUE)

/* `scalars` is the other field of EPILOGUE_PRODUCT. */
typedef struct {
    XB_GLOBAL real *out;
    const XB_GLOBAL real *own, *scalars, *terms;
    real diagonal, hopping;
} operands;

/* Gives the site's shares of the sums. */
XB_FUNCTION void finish_vector(real *shares, const operands *o, unsigned site, unsigned vector,
                               const colour_vector *sum) {
    colour_vector own[SPINS], result[SPINS];
    load_spinor(own, o->own, site, vector, FIXED_POINT);
#if TERM == TERM_ON_OWN
    multiply_by_clover(own, o->terms, site);
#endif
#if EPILOGUE == EPILOGUE_MEASURE
    *shares = measure_site(result, own, sum, o->diagonal, o->hopping, HOPS_AS(ACTION));
#elif EPILOGUE == EPILOGUE_PRODUCT
    colour_vector other[SPINS];
    load_spinor(other, o->scalars, site, vector, FIXED_POINT);
    multiply_at_site(result, shares, other, own, sum, o->diagonal, o->hopping, SPINS);
#elif EPILOGUE == EPILOGUE_RESIDUAL
    load_spinor(result, o->out, site, vector, 0);
    *shares = leave_residual(result, own, sum, o->diagonal, o->hopping, SPINS);
#else
    load_spinor(result, o->out, site, vector, 0);
    *shares = subtract_at_site(result, o->scalars[vector / LS * CG_SCALARS + CG_ALPHA], own, sum, o->diagonal,
                               o->hopping, HOPS_AS(ACTION));
#endif
    store_spinor(o->out, site, vector, result,
                 ((EPILOGUE == EPILOGUE_MEASURE) | (EPILOGUE == EPILOGUE_PRODUCT)) ? FIXED_POINT : 0);
}

#if ACTION == ACTION_MOBIUS

/* The group has one vector, and so one sum. */
XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in, XB_IN(real) inbox, XB_IN(unsigned) border,
                     xb_pass pass, XB_IN(real) terms, XB_IN(real) own_field, XB_OUT(real) partials, XB_IN(real) scalars,
                     real diagonal, real hopping) {
    XB_SHARED fifth_pack traded[TERM == TERM_NONE ? 1 : FIFTH_SHARED_PACKS];
    XB_SHARED real scratch[GROUP_SIZE];
    const operands o = {out, own_field, scalars, terms, diagonal, hopping};
    site_t site;
    const int inside = locate_in_pass(&site, &pass, border);
    colour_vector sum[SPINS];
    clear_spinor(sum, SPINS);
    if (inside)
        dslash_at_site(sum, &site, links, in, inbox + pass.first_ghost, terms);
    if (TERM != TERM_NONE)
        multiply_by_fifth(sum, traded, terms, TERM == TERM_DAGGER_ON_SUM);
    real share = 0;
    if (inside)
        finish_vector(&share, &o, site.index, site.first_vector, sum);
    store_partial_sum(partials + (offset_t)(xb_group() % TURNS) * pass.partials + pass.first_partial +
                          xb_group() / TURNS,
                      scratch, share);
}

#else

#define STRANDS 8
#define ROWS (VECTORS * SUMS)

/* Each sum has GROUP_SITES shares in a row. They are added in a fixed order, so that sums repeat bit for bit. */
XB_FUNCTION void store_partial_sums(XB_GLOBAL real *partials, XB_SHARED_POINTER real *shares, const xb_pass *pass) {
    xb_barrier();
    XB_UNROLL
    for (unsigned first = 0; first < ROWS * STRANDS; first += GROUP_SIZE) {
        const unsigned number = first + xb_item();
        if (number >= ROWS * STRANDS)
            continue;
        XB_SHARED_POINTER real *strand = shares + number / STRANDS * GROUP_SITES + number % STRANDS;
        real sum = 0;
        XB_UNROLL
        for (int i = 0; i < GROUP_SITES; i += STRANDS)
            sum += strand[i];
        *strand = sum;
    }
    xb_barrier();
    if (xb_item() < ROWS) {
        real sum = 0;
        XB_UNROLL
        for (int i = 0; i < STRANDS; i++)
            sum += shares[xb_item() * GROUP_SITES + i];
        partials[(offset_t)xb_item() * pass->partials + pass->first_partial + xb_group()] = sum;
    }
}

XB_KERNEL qcd_dslash(XB_OUT(real) out, XB_IN(real) links, XB_IN(real) in, XB_IN(real) inbox, XB_IN(unsigned) border,
                     xb_pass pass, XB_IN(real) terms, XB_IN(real) own_field, XB_OUT(real) partials, XB_IN(real) scalars,
                     real diagonal, real hopping) {
    XB_SHARED real shares[TEAM * BATCH * SUMS * GROUP_SITES];
    const operands o = {out, own_field, scalars, terms, diagonal, hopping};
    site_t site;
    const int inside = locate_in_pass(&site, &pass, border);
    XB_SHARED_POINTER real *share = shares + site.first_vector * SUMS * GROUP_SITES + site.in_group;
    XB_UNROLL
    for (int row = 0; row < BATCH * SUMS; row++)
        share[row * GROUP_SITES] = 0;
    if (inside) {
        colour_vector sum[BATCH * SPINS];
        dslash_at_site(sum, &site, links, in, inbox + pass.first_ghost, terms);
        XB_UNROLL
        for (int v = 0; v < BATCH; v++) {
            if (!has_vector(&site, v))
                continue;
            real own_shares[SUMS];
            finish_vector(own_shares, &o, site.index, site.first_vector + v, sum + v * SPINS);
            XB_UNROLL
            for (int i = 0; i < SUMS; i++)
                share[(v * SUMS + i) * GROUP_SITES] = own_shares[i];
        }
    }
    store_partial_sums(partials, shares, &pass);
}

#endif

#endif
