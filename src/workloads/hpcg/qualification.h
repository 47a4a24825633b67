/* What a solver must pass before it is timed: HPCG's tests, and tight comparisons with the host. */
#ifndef XB_HPCG_QUALIFICATION_H
#define XB_HPCG_QUALIFICATION_H

#include "harness/validation.h"
#include "workloads/hpcg/reference.h"
#include "workloads/hpcg/solver.h"

/* The scratch meshes serve whichever backend is being checked. */
enum { XB_MESH_X, XB_MESH_A_X, XB_MESH_MG_X, XB_MESH_SCRATCH, XB_HPCG_MESHES = XB_MESH_SCRATCH + 2 };

/* The host's answers, which all backends share. It starts zeroed, and its meshes are to be freed in any case. */
typedef struct {
    xb_reference_solve solve, coloured_solve; /* in HPCG's order, and in the kernels' */
    double solve_seconds;
    uint64_t seed;
    xb_mesh meshes[XB_HPCG_MESHES];
} xb_hpcg_answers;

xb_status xb_hpcg_find_answers(xb_hpcg_answers *answers, xb_box box, uint64_t seed, xb_error *error);

/* The residual that HPCG's 50 iterations reach. */
static inline double xb_reference_residual(const xb_hpcg_answers *answers) {
    return answers->solve.history.residuals[XB_HPCG_REFERENCE_ITERATIONS - 1];
}

/* Lists the checks that xb_hpcg_test_solver makes. */
void xb_hpcg_list_solver_tests(xb_check_list *list);

/* The spectral test, the symmetry test, and the comparisons of b, SpMV and the V-cycle with the host's. */
xb_status xb_hpcg_test_solver(const xb_hpcg_solver *solver, const xb_hpcg_answers *answers, xb_validation *validation,
                              xb_error *error);

/* A residual that exceeds the reference's by rounding alone has reached it. */
#define XB_HPCG_RESIDUAL_SLACK (1 + 1e-6)

/* Solves until the residual has reached the reference's, timing each phase. */
xb_status xb_hpcg_calibrate(const xb_hpcg_solver *solver, double reference_residual, xb_cg_outcome *outcome,
                            xb_error *error);

#endif
