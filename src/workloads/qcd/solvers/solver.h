/* Even-odd CG for any fermion action, on several vectors at once.

   In a reliable update the change so far is added to the solution and the residual is computed afresh, both in the
   outer precision. One follows each tenfold fall of the residual or, in fp64, its fall to the tolerance. */
#ifndef XB_QCD_SOLVERS_SOLVER_H
#define XB_QCD_SOLVERS_SOLVER_H

#include "comm/reduce/rank_sum.h"
#include "workloads/qcd/solvers/persistent.h"
#include "workloads/qcd/solvers/trace.h"

typedef struct {
    const xb_action *action;
    xb_qcd_layout inner, outer; /* the same, unless the precision is mixed */
} xb_solver_layouts;

static inline bool xb_is_mixed(const xb_solver_layouts *layouts) {
    return layouts->inner.real_size != layouts->outer.real_size;
}
static inline bool xb_updates_often(const xb_solver_layouts *layouts) {
    return layouts->inner.real_size != sizeof(double);
}

/* Its kernels point into this struct, so it is never copied. */
typedef struct {
    xb_solver_layouts layouts;
    xb_operator inner, outer; /* the outer one only in mixed precision */
    xb_vector_kernels kernels;
    xb_persistent_cg persistent;
    xb_cg_vectors vectors;
    const xb_buffer *scalars, *unit_alpha, *partials, *totals;
    const xb_buffer *rhs; /* S^+ b, if the action uses the normal equations */
    xb_rank_sum rank_sum;
} xb_solver;

/* The vectors of a solve, in the outer layout. The source is what the action makes of b. */
typedef struct {
    const xb_buffer *source, *solution, *residual;
} xb_linear_system;

typedef struct {
    double tolerance; /* 0 makes exactly max_iterations */
    uint32_t max_iterations;
    xb_cg_trace *trace; /* is given each iteration, unless it is NULL */
} xb_solve_request;

typedef struct {
    uint32_t iterations;
    double recursive_residual; /* |r| / |rhs| */
    double stopping_residual;  /* the same, or the recomputed residual if that is less */
    bool converged;
} xb_vector_outcome;

typedef struct {
    xb_vector_outcome of[XB_MAX_VECTORS];
    uint32_t reliable_updates;
} xb_solve_outcome;

/* The solver's device memory, without that of the linear systems. */
uint64_t xb_solver_bytes(const xb_solver_layouts *layouts, const xb_device_info *device);

xb_status xb_solver_create(xb_solver *solver, xb_device *device, const xb_solver_layouts *layouts,
                           xb_couplings couplings, const xb_gauge_field *gauge, xb_error *error);
xb_status xb_solver_use_config(xb_solver *solver, size_t config, xb_config_name *name, xb_error *error);
xb_status xb_solve(const xb_solver *solver, const xb_linear_system *system, xb_solve_request request,
                   xb_solve_outcome *outcome, xb_error *error);

#endif
