/* kernels/halo/move.cl for the cpu backend. */
#include "comm/halo/move.h"

#include "device/cpu/simd.h"

enum { WORDS_WORTH_THREADS = 16384 };

void XB_PER_PRECISION(xb_cpu_move_halo)(const void *variant, const xb_argument *arguments) {
    (void)variant;
    const xb_move_arguments *a = XB_NAMED(xb_move_arguments, arguments);
    const uint64_t *offsets = xb_address(a->offsets);
    const uint64_t words = XB_VALUE(uint64_t, a->words), stride = XB_VALUE(uint64_t, a->stride);
    const uint32_t repeats = XB_VALUE(uint32_t, a->repeats), how = XB_VALUE(uint32_t, a->how);
#pragma omp parallel for schedule(static) if (words > WORDS_WORTH_THREADS)
    for (uint64_t item = 0; item < words / repeats; item++) {
        scalar *array = (scalar *)xb_address(a->array) + offsets[item];
        scalar *packed = (scalar *)xb_address(a->packed) + item * repeats;
        for (uint32_t i = 0; i < repeats; i++, array += stride)
            if (how == HALO_PACK)
                packed[i] = *array;
            else
                *array = how == HALO_STORE ? packed[i] : how == HALO_ADD ? *array + packed[i] : 0;
    }
}
