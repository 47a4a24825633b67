/* The device's particles and sources against the reference, and against the conservation laws. */
#ifndef XB_PARTICLES_CHECKS_H
#define XB_PARTICLES_CHECKS_H

#include "workloads/particles/step.h"

void xb_list_particle_checks(xb_check_list *list);

/* `fingerprint` changes with any bit of the sources. */
xb_status xb_check_particles(const xb_particle_step *step, const xb_particle_problem *problem,
                             xb_validation *validation, double *fingerprint, xb_error *error);

#endif
