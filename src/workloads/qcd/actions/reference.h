/* The operators as their formulas read. Nothing here shares indexing or layout with the kernels. */
#ifndef XB_QCD_ACTIONS_REFERENCE_H
#define XB_QCD_ACTIONS_REFERENCE_H

#include "workloads/qcd/lattice/fields.h"

typedef struct {
    const xb_lattice *lattice;
    const xb_gauge_field *gauge;
    unsigned vectors;
    bool is_dagger; /* asked only of actions that use the normal equations */
} xb_reference;

/* Gives all colour vectors of the Dslash of f at the site. */
typedef void xb_host_dslash(const xb_reference *reference, const xb_vector_field *f, uint64_t site, xb_colour *result);
xb_host_dslash xb_staggered_reference, xb_wilson_reference;

#endif
