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
    /* The action's `create` sets the rest. The first Dslash leads to the odd sites, and the last to the even ones. */
    xb_dslash dslashes[XB_MAX_OPERATOR_KERNELS];
    size_t dslash_count;
    const xb_buffer *odd, *product; /* scratch for H_oe p, and for M p */
};

uint64_t xb_operator_bytes(const xb_action *action, const xb_qcd_layout *layout);

xb_status xb_operator_create(xb_operator *op, xb_device *device, const xb_action *action, const xb_qcd_layout *layout,
                             xb_couplings couplings, const xb_gauge_field *gauge, xb_error *error);
xb_status xb_operator_use_config(xb_operator *op, size_t config, xb_config_name *name, xb_error *error);

static inline xb_status xb_operator_apply(const xb_operator *op, xb_application application, xb_error *error) {
    return op->base.action->apply(op, application, error);
}

/* For actions: adds the next Dslash, and the epilogue's operands for one that takes `own` on the diagonal. */
static inline void xb_add_dslash(xb_operator *op, xb_dslash dslash, unsigned epilogue) {
    dslash.epilogue = epilogue;
    op->dslashes[op->dslash_count++] = dslash;
}
static inline xb_epilogue xb_epilogue_of(const xb_operator *op, const xb_buffer *own, const xb_buffer *scalars) {
    /* EPILOGUE_MEASURE reads no scalars, so any buffer stands in for them. */
    return (xb_epilogue){own, op->partials, scalars ? scalars : own, op->couplings.diagonal, op->couplings.hopping};
}

#endif
