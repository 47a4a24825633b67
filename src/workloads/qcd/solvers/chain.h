/* Many iterations of CG in one launch: kernels/qcd/chain.cl. */
#ifndef XB_QCD_SOLVERS_CHAIN_H
#define XB_QCD_SOLVERS_CHAIN_H

#include "workloads/qcd/actions/matrix.h"
#include "workloads/qcd/solvers/vector_kernels.h"

typedef struct {
    const xb_qcd_matrix *matrix; /* NULL where each step has a launch of its own */
    xb_dslash shape;
    const xb_buffer *counters;
} xb_cg_chain;

/* Leaves the chain empty unless the device can run one, and the lattice is small enough to gain. */
xb_status xb_cg_chain_create(xb_cg_chain *chain, const xb_qcd_matrix *matrix, xb_error *error);
xb_status xb_cg_chain_use_shape(xb_cg_chain *chain, size_t shape, xb_shape_name *name, xb_error *error);
xb_status xb_cg_chain_iterate(const xb_cg_chain *chain, const xb_cg_vectors *vectors, const xb_buffer *scalars,
                              unsigned iterations, xb_error *error);

#endif
