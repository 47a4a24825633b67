/* Sums in a fixed order, so that they repeat bit for bit. */
#ifndef XB_REDUCE_H
#define XB_REDUCE_H

#include "prelude.h"

#define SUMMING_ITEMS 16
#define PARTIALS_IN_FLIGHT 16

/* Gives work item 0 the sum over the group, and every work item must call it. GROUP_SIZE is the length of scratch, and
   a multiple of SUMMING_ITEMS. */
XB_FUNCTION real group_sum(XB_SHARED_POINTER real *scratch, real value) {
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
    }
    return value;
}

/* As group_sum, but for every work item. */
XB_FUNCTION real sum_for_all(XB_SHARED_POINTER real *scratch, real value) {
    const real sum = group_sum(scratch, value);
    if (xb_item() == 0)
        scratch[0] = sum;
    xb_barrier();
    return scratch[0];
}

XB_FUNCTION void store_partial_sum(XB_GLOBAL real *to, XB_SHARED_POINTER real *scratch, real value) {
    const real sum = group_sum(scratch, value);
    if (xb_item() == 0)
        *to = sum;
}

/* This work item's share of a row of partial sums. */
XB_FUNCTION real own_partials(const XB_GLOBAL real *partials, unsigned count) {
    real sum = 0;
    for (unsigned start = xb_item(); start < count; start += PARTIALS_IN_FLIGHT * GROUP_SIZE) {
        real batch = 0;
        XB_UNROLL
        for (unsigned i = 0; i < PARTIALS_IN_FLIGHT; i++)
            batch += start + i * GROUP_SIZE < count ? partials[start + i * GROUP_SIZE] : 0;
        sum += batch;
    }
    return sum;
}

#endif
