/* The second stage of a reduction, run by one group: sums[0] = sums[1] + ... + sums[count]. */
#include "reduce.h"

#define IN_FLIGHT 16

XB_KERNEL sum_partials(XB_GLOBAL real *sums, unsigned count) {
    XB_SHARED real scratch[GROUP_SIZE];
    real sum = 0;
    for (unsigned first = xb_item(); first < count; first += IN_FLIGHT * GROUP_SIZE) {
        real batch = 0;
        XB_UNROLL
        for (unsigned i = 0; i < IN_FLIGHT; i++)
            batch += first + i * GROUP_SIZE < count ? sums[1 + first + i * GROUP_SIZE] : 0;
        sum += batch;
    }
    sum = sum_over_group(scratch, sum);
    if (xb_item() == 0)
        sums[0] = sum;
}
