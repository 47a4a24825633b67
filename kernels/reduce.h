/* Sums in a fixed order, so that they repeat bit for bit. */
#ifndef XB_REDUCE_H
#define XB_REDUCE_H

#include "prelude.h"

/* The sum over the group, which every work item must call. GROUP_SIZE is a power of two and the length of scratch. */
XB_FUNCTION real sum_over_group(XB_SHARED_POINTER real *scratch, real value) {
    const unsigned item = xb_item();
    scratch[item] = value;
    xb_barrier();
    for (unsigned stride = GROUP_SIZE / 2; stride > 0; stride /= 2) {
        if (item < stride)
            scratch[item] += scratch[item + stride];
        xb_barrier();
    }
    return scratch[0];
}

#endif
