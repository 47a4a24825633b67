/* An action's matrix on a device, in one precision. */
#ifndef XB_QCD_ACTIONS_OPERATOR_H
#define XB_QCD_ACTIONS_OPERATOR_H

#include "workloads/qcd/actions/dslash.h"

enum { XB_MAX_OPERATOR_KERNELS = 3 };

/* Built kernels point into this struct, so it is not copied after its first use_config. */
struct xb_operator {
    xb_dslash base; /* the device, action and layout */
    xb_couplings couplings;
    const xb_buffer *partials;
    const xb_buffer *odd, *product; /* scratch for H_oe p, and for M p; with one scratch vector they are the same */
    /* The action's `create` adds these. The first leads to the odd sites, and the last to the even ones. */
    xb_dslash dslashes[XB_MAX_OPERATOR_KERNELS];
    size_t dslash_count;
};

uint64_t xb_operator_bytes(const xb_action *action, const xb_qcd_layout *layout);

xb_status xb_operator_create(xb_operator *op, xb_device *device, const xb_action *action, const xb_qcd_layout *layout,
                             xb_couplings couplings, const xb_gauge_field *gauge, xb_error *error);
xb_status xb_operator_use_config(xb_operator *op, size_t config, xb_config_name *name, xb_error *error);

/* For actions: adds the next Dslash. One to the same parity as the last shares its links and halo. */
xb_status xb_add_dslash(xb_operator *op, unsigned parity, unsigned epilogue, const xb_gauge_field *gauge,
                        xb_error *error);

/* The operands of an epilogue that has `own` on the diagonal. Where it reads no scalars, any buffer stands in. */
static inline xb_epilogue xb_epilogue_of(const xb_operator *op, const xb_buffer *own, const xb_buffer *scalars) {
    return (xb_epilogue){own, op->partials, scalars ? scalars : own, op->couplings.diagonal, op->couplings.hopping};
}

#endif
