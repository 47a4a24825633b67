/* kernels/halo/move.cl for the cpu backend. */
#include "comm/halo/exchange.h"

#include "device/cpu/simd.h"

enum { WORDS_WORTH_THREADS = 16384 };

void XB_PER_PRECISION(xb_cpu_move_halo)(const void *variant, const xb_argument *arguments) {
    (void)variant;
    const uint64_t *offsets = arguments[2].buffer->handle;
    const uint64_t words = *(const uint64_t *)arguments[3].value, stride = *(const uint64_t *)arguments[4].value;
    const uint32_t repeats = xb_unsigned_argument(arguments[5]), how = xb_unsigned_argument(arguments[6]);
#pragma omp parallel for schedule(static) if (words > WORDS_WORTH_THREADS)
    for (uint64_t item = 0; item < words / repeats; item++) {
        scalar *array = (scalar *)arguments[0].buffer->handle + offsets[item];
        scalar *packed = (scalar *)arguments[1].buffer->handle + item * repeats;
        for (uint32_t i = 0; i < repeats; i++, array += stride)
            if (how == HALO_PACK)
                packed[i] = *array;
            else
                *array = how == HALO_STORE ? packed[i] : how == HALO_ADD ? *array + packed[i] : 0;
    }
}
