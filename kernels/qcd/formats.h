/* Between stored words and links or spinors; qcd/encoding.h describes the formats. */
#ifndef XB_QCD_FORMATS_H
#define XB_QCD_FORMATS_H

#include "qcd/su3.h"
#include "qcd/tables.h"

/* NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): a site has at most 24 words */

/* Put under the exponent of 256, a code c reads as 256 + c / 32768. That is cheaper than converting an integer. */
XB_FUNCTION complex_t fixed_pair(real word) {
    return complex_of(real_of((bits_of(word) & 0xffffU) | 0x43800000U) - 257,
                      real_of((bits_of(word) >> 16) | 0x43800000U) - 257);
}

/* Adding 2^23 rounds to an integer, in the low bits. */
XB_FUNCTION real fixed_word(complex_t z, real steps) {
    const real low = z.re * steps + (0x800000 + 32768), high = z.im * steps + (0x800000 + 32768);
    return real_of((bits_of(low) & 0xffffU) | bits_of(high) << 16);
}

XB_FUNCTION complex_t stored_pair(const real *words, int pair, int fixed) {
    return fixed ? fixed_pair(words[pair]) : complex_of(words[2 * pair], words[2 * pair + 1]);
}

/* -1 if the word's lowest bit is set, else 1. */
XB_FUNCTION real hidden_sign(real word) {
    return real_of(bits_of(word) << (8 * sizeof(scalar) - 1) | bits_of(spread(1)));
}

/* A link from 8 reals. With h = 1 + i s, g = 2 / (|h|^2 + |z1|^2 + |z2|^2) and k = 2 / (1 + t^2 + |w|^2):
       row 0 = +-(g h - 1, g z1, g z2)
       row 1 = (0, b1, b2) - g (b1 conj z1 + b2 conj z2) (h, z1, z2) / conj h,    (b1, b2) = +-(k - 1 + i k t, k w) */
typedef struct {
    real s, sign, signed_g, g_over_hh;
    complex_t z1, z2, b1, b2, phase; /* qcd/factored.h uses the phase, +-conj h / h */
} factored_link;

XB_FUNCTION factored_link factored_from_words(const real *words, int fixed) {
    const complex_t s_and_t = stored_pair(words, 0, fixed), z1 = stored_pair(words, 1, fixed),
                    z2 = stored_pair(words, 2, fixed), w = stored_pair(words, 3, fixed);
    const real s = s_and_t.re, t = s_and_t.im;
    const real sign0 = hidden_sign(words[0]), sign1 = hidden_sign(words[fixed ? 3 : 6]);
    const real hh = 1 + s * s, n = hh + z1.re * z1.re + z1.im * z1.im + z2.re * z2.re + z2.im * z2.im;
    const real m = 1 + t * t + w.re * w.re + w.im * w.im;
    const real two_over_all = 2 * reciprocal(hh * n * m), g_over_hh = two_over_all * m;
    const real k = sign1 * (hh * n) * two_over_all, signed_g_over_hh = sign0 * g_over_hh, turn = signed_g_over_hh * n;
    const factored_link link = {s,
                                sign0,
                                signed_g_over_hh * hh,
                                g_over_hh,
                                z1,
                                z2,
                                complex_of(k - sign1, k * t),
                                complex_of(k * w.re, k * w.im),
                                complex_of(turn - sign0, -turn * s)};
    return link;
}

XB_FUNCTION void rebuild_two_rows(su3 *u, const real *words, int fixed) {
    const factored_link link = factored_from_words(words, fixed);
    const complex_t z1 = link.z1, z2 = link.z2, b1 = link.b1, b2 = link.b2;
    const real s = link.s, g = link.signed_g, g_over_hh = link.g_over_hh;
    u->row[0].colour[0] = complex_of(g - link.sign, g * s);
    u->row[0].colour[1] = complex_of(g * z1.re, g * z1.im);
    u->row[0].colour[2] = complex_of(g * z2.re, g * z2.im);

    const real overlap_re = g_over_hh * (b1.re * z1.re + b1.im * z1.im + b2.re * z2.re + b2.im * z2.im);
    const real overlap_im = g_over_hh * (b1.im * z1.re - b1.re * z1.im + b2.im * z2.re - b2.re * z2.im);
    const complex_t c = complex_of(overlap_re - overlap_im * s, overlap_im + overlap_re * s);
    u->row[1].colour[0] = complex_of(c.im * s - c.re, -c.im - c.re * s);
    u->row[1].colour[1] = complex_of(b1.re - c.re * z1.re + c.im * z1.im, b1.im - c.re * z1.im - c.im * z1.re);
    u->row[1].colour[2] = complex_of(b2.re - c.re * z2.re + c.im * z2.im, b2.im - c.re * z2.im - c.im * z2.re);
}

XB_FUNCTION su3 link_from_words(const real *words, int reals, int fixed) {
    su3 u;
    if (reals == 8) {
        rebuild_two_rows(&u, words, fixed);
    } else {
        XB_UNROLL
        for (int i = 0; i < 9; i++)
            if (2 * i < reals)
                u.row[i / 3].colour[i % 3] = stored_pair(words, i, fixed);
    }
    if (reals != 18)
        rebuild_last_row(&u);
    return u;
}

/* exp(i phi) from tan(phi / 2). In fixed point the two hops along a direction share a word. */
XB_FUNCTION complex_t phase_from_word(real word, int hop, int fixed) {
    const real t = !fixed ? word : hop % 2 ? fixed_pair(word).im : fixed_pair(word).re;
    const real g = 2 * reciprocal(1 + t * t);
    return complex_of(g - 1, g * t);
}

XB_FUNCTION void spinor_from_words(colour_vector *f, const real *words, int spins, int fixed) {
    FOR_COMPONENTS (i, spins) {
        const complex_t z = stored_pair(words, i, fixed);
        f[i / 3].colour[i % 3] = fixed ? complex_of(z.re * words[3 * spins], z.im * words[3 * spins]) : z;
    }
}

XB_FUNCTION void spinor_to_words(real *words, const colour_vector *f, int spins, int fixed) {
    real largest = spread(1e-30F);
    FOR_COMPONENTS (i, spins)
        largest = larger_magnitude(larger_magnitude(largest, f[i / 3].colour[i % 3].re), f[i / 3].colour[i % 3].im);
    FOR_COMPONENTS (i, spins) {
        const complex_t z = f[i / 3].colour[i % 3];
        if (fixed)
            words[i] = fixed_word(z, 32767 * reciprocal(largest));
        else
            words[2 * i] = z.re, words[2 * i + 1] = z.im;
    }
    if (fixed)
        words[3 * spins] = largest * (32768.0F / 32767);
}

/* NOLINTEND(bugprone-implicit-widening-of-multiplication-result) */

#endif
