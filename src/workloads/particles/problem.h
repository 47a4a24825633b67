/* One rank's particles and cells, as functions of their numbers, and what the formulas make of them. */
#ifndef XB_PARTICLES_PROBLEM_H
#define XB_PARTICLES_PROBLEM_H

#include "base/error.h"
#include "particles/tables.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t particles;
    uint32_t cells;
    double dt;
    int reactions;
    bool is_sorted, fills_one_cell;
} xb_particle_case;

typedef struct {
    double weight, velocity[3];
    uint32_t cell;
} xb_particle;

typedef struct {
    double density, temperature, velocity[3];
} xb_plasma;

typedef struct {
    double parent_weight, child_weight, sources[SOURCE_REALS];
} xb_reaction;

typedef struct {
    double sources[SOURCE_REALS];
    double reacted_weight; /* errors in the sources are measured against this */
} xb_cell_answer;

typedef struct {
    xb_particle_case c;
    uint64_t particle_key, plasma_key, order_key;
    uint64_t *first_particle; /* each cell's first particle, and last the number of particles */
    xb_cell_answer *answers;
} xb_particle_problem;

/* The problem starts zeroed, and is freed whether or not this succeeds. */
xb_status xb_particle_problem_create(xb_particle_problem *problem, xb_particle_case c, uint64_t seed, xb_error *error);
void xb_particle_problem_free(xb_particle_problem *problem);

/* The particle at a place in the case's order. Both orders have the same particles. */
xb_particle xb_particle_at(const xb_particle_problem *problem, uint64_t place);
xb_plasma xb_plasma_in(const xb_particle_problem *problem, uint32_t cell);

/* The reference for one particle's reactions. */
xb_reaction xb_react(const xb_particle_case *c, const xb_particle *particle, const xb_plasma *plasma);

#endif
