#ifndef XB_BASE_INTEGER_H
#define XB_BASE_INTEGER_H

#include <stddef.h>
#include <stdint.h>

#define XB_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define XB_COMPARE(a, b) (((a) > (b)) - ((a) < (b))) /* -1, 0 or 1, for qsort */
#define XB_KIB (UINT64_C(1) << 10)
#define XB_MIB (UINT64_C(1) << 20)
#define XB_GIB (UINT64_C(1) << 30)

static inline uint64_t xb_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}
static inline uint64_t xb_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}
static inline uint64_t xb_ceil_div(uint64_t a, uint64_t b) {
    return (a + b - 1) / b;
}
static inline uint64_t xb_round_up(uint64_t a, uint64_t step) {
    return xb_ceil_div(a, step) * step;
}

/* A number as a count: 0 if it is NaN or out of range. */
static inline uint64_t xb_to_count(double number) {
    return number >= 0 && number < 0x1p63 ? (uint64_t)number : 0;
}

#endif
