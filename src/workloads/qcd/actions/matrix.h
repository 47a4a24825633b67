/* The matrix that CG inverts, in one precision. It is applied in two halves, since alpha is found between them;
   kernels/qcd/epilogue.h has the formulas. */
#ifndef XB_QCD_ACTIONS_MATRIX_H
#define XB_QCD_ACTIONS_MATRIX_H

#include "workloads/qcd/actions/dslash.h"
#include "workloads/qcd/lattice/fields.h"

/* Must not move once it has a shape. */
typedef struct {
    xb_dslash to_odd; /* for Wilson fermions only */
    xb_dslash measuring, subtracting;
    const xb_buffer *odd, *even; /* D_oe p; or H_oe p and Q p */
    const xb_buffer *partials;
    double diagonal, hopping;
} xb_qcd_matrix;

uint64_t xb_matrix_bytes(const xb_qcd_layout *layout);

/* `coupling` is the mass, or kappa. */
xb_status xb_matrix_create(xb_qcd_matrix *matrix, xb_device *device, const xb_qcd_layout *layout, double coupling,
                           const xb_gauge_field *gauge, xb_error *error);

xb_status xb_matrix_use_config(xb_qcd_matrix *matrix, size_t config, xb_config_name *name, xb_error *error);

/* Leaves the partial sums of p . A p. */
xb_status xb_matrix_measure(const xb_qcd_matrix *matrix, const xb_buffer *p, xb_error *error);

/* Goes on to r -= alpha A p, and leaves the partial sums of r . r. */
xb_status xb_matrix_subtract(const xb_qcd_matrix *matrix, const xb_buffer *r, const xb_buffer *p,
                             const xb_buffer *scalars, xb_error *error);

/* out = Q in, for Wilson fermions. */
xb_status xb_matrix_apply_root(const xb_qcd_matrix *matrix, const xb_buffer *out, const xb_buffer *in, xb_error *error);

#endif
