/* A link of 8 reals, applied without forming its matrix, which saves a third of the arithmetic. In the names of
   formats.h, with u = (h, z1, z2), the link is a reflection and then a rotation in the last two colours:

       y = v - (g / conj h) (u . v) conj u
       U v = (-+y0, b1 y1 + b2 y2, +-(conj h / h) (conj b1 y2 - conj b2 y1)) */
#ifndef XB_QCD_FACTORED_H
#define XB_QCD_FACTORED_H

#include "qcd/formats.h"

XB_FUNCTION colour_vector factored_times(const factored_link *u, const colour_vector *f) {
    const complex_t *v = f->colour;
    const complex_t hv = complex_of(v[0].re - u->s * v[0].im, v[0].im + u->s * v[0].re);
    const complex_t dot = plus_product(plus_product(hv, u->z1, v[1]), u->z2, v[2]);
    const complex_t c = complex_of(u->g_over_hh * (u->s * dot.im - dot.re), u->g_over_hh * (-dot.im - u->s * dot.re));
    const complex_t y1 = plus_product(v[1], conjugate(u->z1), c), y2 = plus_product(v[2], conjugate(u->z2), c);
    const complex_t across = plus_product(complex_product(conjugate(u->b1), y2), complex_of(-u->b2.re, u->b2.im), y1);
    colour_vector product;
    product.colour[0] = complex_of(u->signed_g * dot.re - u->sign * v[0].re, u->signed_g * dot.im - u->sign * v[0].im);
    product.colour[1] = plus_product(complex_product(u->b1, y1), u->b2, y2);
    product.colour[2] = complex_product(u->phase, across);
    return product;
}

#endif
