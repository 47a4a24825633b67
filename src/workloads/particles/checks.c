#include "workloads/particles/checks.h"

#include "base/random.h"
#include "comm/ranks.h"
#include "harness/staging.h"

#include <float.h>

/* Indices of the sums. A balance is what went in less what came out, and its bulk the sum of the terms' sizes. */
enum { BALANCES = 0, BULKS = SUMS, USED_UP = 2 * SUMS, NEGATIVE, PARTICLE_SUMS };
enum { FINGERPRINT = SOURCE_REALS }; /* for cells, the sums before it are the sources */
_Static_assert((int)PARTICLE_SUMS <= (int)XB_STATS_SUMS, "the statistics hold all sums");

void xb_list_particle_checks(xb_check_list *list) {
    static const char *const sums[] = {"source_error", "weight_imbalance", "momentum_imbalance", "energy_imbalance"};
    xb_require_error_checks(list, xb_rounding_limit(sizeof(double)));
    xb_require(list, "negative_weights", 0, XB_BOTH_STAGES);
    for (size_t i = 0; i < XB_COUNT(sums); i++)
        xb_require(list, sums[i], 1e-11, XB_BOTH_STAGES);
}

static void enter(xb_error_statistics *stats, double weight, const double v[3]) {
    const double carried[SUMS] = {weight, weight * v[0], weight * v[1], weight * v[2],
                                  weight * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) / 2};
    for (int k = 0; k < SUMS; k++) {
        stats->sums[BALANCES + k] += carried[k];
        stats->sums[BULKS + k] += fabs(carried[k]);
    }
}

static void compare_products(const void *context, uint64_t block, const void *bytes, xb_error_statistics *stats) {
    const xb_particle_problem *problem = context;
    for (uint64_t i = 0; i < PARTICLE_BLOCK && block * PARTICLE_BLOCK + i < problem->c.particles; i++) {
        const xb_particle particle = xb_particle_at(problem, block * PARTICLE_BLOCK + i);
        const xb_plasma plasma = xb_plasma_in(problem, particle.cell);
        const xb_reaction reaction = xb_react(&problem->c, &particle, &plasma);
        const double expected[PRODUCT_REALS] = {reaction.parent_weight, reaction.child_weight, plasma.velocity[0],
                                                plasma.velocity[1], plasma.velocity[2]};
        double found[PRODUCT_REALS];
        for (uint64_t k = 0; k < PRODUCT_REALS; k++) {
            found[k] = xb_stats_load(stats, bytes, sizeof(double), PARTICLE_AT(i, PRODUCT_REALS, k));
            xb_stats_add_error(stats, fabs(found[k] - expected[k]));
        }
        enter(stats, particle.weight, particle.velocity);
        enter(stats, -found[PARENT_WEIGHT], particle.velocity);
        enter(stats, -found[CHILD_WEIGHT], found + CHILD_VELOCITY);
        stats->sums[USED_UP] += found[PARENT_WEIGHT] == 0;
        stats->sums[NEGATIVE] += found[PARENT_WEIGHT] < 0 || found[CHILD_WEIGHT] < 0;
    }
}

static void compare_child_cells(const void *context, uint64_t block, const void *bytes, xb_error_statistics *stats) {
    const xb_particle_problem *problem = context;
    for (uint64_t i = 0; i < PARTICLE_BLOCK && block * PARTICLE_BLOCK + i < problem->c.particles; i++) {
        const uint32_t found = ((const uint32_t *)bytes)[i];
        stats->unwritten += found == UINT32_MAX;
        xb_stats_add_error(stats, found != xb_particle_at(problem, block * PARTICLE_BLOCK + i).cell);
    }
}

/* An empty cell's sources must be exactly 0. */
static void compare_sources(const void *context, uint64_t cell, const void *bytes, xb_error_statistics *stats) {
    const xb_cell_answer *answer = &((const xb_particle_problem *)context)->answers[cell];
    for (size_t k = 0; k < SOURCE_REALS; k++) {
        const double found = xb_stats_load(stats, bytes, sizeof(double), k);
        xb_stats_add_error(stats, fabs(found - answer->sources[k]) / fmax(answer->reacted_weight, DBL_MIN));
        stats->sums[k] += found;
        uint64_t bits;
        memcpy(&bits, &found, sizeof bits);
        stats->sums[FINGERPRINT] += (double)(xb_random_bits(bits, cell * SOURCE_REALS + k) >> 32);
    }
}

static xb_status check_conservation(const double particles[PARTICLE_SUMS], const double sources[SOURCE_REALS],
                                    xb_validation *validation, xb_error *error) {
    double imbalance[SUMS];
    for (int k = 0; k < SUMS; k++)
        imbalance[k] = fabs(particles[BALANCES + k] - sources[k]) / (particles[BULKS + k] + fabs(sources[k]));
    xb_error_statistics momentum = {0};
    for (int k = 0; k < 3; k++)
        xb_stats_add_error(&momentum, imbalance[MOMENTUM + k]);
    XB_TRY(xb_add_check(validation, "negative_weights", particles[NEGATIVE], error));
    XB_TRY(xb_add_check(validation, "weight_imbalance", imbalance[IONISED], error));
    XB_TRY(xb_add_check(validation, "momentum_imbalance", momentum.largest_error, error));
    return xb_add_check(validation, "energy_imbalance", imbalance[ION_ENERGY], error);
}

xb_status xb_check_particles(const xb_particle_step *step, const xb_particle_problem *problem,
                             xb_validation *validation, double *fingerprint, xb_error *error) {
    const xb_buffer *const *b = step->buffers;
    xb_error_statistics particles = {0}, cells = {0};
    XB_TRY(xb_inspect(step->device, xb_whole(b[XB_PRODUCTS], sizeof(double) * PARTICLE_BLOCK * PRODUCT_REALS),
                      compare_products, problem, &particles, error));
    XB_TRY(xb_inspect(step->device, xb_whole(b[XB_CHILD_CELLS], sizeof(uint32_t) * PARTICLE_BLOCK), compare_child_cells,
                      problem, &particles, error));
    XB_TRY(xb_inspect(step->device, xb_whole(b[XB_SOURCES], sizeof(double) * SOURCE_REALS), compare_sources, problem,
                      &cells, error));
    *fingerprint = cells.sums[FINGERPRINT];
    particles.unwritten += cells.unwritten;
    particles.not_finite += cells.not_finite;
    xb_sum_over_ranks(particles.sums, PARTICLE_SUMS);
    xb_sum_over_ranks(cells.sums, SOURCE_REALS);
    XB_TRY(xb_observe_list(validation, "sources", cells.sums, SOURCE_REALS, error));
    XB_TRY(xb_observe(validation, "used_up", particles.sums[USED_UP], error));
    XB_TRY(xb_add_error_checks(validation, &particles, error));
    XB_TRY(xb_add_check(validation, "source_error", cells.largest_error, error));
    return check_conservation(particles.sums, cells.sums, validation, error);
}
