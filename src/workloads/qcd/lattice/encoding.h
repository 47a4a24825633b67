/* Between links or spinors and the words that a device stores; kernels/qcd/formats.h is the other side of this.

   Fixed point: a code c stands for (c - 32768) / 32768, and a word holds two codes, the first in its low half. A
   spinor's numbers are to be multiplied by its last word, which makes the largest of them code 1 or 65535.

   8 reals: row 0 is a point on a 5-sphere. A reflection takes it to (-1, 0, 0), and row 1 with it to (0, b1, b2), a
   point on a 3-sphere. Each is negated if need be to lie in the northern half, and projected from the south pole. So
   all eight coordinates lie in [-1, 1], no link is near a singularity, and the unit matrix is all zeros. The two signs
   are the lowest bits of coordinates 0 and 6. */
#ifndef XB_QCD_LATTICE_ENCODING_H
#define XB_QCD_LATTICE_ENCODING_H

#include "harness/validation.h"
#include "workloads/qcd/lattice/colour.h"
#include "workloads/qcd/lattice/layout.h"

enum { XB_MAX_WORDS = 6 * XB_MAX_SPINS };

typedef union {
    float fp32[XB_MAX_WORDS];
    double fp64[XB_MAX_WORDS];
    uint32_t bits32[XB_MAX_WORDS];
    uint64_t bits64[XB_MAX_WORDS];
} xb_words;

void xb_encode_link(const xb_qcd_layout *layout, xb_su3 u, xb_words *words);
void xb_encode_spinor(const xb_qcd_layout *layout, const xb_colour *spinor, xb_words *words);

/* Counts poison and NaN in `stats`. */
void xb_decode_spinor(const xb_qcd_layout *layout, const xb_words *words, xb_colour *spinor,
                      xb_error_statistics *stats);

#endif
