/* CG's x += alpha p and p = r + beta p. The outputs may be the inputs. A group takes sites of one vector.
   With SUMS_INLINE every group finds beta for itself, from the `count` partial sums of r . r, which follow as many of p
   . A p. */
#include "qcd/accessors.h"
#include "qcd/recurrence.h"
#include "reduce.h"

XB_KERNEL qcd_update(XB_GLOBAL real *new_x, XB_GLOBAL real *new_p, const XB_GLOBAL real *old_x,
                     const XB_GLOBAL real *old_p, XB_IN(real) residual, XB_GLOBAL real *scalars, unsigned sites
#if SUMS_INLINE
                     ,
                     XB_IN(real) partials, unsigned count
#endif
) {
    const unsigned vector = xb_group() % VECTORS, site = xb_group() / VECTORS * GROUP_SIZE + xb_item();
    XB_GLOBAL real *cg = scalars + vector * CG_SCALARS;
    const real moves = cg[CG_MOVES], alpha = cg[CG_ALPHA];
    colour_vector x[SPINS], p[SPINS], r[SPINS];
    if (site < sites) {
        load_spinor(p, old_p, site, vector, FIXED_POINT);
        load_spinor(x, old_x, site, vector, 0);
        load_spinor(r, residual, site, vector, 0);
    }
#if SUMS_INLINE
    XB_SHARED real scratch[GROUP_SIZE];
    const real rr = sum_for_all(scratch, own_partials(partials + count, count)), beta = find_beta(cg, rr);
    if (xb_group() == 0 && xb_item() == 0)
        keep_beta(cg, rr, beta);
#else
    const real beta = cg[CG_BETA];
#endif
    if (site < sites && moves != 0) {
        add_scaled(x, alpha, p, SPINS);
        add_scaled(r, beta, p, SPINS);
        store_spinor(new_x, site, vector, x, 0);
        store_spinor(new_p, site, vector, r, FIXED_POINT);
    }
}
