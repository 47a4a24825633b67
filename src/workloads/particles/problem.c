#include "workloads/particles/problem.h"

#include "base/integer.h"
#include "base/random.h"
#include "comm/ranks.h"

#include <math.h>
#include <stdlib.h>

enum { PARTICLE_STREAM, PLASMA_STREAM, POPULATION_STREAM, ORDER_STREAM };

static xb_particle numbered_particle(const xb_particle_problem *p, uint64_t number, uint32_t cell) {
    const uint64_t first = 4 * (xb_rank() * p->c.particles + number);
    xb_particle particle = {.weight = 1 + xb_random_signed(p->particle_key, first) / 2, .cell = cell};
    for (uint64_t k = 0; k < 3; k++)
        particle.velocity[k] = xb_random_signed(p->particle_key, first + 1 + k);
    return particle;
}

xb_plasma xb_plasma_in(const xb_particle_problem *p, uint32_t cell) {
    const uint64_t first = 5 * ((uint64_t)xb_rank() * p->c.cells + cell);
    xb_plasma plasma = {.density = 1 + xb_random_signed(p->plasma_key, first) / 2,
                        .temperature = 1 + xb_random_signed(p->plasma_key, first + 1) / 2};
    for (uint64_t k = 0; k < 3; k++)
        plasma.velocity[k] = xb_random_signed(p->plasma_key, first + 2 + k);
    return plasma;
}

/* A random permutation: a Feistel network on enough bits, applied until it gives a number in range. */
static uint64_t shuffle(uint64_t key, uint64_t count, uint64_t number) {
    const unsigned bits = (unsigned)(64 - __builtin_clzll(count)), low_bits = bits / 2;
    const uint64_t low_mask = (UINT64_C(1) << low_bits) - 1, high_mask = (UINT64_C(1) << (bits - low_bits)) - 1;
    do {
        uint64_t low = number & low_mask, high = number >> low_bits;
        for (uint64_t round = 0; round < 4; round += 2) {
            high ^= xb_random_bits(key + round, low) & high_mask;
            low ^= xb_random_bits(key + round + 1, high) & low_mask;
        }
        number = high << low_bits | low;
    } while (number >= count);
    return number;
}

xb_particle xb_particle_at(const xb_particle_problem *p, uint64_t place) {
    const uint64_t number = p->c.is_sorted ? place : shuffle(p->order_key, p->c.particles, place);
    uint32_t cell = 0;
    for (uint32_t left = p->c.cells; left > 1; left -= left / 2)
        cell += p->first_particle[cell + left / 2] <= number ? left / 2 : 0;
    return numbered_particle(p, number, cell);
}

/* A cell's share is uniform between 0 and the greatest, but an eighth of the cells have none. The middle one always
   has some. */
static void populate(xb_particle_problem *p, uint64_t key) {
    uint64_t *first = p->first_particle;
    for (uint32_t cell = 0; cell < p->c.cells; cell++) {
        const uint64_t bits = xb_random_bits(key, (uint64_t)xb_rank() * p->c.cells + cell);
        const bool is_empty = cell != p->c.cells / 2 && (p->c.fills_one_cell || bits % 8 == 0);
        first[cell + 1] = first[cell] + (is_empty ? 0 : 1 + (bits >> 48));
    }
    const double shares = (double)first[p->c.cells];
    for (uint64_t cell = 1; cell <= p->c.cells; cell++)
        first[cell] = (uint64_t)((double)first[cell] / shares * (double)p->c.particles);
}

static double length_squared(const double v[3]) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

xb_reaction xb_react(const xb_particle_case *c, const xb_particle *particle, const xb_plasma *plasma) {
    const double A = IONISATION_FACTOR, s = CROSS_SECTION, E = IONISATION_ENERGY;
    const double w = particle->weight, *v = particle->velocity, n = plasma->density, T = plasma->temperature,
                 *u = plasma->velocity;
    const double relative[3] = {v[0] - u[0], v[1] - u[1], v[2] - u[2]};
    const double f_iz = c->reactions & IONISATION ? n * A * sqrt(T) * exp(-E / T) : 0;
    const double f_cx = c->reactions & EXCHANGE ? n * s * sqrt(length_squared(relative)) : 0;
    const double f = f_iz + f_cx, d = w * fmin(1, f * c->dt), d_iz = f > 0 ? d * f_iz / f : 0, d_cx = d - d_iz;
    xb_reaction reaction = {w - d, d_cx, .sources[IONISED] = d_iz};
    for (int k = 0; k < 3; k++)
        reaction.sources[MOMENTUM + k] = d_iz * v[k] + d_cx * relative[k];
    reaction.sources[ION_ENERGY] = (d_iz * length_squared(v) + d_cx * (length_squared(v) - length_squared(u))) / 2;
    reaction.sources[ELECTRON_ENERGY] = -E * d_iz;
    return reaction;
}

/* Sums a cell's sources in two levels, to keep the rounding of a full cell small. */
static void answer_cell(const xb_particle_problem *p, uint32_t cell, xb_cell_answer *answer) {
    enum { BATCH = 4096 };
    const xb_plasma plasma = xb_plasma_in(p, cell);
    for (uint64_t number = p->first_particle[cell], end = p->first_particle[cell + 1]; number < end;) {
        double sums[SOURCE_REALS] = {0};
        for (const uint64_t stop = xb_min(number + BATCH, end); number < stop; number++) {
            const xb_particle particle = numbered_particle(p, number, cell);
            const xb_reaction reaction = xb_react(&p->c, &particle, &plasma);
            answer->reacted_weight += reaction.sources[IONISED] + reaction.child_weight;
            for (int k = 0; k < SOURCE_REALS; k++)
                sums[k] += reaction.sources[k];
        }
        for (int k = 0; k < SOURCE_REALS; k++)
            answer->sources[k] += sums[k];
    }
}

xb_status xb_particle_problem_create(xb_particle_problem *p, xb_particle_case c, uint64_t seed, xb_error *error) {
    *p = (xb_particle_problem){c,
                               xb_random_key(seed, PARTICLE_STREAM),
                               xb_random_key(seed, PLASMA_STREAM),
                               xb_random_key(seed, ORDER_STREAM),
                               calloc((size_t)c.cells + 1, sizeof *p->first_particle),
                               calloc(c.cells, sizeof *p->answers)};
    if (!p->first_particle || !p->answers)
        return XB_OUT_OF_MEMORY(error);
    populate(p, xb_random_key(seed, POPULATION_STREAM));
#pragma omp parallel for schedule(guided)
    for (uint32_t cell = 0; cell < c.cells; cell++)
        answer_cell(p, cell, &p->answers[cell]);
    return XB_OK;
}

void xb_particle_problem_free(xb_particle_problem *p) {
    free(p->first_particle);
    free(p->answers);
}
