#include "workloads/icon/sort.h"

enum { DIGIT_BITS = 12, DIGITS = 1 << DIGIT_BITS };

/* A radix sort, whose even number of passes leaves the result where it started. */
void xb_sort_by_key(const uint64_t *keys, uint32_t count, uint32_t *order, uint32_t *position) {
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    uint32_t *from = order, *to = position;
    for (unsigned shift = 0; shift < XB_SORT_KEY_BITS; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(keys[i] >> shift) % DIGITS + 1]++;
        for (uint32_t digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++)
            to[starts[(keys[from[i]] >> shift) % DIGITS]++] = from[i];
        uint32_t *sorted = to;
        to = from;
        from = sorted;
    }
#pragma omp parallel for
    for (uint32_t at = 0; at < count; at++)
        position[order[at]] = at;
}
