/* The second stage of a reduction, run by one group: totals[place] = partials[first] + ... , `count` of them. */
#include "reduce.h"

#define IN_FLIGHT 16

XB_KERNEL sum_partials(XB_GLOBAL real *totals, unsigned place, const XB_GLOBAL real *partials, unsigned first,
                       unsigned count) {
    XB_SHARED real scratch[GROUP_SIZE];
    real sum = 0;
    for (unsigned start = xb_item(); start < count; start += IN_FLIGHT * GROUP_SIZE) {
        real batch = 0;
        XB_UNROLL
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            batch += start + i * GROUP_SIZE < count ? partials[first + start + i * GROUP_SIZE] : 0;
        sum += batch;
    }
    store_partial_sum(totals + place, scratch, sum);
}
