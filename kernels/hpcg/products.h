/* A row of the matrix times a vector. A GPU packs slots in pairs, so that values come in loads of 16 bytes. */
#ifndef XB_HPCG_PRODUCTS_H
#define XB_HPCG_PRODUCTS_H

#include "hpcg/tables.h"
#include "memory.h"

/* Adds the first `lower_pairs` of the pairs to sums[0] and the others to sums[1]. `pairs` is a constant, so that all
   loads are in flight together. */
XB_FUNCTION void add_products(real *sums, const XB_GLOBAL real *values, const XB_GLOBAL unsigned *columns,
                              const XB_GLOBAL real *x, unsigned row, unsigned first_pair, unsigned pairs,
                              unsigned lower_pairs) {
    const offset_t first =
        (offset_t)(row / SLICE_ROWS) * (ROW_SLOTS * SLICE_ROWS) + 2 * (first_pair * SLICE_ROWS + row % SLICE_ROWS);
    uint2 column[ROW_PAIRS];
    real value[ROW_PAIRS][2];
    XB_UNROLL
    for (unsigned pair = 0; pair < ROW_PAIRS; pair++)
        if (pair < pairs) {
            column[pair] = load_indices_once(columns + first + pair * 2 * SLICE_ROWS);
            load_reals_once(value[pair], values + first + pair * 2 * SLICE_ROWS, 2);
        }
    XB_UNROLL
    for (unsigned pair = 0; pair < ROW_PAIRS; pair++)
        if (pair < pairs) {
            const real product = value[pair][0] * x[column[pair].x] + value[pair][1] * x[column[pair].y];
            sums[0] += pair < lower_pairs ? product : 0;
            sums[1] += pair < lower_pairs ? 0 : product;
        }
}

#endif
