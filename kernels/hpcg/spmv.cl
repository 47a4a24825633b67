/* y = A x on the finest level, without the halo's terms, and with WITH_DOT the partial sums of x . y. The colours take
   turns group by group, so that each part of x is used by all of them while it is in the cache. */
#include "hpcg/products.h"
#include "reduce.h"

XB_KERNEL hpcg_spmv(XB_OUT(real) y, XB_OUT(real) partials, XB_IN(real) values, XB_IN(unsigned) columns,
                    XB_IN(real) diagonal, XB_IN(real) x, XB_IN(xb_hpcg_block) colours, unsigned colour_count) {
    XB_SHARED real scratch[GROUP_SIZE];
    xb_hpcg_block block = colours[xb_group() % colour_count];
    block.lower_pairs = 0;
    const unsigned index = xb_group() / colour_count * GROUP_SIZE + xb_item(), row = block.first_row + index;
    const product_arrays a = {values, columns, x, x};
    const bool has_row = index < block.rows;
    row_entries entries;
    load_entries(&entries, &a, &block, index, has_row ? block.pairs : 0);
    const real own = has_row ? x[row] : 0, d = has_row ? load_real_once(diagonal + row) : 0;
    /* The barrier keeps the compiler from putting off loads of the matrix until the first columns have arrived. */
    xb_barrier();
    real term = 0;
    if (has_row) {
        real sums[2] = {0, 0};
        add_products(sums, &entries, &a, &block, index);
        const real product = sums[1] + d * own;
        y[row] = product;
        term = own * product;
    }
    if (WITH_DOT)
        store_partial_sum(partials + xb_group(), scratch, term);
}
