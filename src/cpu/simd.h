/* The prelude of the cpu backend's kernels, the files src/WORKLOAD/cpu/NAME.c. Each is compiled once for each
   REAL_SIZE, with the build's CPU_FLAGS. `real` is a SIMD vector, so the arithmetic under kernels/ serves as it is. */
#ifndef XB_CPU_SIMD_H
#define XB_CPU_SIMD_H

#include "cpu/kernel.h"

#include <stdint.h>
#include <string.h>

#ifdef __AVX__
#include <immintrin.h>
#endif

#define XB_FUNCTION static inline __attribute__((always_inline))
#define XB_UNROLL _Pragma("GCC unroll 16")

#if REAL_SIZE == 8
#define XB_PER_PRECISION(name) name##_fp64
typedef double scalar;
typedef int64_t scalar_integer;
#else
#define XB_PER_PRECISION(name) name##_fp32
typedef float scalar;
typedef int32_t scalar_integer;
#endif

#define LANES (XB_SIMD_BYTES / REAL_SIZE)

typedef scalar real __attribute__((vector_size(XB_SIMD_BYTES)));
typedef scalar half_real __attribute__((vector_size(XB_SIMD_BYTES / 2)));
/* A comparison gives -1 in the lanes where it holds. */
typedef scalar_integer integers __attribute__((vector_size(XB_SIMD_BYTES)));

#ifdef __clang__
#define XB_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define XB_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (integers){__VA_ARGS__})
#endif

/* 16 bytes from each of two unaligned places. */
XB_FUNCTION real load_halves(const scalar *low, const scalar *high) {
#ifdef __AVX__
    const __m256 first = _mm256_castps128_ps256(_mm_loadu_ps((const float *)low));
    return (real)_mm256_insertf128_ps(first, _mm_loadu_ps((const float *)high), 1);
#else
    union {
        half_real halves[2];
        real whole;
    } both;
    memcpy(&both.halves[0], low, sizeof(half_real));
    memcpy(&both.halves[1], high, sizeof(half_real));
    return both.whole;
#endif
}

/* Lane l of to[0..5] becomes from[l][0..5]: a gather as whole loads and a transposition, which is faster. */
XB_FUNCTION void gather_six(real to[6], const scalar *const from[LANES]) {
#if REAL_SIZE == 8
    XB_UNROLL
    for (int i = 0; i < 6; i += 2) {
        const real even = load_halves(from[0] + i, from[2] + i), odd = load_halves(from[1] + i, from[3] + i);
        to[i] = XB_SHUFFLE(even, odd, 0, 4, 2, 6);
        to[i + 1] = XB_SHUFFLE(even, odd, 1, 5, 3, 7);
    }
#else
    real pairs[3][2]; /* reals 2i and 2i + 1 of two lanes, interleaved */
    XB_UNROLL
    for (int l = 0; l < 4; l += 2) {
        const real a = load_halves(from[l], from[l + 4]), b = load_halves(from[l + 1], from[l + 5]);
        const real c = load_halves(from[l] + 2, from[l + 4] + 2), d = load_halves(from[l + 1] + 2, from[l + 5] + 2);
        pairs[0][l / 2] = XB_SHUFFLE(a, b, 0, 8, 1, 9, 4, 12, 5, 13);
        pairs[1][l / 2] = XB_SHUFFLE(a, b, 2, 10, 3, 11, 6, 14, 7, 15);
        pairs[2][l / 2] = XB_SHUFFLE(c, d, 2, 10, 3, 11, 6, 14, 7, 15);
    }
    XB_UNROLL
    for (int i = 0; i < 6; i += 2) {
        to[i] = XB_SHUFFLE(pairs[i / 2][0], pairs[i / 2][1], 0, 1, 8, 9, 4, 5, 12, 13);
        to[i + 1] = XB_SHUFFLE(pairs[i / 2][0], pairs[i / 2][1], 2, 3, 10, 11, 6, 7, 14, 15);
    }
#endif
}

/* -1 in the lanes whose integer is odd, else 1. */
XB_FUNCTION real sign_of_parity(integers n) {
    const integers plus = (integers)((real){0} + 1), minus = (integers)((real){0} - 1), odd = -(n & 1);
    return (real)((minus & odd) | (plus & ~odd));
}

/* Writes past the caches, without first reading the line, where the processor can. Fence before others read. */
XB_FUNCTION void store_streaming(real *to, real value) {
#ifdef __AVX__
    _mm256_stream_ps((float *)to, (__m256)value);
#else
    *to = value;
#endif
}

XB_FUNCTION void fence_streaming(void) {
#ifdef __AVX__
    _mm_sfence();
#endif
}

#endif
