/* Directions 0 to 3 are x, y, z and t, and site n = x + Lx (y + Ly (z + Lz t)). */
#ifndef XB_QCD_LATTICE_LATTICE_H
#define XB_QCD_LATTICE_LATTICE_H

#include "base/text.h"
#include "deck/key.h"

enum { XB_T = 3, XB_EVEN = 0, XB_ODD = 1 };

typedef struct {
    uint32_t extent[4];
} xb_lattice;

/* The value `auto` has zeros for its extents. */
xb_parser xb_parse_lattice;

xb_string xb_show_lattice(const xb_lattice *lattice);

/* Whether copies of the tile fill the lattice, and the lattice's extents are even. */
bool xb_tiles(const xb_lattice *tile, const xb_lattice *lattice);

static inline xb_lattice xb_lattice_of(const xb_value *value) {
    return (xb_lattice){{value->extents[0], value->extents[1], value->extents[2], value->extents[3]}};
}

/* The change in n for a step along mu; direction 4 gives the volume. */
static inline uint64_t xb_stride(const xb_lattice *lattice, int mu) {
    uint64_t stride = 1;
    for (int nu = 0; nu < mu; nu++)
        stride *= lattice->extent[nu];
    return stride;
}

static inline uint64_t xb_volume(const xb_lattice *lattice) {
    return xb_stride(lattice, 4);
}

static inline uint32_t xb_coordinate(const xb_lattice *lattice, uint64_t site, int mu) {
    return (uint32_t)(site / xb_stride(lattice, mu) % lattice->extent[mu]);
}

static inline uint64_t xb_forward(const xb_lattice *lattice, uint64_t site, int mu) {
    const bool wraps = xb_coordinate(lattice, site, mu) == lattice->extent[mu] - 1;
    return site + xb_stride(lattice, mu) - (wraps ? xb_stride(lattice, mu + 1) : 0);
}

static inline uint64_t xb_backward(const xb_lattice *lattice, uint64_t site, int mu) {
    const bool wraps = xb_coordinate(lattice, site, mu) == 0;
    return site + (wraps ? xb_stride(lattice, mu + 1) : 0) - xb_stride(lattice, mu);
}

/* The site of this parity for which n / 2 is `index`. */
static inline uint64_t xb_site_of_parity(const xb_lattice *lattice, uint64_t index, unsigned parity) {
    for (int mu = 1; mu < 4; mu++)
        parity += xb_coordinate(lattice, 2 * index, mu);
    return 2 * index + parity % 2;
}

#endif
