/* A row of the matrix times a vector. A GPU packs slots in pairs, so that values come in loads of 16 bytes. */
#ifndef XB_HPCG_PRODUCTS_H
#define XB_HPCG_PRODUCTS_H

#include "hpcg/tables.h"
#include "memory.h"

typedef struct {
    uint2 column[ROW_PAIRS];
    real value[ROW_PAIRS][2];
} row_entries;

XB_FUNCTION void load_entries(row_entries *entries, const XB_GLOBAL real *values, const XB_GLOBAL unsigned *columns,
                              unsigned row, unsigned first_pair, unsigned pairs) {
    const offset_t first =
        (offset_t)(row / SLICE_ROWS) * (ROW_SLOTS * SLICE_ROWS) + 2 * (first_pair * SLICE_ROWS + row % SLICE_ROWS);
    XB_UNROLL
    for (unsigned pair = 0; pair < ROW_PAIRS; pair++) {
        entries->column[pair].x = entries->column[pair].y = 0;
        entries->value[pair][0] = entries->value[pair][1] = 0;
        if (pair < pairs) {
            entries->column[pair] = load_indices_once(columns + first + pair * 2 * SLICE_ROWS);
            load_reals_once(entries->value[pair], values + first + pair * 2 * SLICE_ROWS, 2);
        }
    }
}

/* Adds the first `lower_pairs` of the pairs to sums[0] and the others to sums[1]. All loads are in flight together. */
XB_FUNCTION void add_products(real *sums, const row_entries *entries, const XB_GLOBAL real *x, unsigned pairs,
                              unsigned lower_pairs) {
    real factor[ROW_PAIRS][2];
    XB_UNROLL
    for (unsigned pair = 0; pair < ROW_PAIRS; pair++) {
        factor[pair][0] = pair < pairs ? x[entries->column[pair].x] : 0;
        factor[pair][1] = pair < pairs ? x[entries->column[pair].y] : 0;
    }
    XB_UNROLL
    for (unsigned pair = 0; pair < ROW_PAIRS; pair++) {
        const real product = entries->value[pair][0] * factor[pair][0] + entries->value[pair][1] * factor[pair][1];
        if (pair < pairs) {
            sums[0] += pair < lower_pairs ? product : 0;
            sums[1] += pair < lower_pairs ? 0 : product;
        }
    }
}

#endif
