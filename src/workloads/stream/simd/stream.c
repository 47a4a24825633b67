#include "workloads/stream/kernels.h"

#include "base/integer.h"
#include "device/cpu/simd.h"

/* Threads divide the arrays by whole cache lines. */
enum { LINE_BYTES = 64, LINE_VECTORS = LINE_BYTES / SIMD_BYTES, LINE_REALS = LINE_BYTES / REAL_SIZE };

/* out = a, or a + factor b, for this thread's share */
XB_FUNCTION void write_stream(const xb_stream_variant *variant, real *out, const real *a, const real *b, scalar factor,
                              bool adds) {
    const uint64_t lines = variant->count / LINE_REALS;
    const bool streaming = variant->exceeds_cache;
#pragma omp for schedule(static) nowait
    for (uint64_t line = 0; line < lines; line++) {
        XB_UNROLL
        for (uint64_t k = 0; k < LINE_VECTORS; k++) {
            const uint64_t i = line * LINE_VECTORS + k;
            const real value = adds ? a[i] + factor * b[i] : a[i];
            if (streaming)
                store_streaming(out + i, value);
            else
                out[i] = value;
        }
    }
    fence_streaming();
#pragma omp master
    for (uint64_t i = lines * LINE_REALS; i < variant->count; i++)
        ((scalar *)out)[i] = ((const scalar *)a)[i] + (adds ? factor * ((const scalar *)b)[i] : 0);
}

void XB_PER_PRECISION(xb_cpu_copy)(const void *variant, const xb_argument *arguments) {
#pragma omp parallel
    write_stream(variant, arguments[0].buffer->handle, arguments[1].buffer->handle, NULL, 0, false);
}

void XB_PER_PRECISION(xb_cpu_triad)(const void *variant, const xb_argument *arguments) {
#pragma omp parallel
    write_stream(variant, arguments[0].buffer->handle, arguments[1].buffer->handle, arguments[2].buffer->handle,
                 *(const scalar *)arguments[3].value, true);
}

XB_FUNCTION scalar dot_of_part(const scalar *a, const scalar *b, uint64_t count) {
    enum { CHAINS = 4, STEP = CHAINS * LANES };
    real chains[CHAINS] = {{0}};
    uint64_t i = 0;
    for (; i + STEP <= count; i += STEP) {
        XB_UNROLL
        for (int k = 0; k < CHAINS; k++)
            chains[k] += ((const real *)(a + i))[k] * ((const real *)(b + i))[k];
    }
    const real lanes = (chains[0] + chains[1]) + (chains[2] + chains[3]);
    scalar sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    for (; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

void XB_PER_PRECISION(xb_cpu_dot)(const void *variant, const xb_argument *arguments) {
    const uint64_t count = ((const xb_stream_variant *)variant)->count, part = XB_CPU_DOT_BYTES / REAL_SIZE;
    scalar *sums = arguments[0].buffer->handle;
    const scalar *a = arguments[1].buffer->handle, *b = arguments[2].buffer->handle;
#pragma omp parallel for schedule(static)
    for (uint64_t first = 0; first < count; first += part)
        sums[1 + first / part] = dot_of_part(a + first, b + first, xb_min(part, count - first));
}

/* A launch here is the start and end of a parallel region. */
void XB_PER_PRECISION(xb_cpu_launch)(const void *variant, const xb_argument *arguments) {
    (void)variant;
#pragma omp parallel
    {
#pragma omp master
        *(scalar *)arguments[0].buffer->handle = *(const scalar *)arguments[1].value;
    }
}
