/* product = K p. With UPDATES, CG's x += alpha p and p = r + beta p come first. A group takes sites of one vector. */
#include "qcd/accessors.h"
#include "qcd/fifth.h"

XB_KERNEL qcd_fifth(XB_OUT(real) product, XB_GLOBAL real *direction, XB_IN(real) k, unsigned sites
#if UPDATES
                    ,
                    XB_OUT(real) solution, XB_IN(real) residual, XB_IN(real) scalars
#endif
) {
    XB_SHARED fifth_pack traded[FIFTH_SHARED_PACKS];
    const unsigned item = xb_item(), vector = xb_group() % (VECTORS / LS), spinor = vector * LS + item / RUN % LS;
    const unsigned site = xb_group() / (VECTORS / LS) * (GROUP_SIZE / LS) + item / (RUN * LS) * RUN + item % RUN;
#if UPDATES
    const XB_GLOBAL real *cg = scalars + vector * CG_SCALARS;
    const int moves = site < sites && cg[CG_MOVES] != 0;
#else
    const int moves = site < sites;
#endif
    colour_vector p[SPINS];
    clear_spinor(p, SPINS);
    if (moves) {
        load_spinor(p, direction, site, spinor, FIXED_POINT);
#if UPDATES
        colour_vector x[SPINS], r[SPINS];
        load_spinor(x, solution, site, spinor, 0);
        load_spinor(r, residual, site, spinor, 0);
        add_scaled(x, cg[CG_ALPHA], p, SPINS);
        add_scaled(r, cg[CG_BETA], p, SPINS);
        store_spinor(solution, site, spinor, x, 0);
        store_spinor(direction, site, spinor, r, FIXED_POINT);
        XB_UNROLL
        for (int spin = 0; spin < SPINS; spin++)
            p[spin] = r[spin];
#endif
    }
    multiply_by_fifth(p, traded, k, 0);
    if (moves)
        store_spinor(product, site, spinor, p, FIXED_POINT);
}
