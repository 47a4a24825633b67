#include "workloads/qcd/actions/operator.h"

#include "workloads/qcd/actions/faces.h"
#include "workloads/qcd/lattice/transfer.h"

/* The persistent kernel has one vector, and two sums at a time. */
static uint64_t partial_bytes(const xb_action *action, const xb_qcd_layout *layout) {
    return xb_max_dslash_partials(action, layout) * xb_max(layout->vectors, 2) * layout->real_size;
}

uint64_t xb_operator_bytes(const xb_action *action, const xb_qcd_layout *layout) {
    return 2 * (xb_link_bytes(layout) + xb_face_bytes(action, layout)) +
           action->work.scratch_vectors * xb_vector_bytes(layout) + partial_bytes(action, layout);
}

xb_status xb_operator_create(xb_operator *op, xb_device *device, const xb_action *action, const xb_qcd_layout *layout,
                             xb_couplings couplings, const xb_gauge_field *gauge, xb_error *error) {
    *op = (xb_operator){{device, action, *layout, .stream_out = xb_vector_bytes(layout) > layout->cache_bytes / 2},
                        .couplings = couplings};
    XB_TRY(action->create(op, gauge, error));
    XB_TRY(xb_create_vectors(device, layout, &op->odd, error));
    op->product = op->odd;
    if (action->work.scratch_vectors > 1)
        XB_TRY(xb_create_vectors(device, layout, &op->product, error));
    return xb_allocate_scratch(device, partial_bytes(action, layout), &op->partials, error);
}

xb_status xb_add_dslash(xb_operator *op, unsigned parity, unsigned epilogue, const xb_gauge_field *gauge,
                        xb_error *error) {
    xb_dslash *next = &op->dslashes[op->dslash_count++];
    const bool shares = op->dslash_count > 1 && next[-1].parity == parity;
    *next = shares ? next[-1] : op->base;
    next->epilogue = epilogue;
    return shares ? XB_OK : xb_dslash_create(next, parity, gauge, error);
}

xb_status xb_operator_use_config(xb_operator *op, size_t config, xb_config_name *name, xb_error *error) {
    for (size_t i = 0; i < op->dslash_count; i++)
        XB_TRY(xb_dslash_use_config(&op->dslashes[i], config, name, error));
    return XB_OK;
}
