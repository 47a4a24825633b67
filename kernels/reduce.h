/* Sums in a fixed order, so that they repeat bit for bit. */
#ifndef XB_REDUCE_H
#define XB_REDUCE_H

#include "prelude.h"

#define SUMMING_ITEMS 16

/* Stores the sum over the group, and every work item must call it. GROUP_SIZE is the length of scratch, and a
   multiple of SUMMING_ITEMS. */
XB_FUNCTION void store_partial_sum(XB_GLOBAL real *to, XB_SHARED_POINTER real *scratch, real value) {
    const unsigned item = xb_item();
    scratch[item] = value;
    xb_barrier();
    if (item < SUMMING_ITEMS) {
        XB_UNROLL
        for (unsigned other = SUMMING_ITEMS; other < GROUP_SIZE; other += SUMMING_ITEMS)
            value += scratch[item + other];
        scratch[item] = value;
    }
    xb_barrier();
    if (item == 0) {
        XB_UNROLL
        for (unsigned other = 1; other < SUMMING_ITEMS; other++)
            value += scratch[other];
        *to = value;
    }
}

#endif
