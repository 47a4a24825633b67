/* The operators as their formulas read. Nothing here shares indexing or layout with the kernels. */
#ifndef XB_QCD_REFERENCE_H
#define XB_QCD_REFERENCE_H

#include "qcd/fields.h"

/* result[v] = (D f_v)(site), for v below `vectors`. */
void xb_staggered_reference(const xb_lattice *lattice, const xb_gauge_field *gauge, const xb_vector_field *f,
                            uint64_t site, unsigned vectors, xb_colour *result);

#endif
