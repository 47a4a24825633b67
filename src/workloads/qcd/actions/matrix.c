#include "workloads/qcd/actions/matrix.h"

#include "workloads/qcd/lattice/transfer.h"

static bool is_wilson(const xb_qcd_layout *layout) {
    return layout->spins == XB_WILSON_SPINS;
}

/* A chain has one vector, and two sums at a time. */
static uint64_t partial_bytes(const xb_qcd_layout *layout) {
    return xb_max_dslash_partials(layout) * xb_max(layout->vectors, 2) * layout->real_size;
}

uint64_t xb_matrix_bytes(const xb_qcd_layout *layout) {
    return 2 * (xb_link_bytes(layout) + xb_face_bytes(layout)) + (is_wilson(layout) ? 2 : 1) * xb_vector_bytes(layout) +
           partial_bytes(layout);
}

xb_status xb_matrix_create(xb_qcd_matrix *matrix, xb_device *device, const xb_qcd_layout *layout, double coupling,
                           const xb_gauge_field *gauge, xb_error *error) {
    const bool wilson = is_wilson(layout), stream_out = xb_vector_bytes(layout) > layout->cache_bytes / 2;
    xb_dslash to_even = {.device = device, .layout = *layout, .parity = XB_EVEN, .stream_out = stream_out};
    xb_dslash to_odd = {.device = device, .layout = *layout, .parity = XB_ODD, .stream_out = stream_out};
    XB_TRY(xb_create_links(device, layout, XB_EVEN, gauge, &to_even.links, error));
    XB_TRY(xb_create_links(device, layout, XB_ODD, gauge, &to_odd.links, error));
    XB_TRY(xb_create_faces(device, layout, XB_ODD, &to_even.faces, error));
    XB_TRY(xb_create_faces(device, layout, XB_EVEN, &to_odd.faces, error));
    *matrix = (xb_qcd_matrix){
        .to_odd = to_odd,
        .measuring = wilson ? to_even : to_odd,
        .subtracting = to_even,
        .diagonal = wilson ? 1 : coupling * coupling,
        .hopping = wilson ? -coupling * coupling : -0.25,
    };
    matrix->measuring.epilogue = EPILOGUE_MEASURE;
    matrix->subtracting.epilogue = EPILOGUE_SUBTRACT;
    XB_TRY(xb_allocate_scratch(device, partial_bytes(layout), &matrix->partials, error));
    XB_TRY(xb_create_vectors(device, layout, &matrix->odd, error));
    return wilson ? xb_create_vectors(device, layout, &matrix->even, error) : XB_OK;
}

xb_status xb_matrix_use_config(xb_qcd_matrix *matrix, size_t config, xb_config_name *name, xb_error *error) {
    if (matrix->even)
        XB_TRY(xb_dslash_use_config(&matrix->to_odd, config, name, error));
    XB_TRY(xb_dslash_use_config(&matrix->measuring, config, name, error));
    return xb_dslash_use_config(&matrix->subtracting, config, name, error);
}

static xb_dslash_step step_of(const xb_qcd_matrix *matrix, const xb_buffer *own, const xb_buffer *scalars) {
    return (xb_dslash_step){own, matrix->partials, scalars, matrix->diagonal, matrix->hopping};
}

/* Measuring reads no scalars, so any buffer stands in for them. */
xb_status xb_matrix_apply_root(const xb_qcd_matrix *matrix, const xb_buffer *out, const xb_buffer *in,
                               xb_error *error) {
    const xb_dslash_step step = step_of(matrix, in, in);
    XB_TRY(xb_dslash_apply(&matrix->to_odd, matrix->odd, in, NULL, error));
    return xb_dslash_apply(&matrix->measuring, out, matrix->odd, &step, error);
}

xb_status xb_matrix_measure(const xb_qcd_matrix *matrix, const xb_buffer *p, xb_error *error) {
    const xb_dslash_step step = step_of(matrix, p, p);
    return matrix->even ? xb_matrix_apply_root(matrix, matrix->even, p, error)
                        : xb_dslash_apply(&matrix->measuring, matrix->odd, p, &step, error);
}

xb_status xb_matrix_subtract(const xb_qcd_matrix *matrix, const xb_buffer *r, const xb_buffer *p,
                             const xb_buffer *scalars, xb_error *error) {
    const xb_dslash_step step = step_of(matrix, matrix->even ? matrix->even : p, scalars);
    if (matrix->even)
        XB_TRY(xb_dslash_apply(&matrix->to_odd, matrix->odd, matrix->even, NULL, error));
    return xb_dslash_apply(&matrix->subtracting, r, matrix->odd, &step, error);
}
