/* Many iterations of CG in one launch: kernels/qcd/persistent.cl. */
#ifndef XB_QCD_SOLVERS_PERSISTENT_H
#define XB_QCD_SOLVERS_PERSISTENT_H

#include "workloads/qcd/actions/operator.h"
#include "workloads/qcd/solvers/vector_kernels.h"

typedef struct {
    const xb_operator *op; /* NULL where each step has a launch of its own */
    xb_dslash dslash;
    const xb_buffer *counters;
} xb_persistent_cg;

/* Leaves `persistent` empty unless the device can run the kernel, and the lattice is small enough to gain. */
xb_status xb_persistent_cg_create(xb_persistent_cg *persistent, const xb_operator *op, xb_error *error);
xb_status xb_persistent_cg_use_config(xb_persistent_cg *persistent, size_t config, xb_config_name *name,
                                      xb_error *error);
xb_status xb_persistent_cg_iterate(const xb_persistent_cg *persistent, const xb_cg_vectors *vectors,
                                   const xb_buffer *scalars, unsigned iterations, xb_error *error);

#endif
