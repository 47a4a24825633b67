/* Fields on the host are functions of the site, so that generated ones take no memory. */
#ifndef XB_QCD_LATTICE_FIELDS_H
#define XB_QCD_LATTICE_FIELDS_H

#include "workloads/qcd/lattice/colour.h"
#include "workloads/qcd/lattice/lattice.h"

typedef struct xb_gauge_field {
    xb_su3 (*link)(const struct xb_gauge_field *field, uint64_t site, int mu);
    uint64_t key;
    const void *context;
} xb_gauge_field;

/* Spin s of Wilson vector v counts as colour vector 4 v + s. */
typedef struct xb_vector_field {
    xb_colour (*value)(const struct xb_vector_field *field, uint64_t site, unsigned vector);
    uint64_t key;
    const void *context;
} xb_vector_field;

xb_gauge_field xb_random_gauge(uint64_t seed);
xb_gauge_field xb_unit_gauge(void);
xb_vector_field xb_random_vectors(uint64_t seed);

/* psi_c(n) = sin(0.37 n + 0.11 c + v) + i cos(0.23 n + 0.05 c + v) for vector v. */
xb_vector_field xb_formula_vectors(void);

/* Vector v is column first_column + v of the unit matrix at the origin, in which colour runs faster than spin. Past the
   last column it is zero. */
xb_vector_field xb_point_vectors(unsigned spins, unsigned first_column);

/* Swaps the upper and lower spins. It refers to the field, which must outlive it. */
xb_vector_field xb_times_gamma5(const xb_vector_field *field);

/* The probe is the product of the output with chi_c(n) = cos(0.13 n + 0.7 c) + i sin(0.29 n + 0.3 c). */
xb_colour xb_probe_vector(uint64_t site);

/* The mean of Re tr / 3 over sites and planes. The ranks share the work. */
xb_status xb_plaquette(const xb_lattice *lattice, const xb_gauge_field *gauge, double *plaquette, xb_error *error);

#endif
