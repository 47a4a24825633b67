/* The naive schedule, and the horizontal layout: one level at a time. */
#include "device/cpu/simd.h"

#define LEVEL_STEP 1U
typedef scalar value;

XB_FUNCTION value everywhere(scalar number) {
    return number;
}

XB_FUNCTION void load_pack(value *to, const void *field, uint64_t at, bool narrow) {
    *to = narrow ? ((const float *)field)[at] : ((const scalar *)field)[at];
}

XB_FUNCTION void store_pack(void *field, uint64_t at, const value *from, bool narrow, bool streams) {
    (void)streams;
    if (narrow)
        ((float *)field)[at] = (float)*from;
    else
        ((scalar *)field)[at] = *from;
}

#include "workloads/icon/simd/tiles.h"

void XB_PER_PRECISION(xb_cpu_icon_scalar)(const void *variant, const xb_argument *arguments) {
    run_tiles(variant, arguments);
}
