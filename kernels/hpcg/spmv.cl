/* y = A x on the finest level, and with WITH_DOT the partial sums of x . y. The colours take turns group by group,
   so that each part of x is used by all of them while it is in the cache. */
#include "hpcg/products.h"
#include "reduce.h"

XB_KERNEL hpcg_spmv(XB_OUT(real) y, XB_OUT(real) partials, XB_IN(real) values, XB_IN(unsigned) columns,
                    XB_IN(real) diagonal, XB_IN(real) x, unsigned colour_rows) {
    XB_SHARED real scratch[GROUP_SIZE];
    const unsigned cell = xb_group() / COLOURS * GROUP_SIZE + xb_item();
    const unsigned row = xb_group() % COLOURS * colour_rows + cell;
    real term = 0;
    if (cell < colour_rows) {
        real sums[2] = {0, 0};
        const real own = x[row], d = load_real_once(diagonal + row);
        row_entries entries;
        load_entries(&entries, values, columns, row, 0, ROW_PAIRS);
        add_products(sums, &entries, x, ROW_PAIRS, ROW_PAIRS);
        const real product = sums[0] + d * own;
        y[row] = product;
        term = own * product;
    }
    if (WITH_DOT)
        store_partial_sum(partials + xb_group(), scratch, term);
}
