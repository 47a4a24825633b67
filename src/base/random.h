/* A counter-based generator: a draw depends only on the seed, the stream and the 64-bit global index. */
#ifndef XB_BASE_RANDOM_H
#define XB_BASE_RANDOM_H

#include <stdint.h>

/* SplitMix64's output for a state of key, advanced index + 1 times. */
static inline uint64_t xb_random_bits(uint64_t key, uint64_t index) {
    uint64_t z = key + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
    return z ^ (z >> 31);
}

/* One stream for each field of a problem. */
static inline uint64_t xb_random_key(uint64_t seed, uint64_t stream) {
    return xb_random_bits(xb_random_bits(seed, 0), stream);
}

/* A draw that is uniform on [-1, 1). */
static inline double xb_random_signed(uint64_t key, uint64_t index) {
    return (double)(int64_t)(xb_random_bits(key, index) >> 11) * 0x1p-52 - 1.0;
}

#endif
