/* A gauge transformation g:  U_mu(n) -> g(n) U_mu(n) g(n + mu)^+  and  f(n) -> g(n) f(n). */
#ifndef XB_QCD_LATTICE_TRANSFORMATION_H
#define XB_QCD_LATTICE_TRANSFORMATION_H

#include "workloads/qcd/lattice/fields.h"
#include "workloads/qcd/lattice/subvolume.h"

typedef struct {
    xb_lattice lattice;   /* of all ranks */
    xb_su3 *g;            /* one for each slot of this rank's part, or NULL to change nothing; the caller frees it */
    xb_gauge_field gauge; /* the fields before the transformation */
    xb_vector_field vectors;
    xb_place place;
} xb_transformation;

/* Allocates and fills g so that U_t becomes 1 on every slice but the last. */
xb_status xb_fix_temporal_gauge(xb_transformation *transformation, xb_error *error);

/* These refer to the transformation, which must outlive them. */
xb_gauge_field xb_transformed_gauge(const xb_transformation *transformation);
xb_vector_field xb_transformed_vectors(const xb_transformation *transformation);

xb_colour xb_transform_back(const xb_transformation *transformation, uint64_t site, xb_colour value);

#endif
