#include "comm/reduce/sum.h"

#include "device/cpu/simd.h"

void XB_PER_PRECISION(xb_cpu_sum)(const void *variant, const xb_argument *arguments) {
    (void)variant;
    scalar *totals = arguments[0].buffer->handle;
    const scalar *partials = (const scalar *)arguments[2].buffer->handle + xb_unsigned_argument(arguments[3]);
    const uint32_t count = xb_unsigned_argument(arguments[4]);
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += (double)partials[i];
    totals[xb_unsigned_argument(arguments[1])] = (scalar)total;
}
