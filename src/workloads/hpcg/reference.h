/* HPCG on the host, from its formulas: no matrix is stored, and no indexing is shared with the kernels. */
#ifndef XB_HPCG_REFERENCE_H
#define XB_HPCG_REFERENCE_H

#include "workloads/hpcg/mesh.h"
#include "workloads/hpcg/problem.h"

/* HPCG's own order of points, or the kernels'. */
typedef enum { XB_NATURAL_ORDER, XB_COLOUR_ORDER } xb_sweep_order;

/* b = A times a vector of ones */
void xb_reference_right_side(const xb_mesh *b);

/* y = A x, with the border that x has */
void xb_reference_spmv(const xb_mesh *y, const xb_mesh *x);

/* One symmetric Gauss-Seidel sweep for A x = r, from the x given. Its border stays as it is. */
void xb_reference_symgs(xb_sweep_order order, unsigned level, const xb_mesh *x, const xb_mesh *r);

/* z = one V-cycle on r, from this level down */
xb_status xb_reference_mg(xb_sweep_order order, unsigned level, const xb_mesh *z, const xb_mesh *r, xb_error *error);

typedef struct {
    double initial_norm;
    xb_residual_history history;
    double pair_seconds; /* the mean time of one SpMV and one V-cycle */
} xb_reference_solve;

/* CG makes HPCG's 50 iterations, and more until it has reached `goal`; it stops early only under `floor`. */
typedef struct {
    double goal, floor;
} xb_reference_stop;

/* The solve takes the memory of five meshes. */
xb_status xb_reference_cg(xb_sweep_order order, xb_box box, xb_reference_stop stop, xb_reference_solve *solve,
                          xb_error *error);

#endif
