/* The host's audit of a solve: the true residual in fp64 by the reference, in the original gauge, and the correlator.
 */
#ifndef XB_QCD_SOLVERS_AUDIT_H
#define XB_QCD_SOLVERS_AUDIT_H

#include "harness/findings.h"
#include "workloads/qcd/lattice/transformation.h"
#include "workloads/qcd/solvers/solver.h"

typedef struct {
    xb_device *device;
    const xb_qcd_layout *layout;     /* the outer one */
    const xb_transformation *fields; /* its vectors are b */
    double coupling;
    double *correlator; /* one for each slice, to which this rank's squares of the propagator are added; or NULL */
} xb_audit;

typedef struct {
    double true_residual;        /* |rhs - A x| / |rhs| */
    double magnification;        /* |A| |x| / |rhs|: what a relative error in x may do to the residual */
    double energy, energy_scale; /* x . (rhs + r), and |A| x . x */
} xb_vector_audit;

uint64_t xb_audit_bytes(const xb_qcd_layout *layout);

/* The tally's error is the largest difference between the device's residual and the true one, over |A| times the
   largest element of x. */
xb_status xb_audit_solution(const xb_audit *audit, const xb_linear_system *system, xb_vector_audit *vectors,
                            xb_tally *tally, xb_error *error);

#endif
