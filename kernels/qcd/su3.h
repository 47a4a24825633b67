/* Colour algebra. `real` is a scalar in GPU kernels, and a SIMD vector of sites in the cpu backend. */
#ifndef XB_QCD_SU3_H
#define XB_QCD_SU3_H

typedef struct {
    real re, im;
} complex_t;

typedef struct {
    complex_t colour[3];
} colour_vector;

typedef struct {
    colour_vector row[3];
} su3;

/* conj(a b - c d) */
XB_FUNCTION complex_t conjugate_minor(complex_t a, complex_t b, complex_t c, complex_t d) {
    complex_t minor;
    minor.re = a.re * b.re - a.im * b.im - c.re * d.re + c.im * d.im;
    minor.im = c.re * d.im + c.im * d.re - a.re * b.im - a.im * b.re;
    return minor;
}

/* A link from its 12 or 18 stored reals. With 12, row 2 is conj(row 0 x row 1). */
XB_FUNCTION su3 link_from_reals(const real *stored, int count) {
    su3 u;
    XB_UNROLL
    for (int i = 0; i < 18; i += 2)
        if (i < count) {
            u.row[i / 6].colour[i / 2 % 3].re = stored[i];
            u.row[i / 6].colour[i / 2 % 3].im = stored[i + 1];
        }
    if (count == 12) {
        const complex_t *a = u.row[0].colour, *b = u.row[1].colour;
        u.row[2].colour[0] = conjugate_minor(a[1], b[2], a[2], b[1]);
        u.row[2].colour[1] = conjugate_minor(a[2], b[0], a[0], b[2]);
        u.row[2].colour[2] = conjugate_minor(a[0], b[1], a[1], b[0]);
    }
    return u;
}

/* u v */
XB_FUNCTION colour_vector link_times(const su3 *u, const colour_vector *v) {
    colour_vector product;
    XB_UNROLL
    for (int i = 0; i < 3; i++) {
        const complex_t *a = u->row[i].colour, *b = v->colour;
        product.colour[i].re = a[0].re * b[0].re - a[0].im * b[0].im + a[1].re * b[1].re - a[1].im * b[1].im +
                               a[2].re * b[2].re - a[2].im * b[2].im;
        product.colour[i].im = a[0].re * b[0].im + a[0].im * b[0].re + a[1].re * b[1].im + a[1].im * b[1].re +
                               a[2].re * b[2].im + a[2].im * b[2].re;
    }
    return product;
}

/* sum += factor v */
XB_FUNCTION void add_scaled(colour_vector *sum, real factor, colour_vector v) {
    XB_UNROLL
    for (int i = 0; i < 3; i++) {
        sum->colour[i].re += factor * v.colour[i].re;
        sum->colour[i].im += factor * v.colour[i].im;
    }
}

#endif
