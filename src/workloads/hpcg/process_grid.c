#include "workloads/hpcg/process_grid.h"

#include <stdbool.h>

enum { MAX_PRIMES = 10 };

typedef struct {
    uint32_t prime[MAX_PRIMES], exponent[MAX_PRIMES];
    unsigned count;
} factors;

static factors factors_of(uint32_t number) {
    factors f = {0};
    for (uint32_t prime = 2; number > 1; prime++) {
        if (number % prime != 0)
            continue;
        for (f.prime[f.count] = prime; number % prime == 0; number /= prime)
            f.exponent[f.count]++;
        f.count++;
    }
    return f;
}

/* Goes through the divisors above 1 like an odometer, on which the least prime's exponent turns fastest. */
static bool next_divisor(const factors *f, uint32_t number, uint32_t *divisor) {
    for (unsigned i = 0; i < f->count; i++) {
        if (number / *divisor % f->prime[i] == 0) {
            *divisor *= f->prime[i];
            return true;
        }
        while (*divisor % f->prime[i] == 0)
            *divisor /= f->prime[i];
    }
    return false;
}

static void find_least_surface(const factors *f, uint32_t ranks, uint32_t grid[3]) {
    uint64_t min = UINT64_MAX;
    for (uint32_t a = 1; next_divisor(f, ranks, &a);)
        for (uint32_t b = 1; next_divisor(f, ranks / a, &b);) {
            const uint64_t c = ranks / a / b, surface = (uint64_t)a * b + b * c + a * c;
            if (surface < min)
                min = surface, grid[0] = a, grid[1] = b, grid[2] = (uint32_t)c;
        }
}

void xb_hpcg_process_grid(uint32_t ranks, uint32_t grid[3]) {
    const factors f = factors_of(ranks);
    uint32_t prime_factors = 0;
    for (unsigned i = 0; i < f.count; i++)
        prime_factors += f.exponent[i];
    grid[0] = grid[1] = grid[2] = 1;
    if (f.count == 1) {
        for (uint32_t i = 0; i < prime_factors; i++)
            grid[i % 3] *= f.prime[0];
    } else if (prime_factors > 3) {
        find_least_surface(&f, ranks, grid);
    } else if (f.count > 1) {
        grid[0] = f.prime[0], grid[1] = f.prime[1], grid[2] = ranks / grid[0] / grid[1];
    }
}
