#include "workloads/qcd/lattice/encoding.h"

enum { ZERO_CODE = 32768, LAST_CODE = 65535, ANY_BIT = -1 };

/* The nearest code, or the nearest whose lowest bit is given. */
static uint32_t code_of(double number, int lowest_bit) {
    const double step = lowest_bit == ANY_BIT ? 1 : 2, first = lowest_bit == 1 ? 1 : 0;
    const double steps = (ZERO_CODE * (1 + number) - first) / step + 0.5, max = (LAST_CODE + 1) / step - 1;
    return (uint32_t)first + (uint32_t)step * (uint32_t)(steps > max ? max : steps > 0 ? steps : 0);
}

/* `lowest_bit` goes into the pair's first number. */
static void put_pair(const xb_qcd_layout *layout, xb_words *words, size_t pair, double complex z, int lowest_bit) {
    if (layout->fixed_point) {
        words->bits32[pair] = code_of(creal(z), lowest_bit) | code_of(cimag(z), ANY_BIT) << 16;
        return;
    }
    if (layout->real_size == sizeof(float))
        words->fp32[2 * pair] = (float)creal(z), words->fp32[2 * pair + 1] = (float)cimag(z);
    else
        words->fp64[2 * pair] = creal(z), words->fp64[2 * pair + 1] = cimag(z);
    if (lowest_bit != ANY_BIT && layout->real_size == sizeof(float))
        words->bits32[2 * pair] = (words->bits32[2 * pair] & ~UINT32_C(1)) | (uint32_t)lowest_bit;
    else if (lowest_bit != ANY_BIT)
        words->bits64[2 * pair] = (words->bits64[2 * pair] & ~UINT64_C(1)) | (uint64_t)lowest_bit;
}

static void encode_eight_reals(const xb_qcd_layout *layout, const xb_su3 *u, xb_words *words) {
    const double complex *a = u->m[0], *b = u->m[1];
    const double sign0 = creal(a[0]) < 0 ? -1 : 1, to_plane0 = sign0 / (1 + fabs(creal(a[0])));
    const double s = cimag(a[0]) * to_plane0;
    const double complex z1 = a[1] * to_plane0, z2 = a[2] * to_plane0;
    const double complex b0_over_h = b[0] * xb_complex(1, -s) / (1 + s * s);
    const double complex b1 = b[1] - b0_over_h * z1, b2 = b[2] - b0_over_h * z2;
    const double sign1 = creal(b1) < 0 ? -1 : 1, to_plane1 = sign1 / (1 + fabs(creal(b1)));
    put_pair(layout, words, 0, xb_complex(s, cimag(b1) * to_plane1), sign0 < 0);
    put_pair(layout, words, 1, z1, ANY_BIT);
    put_pair(layout, words, 2, z2, ANY_BIT);
    put_pair(layout, words, 3, b2 * to_plane1, sign1 < 0);
}

void xb_encode_link(const xb_qcd_layout *layout, xb_su3 u, xb_words *words) {
    if (layout->link_reals == 8) {
        encode_eight_reals(layout, &u, words);
        return;
    }
    for (size_t i = 0; i < layout->link_reals / 2; i++)
        put_pair(layout, words, i, u.m[i / 3][i % 3], ANY_BIT);
}

void xb_encode_spinor(const xb_qcd_layout *layout, const xb_colour *spinor, xb_words *words) {
    const size_t pairs = 3 * (size_t)layout->spins;
    double to_unit = 1;
    if (layout->fixed_point) {
        double largest = 1e-30;
        for (size_t i = 0; i < pairs; i++)
            largest = fmax(largest, xb_largest_part(spinor[i / 3].c[i % 3]));
        words->fp32[pairs] = (float)(largest * ZERO_CODE / (ZERO_CODE - 1));
        to_unit = 1 / (double)words->fp32[pairs];
    }
    for (size_t i = 0; i < pairs; i++)
        put_pair(layout, words, i, spinor[i / 3].c[i % 3] * to_unit, ANY_BIT);
}

void xb_decode_spinor(const xb_qcd_layout *layout, const xb_words *words, xb_colour *spinor,
                      xb_error_statistics *stats) {
    const size_t pairs = 3 * (size_t)layout->spins;
    const double step = layout->fixed_point ? xb_stats_load(stats, words, sizeof(float), pairs) / ZERO_CODE : 0;
    for (size_t i = 0; i < pairs; i++)
        spinor[i / 3].c[i % 3] = layout->fixed_point
                                     ? xb_complex(step * ((double)(words->bits32[i] & LAST_CODE) - ZERO_CODE),
                                                  step * ((double)(words->bits32[i] >> 16) - ZERO_CODE))
                                     : xb_complex(xb_stats_load(stats, words, layout->real_size, 2 * i),
                                                  xb_stats_load(stats, words, layout->real_size, 2 * i + 1));
}
