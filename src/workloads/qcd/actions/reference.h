/* The operators as their formulas read. Nothing here shares indexing or layout with the kernels. */
#ifndef XB_QCD_ACTIONS_REFERENCE_H
#define XB_QCD_ACTIONS_REFERENCE_H

#include "workloads/qcd/lattice/fields.h"

typedef struct {
    const xb_lattice *lattice;
    const xb_gauge_field *gauge;
    unsigned spins, vectors; /* one spin gives the staggered D, and four Wilson's H */
    bool is_adjoint;         /* H^+; for Wilson fermions only */
} xb_reference;

/* Gives all colour vectors of the operator times f at the site. */
void xb_apply_reference(const xb_reference *reference, const xb_vector_field *f, uint64_t site, xb_colour *result);

#endif
