/* Colour vectors and SU(3) matrices on the host, in fp64. */
#ifndef XB_QCD_LATTICE_COLOUR_H
#define XB_QCD_LATTICE_COLOUR_H

#include <complex.h>
#include <math.h>

typedef struct {
    double complex c[3];
} xb_colour;

typedef struct {
    double complex m[3][3];
} xb_su3;

/* clang does not get CMPLX from the C library. */
static inline double complex xb_complex(double re, double im) {
    return __builtin_complex(re, im);
}

/* a b, without the language's slow care for infinities. */
static inline double complex xb_times(double complex a, double complex b) {
    return xb_complex(creal(a) * creal(b) - cimag(a) * cimag(b), creal(a) * cimag(b) + cimag(a) * creal(b));
}

static inline xb_su3 xb_su3_unit(void) {
    return (xb_su3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

static inline xb_su3 xb_su3_dagger(xb_su3 u) {
    xb_su3 result;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        result.m[i / 3][i % 3] = conj(u.m[i % 3][i / 3]);
    return result;
}

static inline xb_su3 xb_su3_product(xb_su3 a, xb_su3 b) {
    xb_su3 result;
#pragma GCC unroll 9
    for (int i = 0; i < 3; i++)
#pragma GCC unroll 9
        for (int j = 0; j < 3; j++)
            result.m[i][j] =
                xb_times(a.m[i][0], b.m[0][j]) + xb_times(a.m[i][1], b.m[1][j]) + xb_times(a.m[i][2], b.m[2][j]);
    return result;
}

/* a + factor b */
static inline xb_su3 xb_su3_add(xb_su3 a, double factor, xb_su3 b) {
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        a.m[i / 3][i % 3] += factor * b.m[i / 3][i % 3];
    return a;
}

static inline void xb_add_colour(xb_colour *sum, double factor, xb_colour v) {
#pragma GCC unroll 9
    for (int c = 0; c < 3; c++)
        sum->c[c] += factor * v.c[c];
}

static inline xb_colour xb_su3_apply(xb_su3 u, xb_colour v) {
    xb_colour result;
#pragma GCC unroll 9
    for (int i = 0; i < 3; i++)
        result.c[i] = xb_times(u.m[i][0], v.c[0]) + xb_times(u.m[i][1], v.c[1]) + xb_times(u.m[i][2], v.c[2]);
    return result;
}

/* The sum of conj(a) b. */
static inline double complex xb_inner_product(const double complex a[3], const double complex b[3]) {
    return xb_times(conj(a[0]), b[0]) + xb_times(conj(a[1]), b[1]) + xb_times(conj(a[2]), b[2]);
}

static inline void xb_normalise(double complex row[3]) {
    const double scale = 1 / sqrt(creal(xb_inner_product(row, row)));
#pragma GCC unroll 9
    for (int j = 0; j < 3; j++)
        row[j] *= scale;
}

static inline double xb_largest_part(double complex z) {
    return fmax(fabs(creal(z)), fabs(cimag(z)));
}

/* Makes row 2 conj(row 0 x row 1). */
static inline xb_su3 xb_with_last_row(xb_su3 u) {
    u.m[2][0] = conj(xb_times(u.m[0][1], u.m[1][2]) - xb_times(u.m[0][2], u.m[1][1]));
    u.m[2][1] = conj(xb_times(u.m[0][2], u.m[1][0]) - xb_times(u.m[0][0], u.m[1][2]));
    u.m[2][2] = conj(xb_times(u.m[0][0], u.m[1][1]) - xb_times(u.m[0][1], u.m[1][0]));
    return u;
}

/* Normalises row 0, makes row 1 orthonormal to it, and rebuilds row 2. */
static inline xb_su3 xb_reunitarise(xb_su3 u) {
    xb_normalise(u.m[0]);
    const double complex overlap = xb_inner_product(u.m[0], u.m[1]);
#pragma GCC unroll 9
    for (int j = 0; j < 3; j++)
        u.m[1][j] -= xb_times(overlap, u.m[0][j]);
    xb_normalise(u.m[1]);
    return xb_with_last_row(u);
}

/* The norm of what reunitarising changes. It is NaN if an entry is. */
static inline double xb_distance_from_su3(xb_su3 u) {
    const xb_su3 nearby = xb_reunitarise(u);
    double sum = 0;
    for (int i = 0; i < 9; i++) {
        const double complex change = nearby.m[i / 3][i % 3] - u.m[i / 3][i % 3];
        sum += creal(change) * creal(change) + cimag(change) * cimag(change);
    }
    return sqrt(sum);
}

#endif
