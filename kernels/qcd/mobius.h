/* Moebius's K = (b5 + c5 T) (u + w T)^-1. On each chirality T shifts along the fifth dimension, and multiplies by -m
   where it wraps. */
#ifndef XB_QCD_MOBIUS_H
#define XB_QCD_MOBIUS_H

#include "qcd/su3.h"
#include "qcd/tables.h"

/* Replaces the ls reals of one component, `stride` apart, with half their product, since mixing the chiralities twice
   doubles it. y = u E^-1 f obeys y_s = f_s + rho y_(s-1), so one pass finds what wraps around, and a second the rest.
 */
XB_FUNCTION void sweep_fifth(XB_SHARED_POINTER real *column, int stride, int ls, int is_backward, const scalar *k) {
    const scalar rho = k[FIFTH_RHO], on_own = k[FIFTH_ON_OWN], on_earlier = k[FIFTH_ON_EARLIER];
    const int first = is_backward ? (ls - 1) * stride : 0, step = is_backward ? -stride : stride;
    real y = spread(0);
    XB_UNROLL
    for (int s = 0; s < ls; s++)
        y = rho * y + column[first + s * step];
    y *= k[FIFTH_CLOSURE];
    XB_UNROLL
    for (int s = 0; s < ls; s++) {
        const real f = column[first + s * step];
        column[first + s * step] = on_own * f + on_earlier * y;
        y = rho * y + f;
    }
}

#endif
