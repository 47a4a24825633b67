#include "reduce/sum.h"

#include "cpu/simd.h"

void XB_PER_PRECISION(xb_cpu_sum)(const void *variant, const xb_argument *arguments) {
    (void)variant;
    scalar *sums = arguments[0].buffer->handle;
    const uint32_t count = *(const uint32_t *)arguments[1].value;
    double total = 0;
    for (uint32_t i = 1; i <= count; i++)
        total += (double)sums[i];
    sums[0] = (scalar)total;
}
