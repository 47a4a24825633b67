/* Sites of one parity, numbered (x + LX (y + LY z)) / 2 + PADDED_SLICE t, and which work item takes which.
   The host defines the extents, SPLIT, HALO_DEPTH, LANES, and the launch configuration of actions/tiling.h. */
#ifndef XB_QCD_SITES_H
#define XB_QCD_SITES_H

#include "prelude.h"
#include "qcd/tables.h"

#define ROW_SITES (LX / 2U)
#define PLANE_SITES (ROW_SITES * LY)
#define SLICE_SITES (PLANE_SITES * LZ)
#define PADDED_SLICE ((SLICE_SITES + LANES - 1) / LANES * LANES)
#define T_TILES ((LT + TILE_T - 1) / TILE_T)
#define GROUPS (PLANE_RUNS * SLAB_TILES * T_TILES * SLABS)

typedef struct {
    unsigned x, y, z, t;
    unsigned in_slice, index;
    unsigned in_group, first_vector;
} site_t;

/* Finds this work item's site; returns 0 if it lies outside the lattice. */
XB_FUNCTION int locate_site(site_t *site, unsigned group, unsigned parity) {
    const unsigned item = xb_item();
    const unsigned run = group % PLANE_RUNS, tile = group / PLANE_RUNS;
    const unsigned slab = SLABS > 1 ? tile / (SLAB_TILES * T_TILES) : 0;
    const unsigned plane = (slab * SLAB_TILES + tile % SLAB_TILES) * TILE_Z + item / (RUN * TEAM) % TILE_Z;
    site->t = (tile / SLAB_TILES - slab * T_TILES) * TILE_T + item / (RUN * TEAM * TILE_Z);
    site->in_group = item / (RUN * TEAM) * RUN + item % RUN;
    site->in_slice = (plane * PLANE_RUNS + run) * RUN + item % RUN;
    site->index = site->t * PADDED_SLICE + site->in_slice;
    site->first_vector = item / RUN % TEAM * BATCH;
    site->z = site->in_slice / PLANE_SITES;
    site->y = site->in_slice / ROW_SITES % LY;
    site->x = 2 * (site->in_slice % ROW_SITES) + ((site->y + site->z + site->t + parity) & 1);
    return site->in_slice < SLICE_SITES && site->t < LT;
}

/* Whether the hop wraps around the lattice. */
XB_FUNCTION int wraps(const site_t *site, int hop) {
    const int mu = hop / 2;
    const unsigned coordinate = mu == 0 ? site->x : mu == 1 ? site->y : mu == 2 ? site->z : site->t;
    const unsigned extent = mu == 0 ? LX : mu == 1 ? LY : mu == 2 ? LZ : LT;
    return coordinate == (hop % 2 ? 0 : extent - 1);
}

XB_FUNCTION int reaches_ghost(const site_t *site, int hop) {
    return (SPLIT >> hop / 2 & 1) && wraps(site, hop);
}

XB_FUNCTION int is_in_pass(const site_t *site, unsigned pass) {
    int is_on_border = 0;
    XB_UNROLL
    for (int hop = 0; hop < 8; hop++)
        is_on_border |= reaches_ghost(site, hop);
    return !SPLIT || is_on_border == (pass == BORDER_PASS);
}

/* src/workloads/qcd/lattice/subvolume.h describes the faces. */
#define PADDED_FACE(mu, extent)                                                                                        \
    ((SPLIT >> (mu)&1) * ((SLICE_SITES * LT / (extent)*HALO_DEPTH + LANES - 1) / LANES * LANES))

XB_FUNCTION unsigned ghost(const site_t *site, int hop) {
    const int mu = hop / 2;
    const unsigned first = PADDED_SLICE * LT + ((hop > 0) + (hop > 1)) * PADDED_FACE(0, LX) +
                           ((hop > 2) + (hop > 3)) * PADDED_FACE(1, LY) + ((hop > 4) + (hop > 5)) * PADDED_FACE(2, LZ) +
                           (hop > 6) * PADDED_FACE(3, LT);
    return first + (mu == 0   ? site->y / 2 + LY / 2 * (site->z + LZ * site->t)
                    : mu == 1 ? site->x / 2 + ROW_SITES * (site->z + LZ * site->t)
                    : mu == 2 ? site->in_slice % PLANE_SITES + PLANE_SITES * site->t
                              : site->in_slice);
}

/* The neighbour's number among the sites of the other parity. */
XB_FUNCTION unsigned neighbour(const site_t *site, int hop) {
    const int mu = hop / 2;
    if (reaches_ghost(site, hop))
        return ghost(site, hop);
    /* Sites 2k and 2k + 1 of a row share a number, so half of the hops along x keep it. */
    const unsigned x_step = (site->x + hop) % 2;
    const unsigned step = mu == 0 ? x_step : mu == 1 ? ROW_SITES : mu == 2 ? PLANE_SITES : PADDED_SLICE;
    const unsigned period = mu == 0 ? ROW_SITES : mu == 1 ? PLANE_SITES : mu == 2 ? SLICE_SITES : PADDED_SLICE * LT;
    const unsigned distance = wraps(site, hop) ? step - period : step;
    return hop % 2 ? site->index - distance : site->index + distance;
}

#endif
