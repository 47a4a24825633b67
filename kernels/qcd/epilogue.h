/* What CG does with a Dslash sum while it is in registers. Its matrix is

       staggered:  A = m^2 - D_eo D_oe / 4                       diagonal = m^2,  hopping = -1/4
       Wilson:     A = S^+ S = M M,  M = g5 (1 - kappa^2 H_eo H_oe)     diagonal = 1,  hopping = -kappa^2

   so p . A p is known halfway through A p, and the last Dslash can update the residual without storing A p. */
#ifndef XB_QCD_EPILOGUE_H
#define XB_QCD_EPILOGUE_H

#include "qcd/su3.h"
#include "qcd/tables.h"

/* to += factor (diagonal own + hopping sum), with g5 for Wilson fermions: it swaps the upper and lower spins. */
XB_FUNCTION void add_even_part(colour_vector *to, real factor, const colour_vector *own, const colour_vector *sum,
                               scalar diagonal, scalar hopping, int action) {
    const int spins = SPINS_OF(action);
    XB_UNROLL
    for (int s = 0; s < spins; s++) {
        colour_vector value;
        clear_spinor(&value, 1);
        add_scaled(&value, spread(diagonal), own + s, 1);
        add_scaled(&value, spread(hopping), sum + s, 1);
        add_scaled(to + (action == ACTION_WILSON ? (s + 2) % 4 : s), factor, &value, 1);
    }
}

/* EPILOGUE_MEASURE: makes `out` D_oe p or M p, and returns the site's share of p . A p. For staggered fermions `own` is
   p at the even site that has this odd site's number. */
XB_FUNCTION real measure_site(colour_vector *out, const colour_vector *own, const colour_vector *sum, scalar diagonal,
                              scalar hopping, int action) {
    if (action == ACTION_STAGGERED) {
        *out = *sum;
        return diagonal * squared_norm(own, 1) - hopping * squared_norm(sum, 1);
    }
    clear_spinor(out, SPINS_OF(action));
    add_even_part(out, spread(1), own, sum, diagonal, hopping, action);
    return squared_norm(out, SPINS_OF(action));
}

/* EPILOGUE_SUBTRACT: r -= alpha A p, where `own` is p or M p. Returns the site's share of r . r. */
XB_FUNCTION real subtract_at_site(colour_vector *r, scalar alpha, const colour_vector *own, const colour_vector *sum,
                                  scalar diagonal, scalar hopping, int action) {
    add_even_part(r, spread(-alpha), own, sum, diagonal, hopping, action);
    return squared_norm(r, SPINS_OF(action));
}

#endif
