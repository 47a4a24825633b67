/* The second stage of a reduction, run by one group: totals[place] = partials[first] + ... , `count` of them. */
#include "reduce.h"

XB_KERNEL sum_partials(XB_GLOBAL real *totals, unsigned place, const XB_GLOBAL real *partials, unsigned first,
                       unsigned count) {
    XB_SHARED real scratch[GROUP_SIZE];
    store_partial_sum(totals + place, scratch, own_partials(partials + first, count));
}
