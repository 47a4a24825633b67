/* CG's x += alpha p and p = r + beta p. The outputs may be the inputs. A group takes sites of one vector. */
#include "qcd/accessors.h"

XB_KERNEL qcd_update(XB_GLOBAL real *new_x, XB_GLOBAL real *new_p, const XB_GLOBAL real *old_x,
                     const XB_GLOBAL real *old_p, XB_IN(real) residual, XB_IN(real) scalars, unsigned sites) {
    const unsigned vector = xb_group() % VECTORS, site = xb_group() / VECTORS * GROUP_SIZE + xb_item();
    if (site >= sites)
        return;
    const XB_GLOBAL real *cg = scalars + vector * CG_SCALARS;
    const real moves = cg[CG_MOVES], alpha = cg[CG_ALPHA], beta = cg[CG_BETA];
    if (moves == 0)
        return;
    colour_vector x[SPINS], p[SPINS], r[SPINS];
    load_spinor(p, old_p, site, vector, FIXED_POINT);
    load_spinor(x, old_x, site, vector, 0);
    load_spinor(r, residual, site, vector, 0);
    add_scaled(x, alpha, p, SPINS);
    add_scaled(r, beta, p, SPINS);
    store_spinor(new_x, site, vector, x, 0);
    store_spinor(new_p, site, vector, r, FIXED_POINT);
}
