/* The prelude of the cpu backend's kernels, the files in the folders named simd/. Each is compiled once for each
   REAL_SIZE (NAME_fp64.c for 8 only), with the build's CPU_FLAGS. `real` is a SIMD vector, so the arithmetic under
   kernels/ serves as it is. */
#ifndef XB_DEVICE_CPU_SIMD_H
#define XB_DEVICE_CPU_SIMD_H

#include "base/strict_math.h"
#include "device/cpu/kernel.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define SIMD_BYTES 64
#elif defined(__AVX2__)
#define SIMD_BYTES 32
#else
#define SIMD_BYTES 16
#endif

/* With a check at every access, unrolled kernels take minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define XB_FUNCTION static inline
#define XB_UNROLL
#else
#define XB_FUNCTION static inline __attribute__((always_inline))
#define XB_UNROLL _Pragma("GCC unroll 24")
#endif

#if REAL_SIZE == 8
#define XB_PER_PRECISION(name) name##_fp64
typedef double scalar;
typedef int64_t scalar_integer;
typedef uint64_t scalar_bits;
#else
#define XB_PER_PRECISION(name) name##_fp32
typedef float scalar;
typedef int32_t scalar_integer;
typedef uint32_t scalar_bits;
#endif

/* As in kernels/prelude.h. */
#define XB_GLOBAL
#define XB_SHARED_POINTER
typedef uint64_t offset_t;

#define LANES (SIMD_BYTES / REAL_SIZE)

typedef scalar real __attribute__((vector_size(SIMD_BYTES)));
/* A comparison gives -1 in the lanes where it holds. */
typedef scalar_integer integers __attribute__((vector_size(SIMD_BYTES)));

/* The lanes of `yes` where the comparison held, and of `no` elsewhere. */
XB_FUNCTION real blend(integers held, real yes, real no) {
    return (real)(((integers)yes & held) | ((integers)no & ~held));
}

/* As in kernels/bits.h. */
typedef scalar_bits real_bits __attribute__((vector_size(SIMD_BYTES)));
#define bits_of(x) ((real_bits)(x))
#define real_of(bits) ((real)(bits))

XB_FUNCTION real larger_magnitude(real magnitude, real x) {
    const real other = real_of(bits_of(x) << 1 >> 1);
    return blend(other > magnitude, other, magnitude);
}

XB_FUNCTION real lesser(real a, real b) {
    return blend(a < b, a, b);
}

/* The C library's would set errno, which keeps it from being vectorised. */
XB_FUNCTION real square_root(real x) {
#if SIMD_BYTES == 64 && REAL_SIZE == 8
    return _mm512_sqrt_pd(x);
#elif SIMD_BYTES == 32 && REAL_SIZE == 8
    return _mm256_sqrt_pd(x);
#else
    for (int lane = 0; lane < LANES; lane++)
        x[lane] = (scalar)sqrt(x[lane]);
    return x;
#endif
}

XB_FUNCTION real reciprocal(real x) {
    return 1 / x;
}

XB_FUNCTION scalar sum_of_lanes(real vector) {
    scalar sum = 0;
    for (int lane = 0; lane < LANES; lane++)
        sum += vector[lane];
    return sum;
}

XB_FUNCTION bool any_lane(integers held) {
#if SIMD_BYTES == 64
    return _mm512_test_epi32_mask((__m512i)held, (__m512i)held) != 0;
#elif SIMD_BYTES == 32
    return _mm256_movemask_ps((__m256)held) != 0;
#else
    uint64_t halves[2];
    memcpy(halves, &held, sizeof halves);
    return (halves[0] | halves[1]) != 0;
#endif
}

/* Lane l gets element which[l], modulo 2 LANES, of low followed by high. */
XB_FUNCTION real pick_lanes(real low, real high, integers which) {
#if SIMD_BYTES == 64 && REAL_SIZE == 8
    return _mm512_permutex2var_pd(low, (__m512i)which, high);
#elif SIMD_BYTES == 64
    return _mm512_permutex2var_ps(low, (__m512i)which, high);
#elif SIMD_BYTES == 32
#if REAL_SIZE == 8
    const integers first_word = (which & 3) * 2;
    const __m256i words = (__m256i)(first_word | (first_word + 1) << 32);
#else
    const __m256i words = (__m256i)which;
#endif
    return blend((which & LANES) == 0, (real)_mm256_permutevar8x32_ps((__m256)low, words),
                 (real)_mm256_permutevar8x32_ps((__m256)high, words));
#elif defined(__clang__)
    real picked = low;
    for (int lane = 0; lane < LANES; lane++)
        picked[lane] = (which[lane] & LANES ? high : low)[which[lane] & (LANES - 1)];
    return picked;
#else
    return __builtin_shuffle(low, high, which);
#endif
}

/* Writes past the caches, without first reading the line, where the processor can. Fence before others read. */
XB_FUNCTION void store_streaming(real *to, real value) {
#if SIMD_BYTES == 64
    _mm512_stream_ps((void *)to, (__m512)value);
#elif SIMD_BYTES == 32
    _mm256_stream_ps((float *)to, (__m256)value);
#elif defined(__SSE2__)
    _mm_stream_ps((float *)to, (__m128)value);
#else
    *to = value;
#endif
}

XB_FUNCTION void fence_streaming(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

#endif
