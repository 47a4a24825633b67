/* The kernels that run before and after the particles react. A work item has a cell. */
#include "bits.h"
#include "memory.h"
#include "particles/reactions.h"

/* A cell with more tiles is summed by the whole group. */
#define MAX_TILES_ALONE 32

XB_KERNEL particles_prepare(XB_OUT(real) rates, XB_OUT(unsigned) spans, XB_OUT(real) partials, XB_IN(real) plasma,
                            unsigned cells) {
    const offset_t cell = (offset_t)xb_group() * GROUP_SIZE + xb_item();
    if (cell >= cells)
        return;
    real own[PLASMA_REALS], found[RATE_REALS];
    XB_UNROLL
    for (int k = 0; k < PLASMA_REALS; k++)
        own[k] = plasma[cell * PLASMA_REALS + k];
    find_rates(found, own);
    XB_UNROLL
    for (int k = 0; k < RATE_REALS; k += 2)
        store_reals(rates + cell * RATE_REALS + k, found + k, 2);
    /* Shuffled particles all add to the sum of tile 0. */
    spans[cell * SPAN_WORDS + FIRST_TILE] = 0;
    spans[cell * SPAN_WORDS + END_TILE] = !SORTED;
    XB_UNROLL
    for (int k = 0; k < (SORTED ? 0 : SUMS); k++)
        partials[cell * SUMS + k] = 0;
}

XB_FUNCTION void add_partials(real sums[SUMS], const XB_GLOBAL real *partials, offset_t first, offset_t end,
                              unsigned stride) {
    _Pragma("unroll 8") for (offset_t at = first; at < end; at += stride) {
        XB_UNROLL
        for (int k = 0; k < SUMS; k++)
            sums[k] += partials[at * SUMS + k];
    }
}

XB_KERNEL particles_collect(XB_OUT(real) sources, XB_IN(unsigned) spans, XB_IN(real) partials, unsigned cells) {
    XB_SHARED real scratch[SUMS][GROUP_SIZE];
    XB_SHARED unsigned tiles[GROUP_SIZE];
    const unsigned item = xb_item();
    const offset_t first_cell = (offset_t)xb_group() * GROUP_SIZE, cell = first_cell + item;
    const unsigned first = cell < cells ? spans[cell * SPAN_WORDS + FIRST_TILE] : 0;
    const unsigned end = cell < cells ? spans[cell * SPAN_WORDS + END_TILE] : 0;
    real sums[SOURCE_REALS] = {0};
    tiles[item] = end - first;
    if (end - first <= MAX_TILES_ALONE)
        add_partials(sums, partials, cell + first, cell + end, 1);
    xb_barrier();
    for (unsigned owner = 0; owner < (SORTED ? GROUP_SIZE : 0); owner++) {
        if (tiles[owner] <= MAX_TILES_ALONE)
            continue;
        const offset_t start = first_cell + owner + spans[(first_cell + owner) * SPAN_WORDS + FIRST_TILE];
        real share[SUMS] = {0};
        add_partials(share, partials, start + item, start + tiles[owner], GROUP_SIZE);
        XB_UNROLL
        for (int k = 0; k < SUMS; k++)
            scratch[k][item] = share[k];
        xb_barrier();
        for (unsigned other = 0; other < (item == owner ? GROUP_SIZE : 0); other++) {
            XB_UNROLL
            for (int k = 0; k < SUMS; k++)
                sums[k] += scratch[k][other];
        }
        xb_barrier();
    }
    sums[ELECTRON_ENERGY] = -IONISATION_ENERGY * sums[IONISED];
    XB_UNROLL
    for (int k = 0; k < SOURCE_REALS; k += 2)
        if (cell < cells)
            store_reals(sources + cell * SOURCE_REALS + k, sums + k, 2);
}
