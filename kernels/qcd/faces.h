/* How ghosts are numbered and stored; src/workloads/qcd/actions/faces.h describes it. The host defines the extents,
   SPLIT, HALO_DEPTH and ACTION, and what accessors.h wants. */
#ifndef XB_QCD_FACES_H
#define XB_QCD_FACES_H

#include "qcd/accessors.h"

#define CARRIED CARRIED_OF(ACTION)
#define GHOST_WORDS GHOST_WORDS_OF(ACTION, FIXED_POINT)
#define PADDED_FACE(mu, extent)                                                                                        \
    ((SPLIT >> (mu)&1) * ((LX / 2U * LY * LZ * LT / (extent)*HALO_DEPTH + LANES - 1) / LANES * LANES))

/* The number of a face's first ghost. Hop 8 gives the end of the last face. */
XB_FUNCTION unsigned first_of_face(int hop) {
    return ((hop > 0) + (hop > 1)) * PADDED_FACE(0, LX) + ((hop > 2) + (hop > 3)) * PADDED_FACE(1, LY) +
           ((hop > 4) + (hop > 5)) * PADDED_FACE(2, LZ) + ((hop > 6) + (hop > 7)) * PADDED_FACE(3, LT);
}

/* Where the ghost's first pack lies. The next ones follow as a spinor's do. */
XB_FUNCTION offset_t ghost_offset(unsigned ghost, unsigned vector) {
    return block_offset(ghost, GHOST_WORDS * VECTORS) + vector * GHOST_WORDS * LANES +
           ghost % LANES * SPINOR_PACK(FIXED_POINT);
}

#endif
