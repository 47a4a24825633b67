/* The host's own account of a solve that is launched one iteration at a time. It counts the iterations, holds each
   against CG's recurrence at a random site, and adds up what each must have taken from the error. The timed solves
   repeat that solve bit for bit, so the account holds for them too, at a cost that does not grow with the lattice. */
#ifndef XB_QCD_SOLVERS_TRACE_H
#define XB_QCD_SOLVERS_TRACE_H

#include "workloads/qcd/lattice/colour.h"
#include "workloads/qcd/solvers/vector_kernels.h"

typedef struct {
    xb_colour x[XB_MAX_COLOUR_VECTORS], p[XB_MAX_COLOUR_VECTORS], r[XB_MAX_COLOUR_VECTORS];
} xb_traced_site;

/* A trace starts zeroed. */
typedef struct {
    struct {
        uint32_t iterations;
        double energy; /* the sum of alpha r . r, which for CG is x . (b + r) */
    } of[XB_MAX_VECTORS];
    double recurrence_error; /* the largest in x += alpha p and p = r + beta p, relative to their terms */
    xb_traced_site site;
    uint64_t draws; /* each iteration is held at another site */
} xb_cg_trace;

/* Is called before the first iteration, and after each reliable update. */
xb_status xb_trace_restart(xb_cg_trace *trace, const xb_vector_kernels *kernels, const xb_cg_vectors *vectors,
                           xb_error *error);

xb_status xb_trace_iteration(xb_cg_trace *trace, const xb_vector_kernels *kernels, const xb_cg_vectors *vectors,
                             const xb_cg_scalars *before, const xb_cg_scalars *after, xb_error *error);

#endif
