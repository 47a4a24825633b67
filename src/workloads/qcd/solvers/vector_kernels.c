#include "workloads/qcd/solvers/vector_kernels.h"

#include "workloads/qcd/actions/dslash.h"

enum { GROUP_SIZE = 128 };

xb_status xb_build_vector_kernel(xb_vector_kernels *kernels, xb_cg_kernel which, xb_error *error) {
    const xb_qcd_layout *layout = &kernels->layout;
    const size_t size = layout->real_size;
    const xb_kernel_spec named[XB_CG_KERNELS] = {
        [XB_CG_UPDATE] = {"qcd/update.cl", "qcd_update", GROUP_SIZE, .host = XB_FOR_PRECISION(xb_cpu_cg_update, size)},
        [XB_CG_RESTART] = {"qcd/reliable.cl", "qcd_restart", GROUP_SIZE,
                           .host = XB_FOR_PRECISION(xb_cpu_cg_restart, size)},
        [XB_CG_GATHER] = {"qcd/reliable.cl", "qcd_gather", GROUP_SIZE,
                          .host = XB_FOR_PRECISION(xb_cpu_cg_gather, size)},
        [XB_CG_SCALARS] = {"qcd/scalars.cl", "qcd_scalars", kernels->device->info.largest_group >= 512 ? 512 : 256,
                           .host = XB_FOR_PRECISION(xb_cpu_cg_scalars, size)},
    };
    const xb_define defines[] = {{"REAL_SIZE", (int64_t)size},
                                 {"OUTER_SIZE", (int64_t)kernels->outer_size},
                                 {"FIXED_POINT", layout->fixed_point},
                                 {"SPINS", layout->spins},
                                 {"VECTORS", layout->vectors},
                                 {"LANES", layout->lanes},
                                 {"EVICT_FIRST", 0},
                                 {"STREAM_OUT", 0}};
    xb_kernel_spec spec = named[which];
    memcpy(spec.defines, defines, which == XB_CG_SCALARS ? sizeof *defines : sizeof defines);
    spec.host_variant = kernels;
    return xb_build(kernels->device, &spec, &kernels->built[which], error);
}

uint64_t xb_restart_partials(const xb_qcd_layout *layout, const xb_device_info *device) {
    return xb_ceil_div(xb_blocks(layout),
                       device->driver->runs_host_kernels ? XB_CPU_GROUP_BLOCKS : GROUP_SIZE / layout->lanes);
}

static uint32_t padded_sites(const xb_vector_kernels *kernels) {
    return (uint32_t)(xb_blocks(&kernels->layout) * kernels->layout.lanes);
}

static xb_status launch_over_sites(const xb_vector_kernels *kernels, xb_cg_kernel which, const xb_argument *arguments,
                                   size_t count, xb_error *error) {
    const uint64_t groups = xb_ceil_div(padded_sites(kernels), GROUP_SIZE) * kernels->layout.vectors;
    return xb_launch(kernels->built[which], groups, arguments, count, error);
}

xb_status xb_launch_update(const xb_vector_kernels *kernels, const xb_cg_vectors *to, const xb_cg_vectors *from,
                           const xb_buffer *scalars, xb_error *error) {
    const uint32_t sites = padded_sites(kernels);
    const xb_argument arguments[] = {{.buffer = to->x},   {.buffer = to->p},   {.buffer = from->x}, {.buffer = from->p},
                                     {.buffer = from->r}, {.buffer = scalars}, XB_BY_VALUE(sites)};
    return launch_over_sites(kernels, XB_CG_UPDATE, arguments, XB_COUNT(arguments), error);
}

xb_status xb_launch_restart(const xb_vector_kernels *kernels, const xb_cg_vectors *vectors, const xb_buffer *partials,
                            const xb_buffer *residual, uint32_t is_first, xb_error *error) {
    const uint32_t sites = padded_sites(kernels);
    const xb_argument arguments[] = {{.buffer = vectors->x}, {.buffer = vectors->p}, {.buffer = vectors->r},
                                     {.buffer = partials},   {.buffer = residual},   XB_BY_VALUE(sites),
                                     XB_BY_VALUE(is_first)};
    return launch_over_sites(kernels, XB_CG_RESTART, arguments, XB_COUNT(arguments), error);
}

xb_status xb_launch_gather(const xb_vector_kernels *kernels, const xb_buffer *solution, const xb_buffer *residual,
                           const xb_buffer *rhs, const xb_buffer *x, uint32_t is_first, xb_error *error) {
    const uint32_t sites = padded_sites(kernels);
    const xb_argument arguments[] = {{.buffer = solution}, {.buffer = residual}, {.buffer = rhs},
                                     {.buffer = x},        XB_BY_VALUE(sites),   XB_BY_VALUE(is_first)};
    return launch_over_sites(kernels, XB_CG_GATHER, arguments, XB_COUNT(arguments), error);
}

xb_status xb_launch_scalars(const xb_vector_kernels *kernels, const xb_buffer *scalars, const xb_buffer *partials,
                            uint64_t count, uint32_t meaning, xb_error *error) {
    const uint32_t narrow_count = (uint32_t)count;
    const xb_argument arguments[] = {
        {.buffer = scalars}, {.buffer = partials}, XB_BY_VALUE(narrow_count), XB_BY_VALUE(meaning)};
    return xb_launch(kernels->built[XB_CG_SCALARS], kernels->layout.vectors, arguments, XB_COUNT(arguments), error);
}

typedef union {
    float fp32[XB_MAX_VECTORS * CG_SCALARS];
    double fp64[XB_MAX_VECTORS * CG_SCALARS];
} stored_scalars;

xb_status xb_read_scalars(const xb_vector_kernels *kernels, const xb_buffer *from, xb_cg_scalars *scalars,
                          xb_error *error) {
    stored_scalars stored;
    XB_TRY(xb_read(kernels->device, from, 0, &stored, xb_scalar_bytes(&kernels->layout), error));
    for (unsigned i = 0; i < kernels->layout.vectors * CG_SCALARS; i++)
        scalars->of[i / CG_SCALARS][i % CG_SCALARS] = xb_load_real(&stored, kernels->layout.real_size, i);
    return XB_OK;
}

xb_status xb_write_scalars(xb_device *device, const xb_qcd_layout *layout, const xb_buffer *to, xb_cg_scalars *scalars,
                           xb_error *error) {
    stored_scalars stored;
    for (unsigned i = 0; i < layout->vectors * CG_SCALARS; i++) {
        xb_store_real(&stored, layout->real_size, i, scalars->of[i / CG_SCALARS][i % CG_SCALARS]);
        scalars->of[i / CG_SCALARS][i % CG_SCALARS] = xb_load_real(&stored, layout->real_size, i);
    }
    return xb_write(device, to, 0, &stored, xb_scalar_bytes(layout), error);
}
