#include "workloads/qcd/solvers/vector_kernels.h"

#include "harness/validation.h"

#include <string.h>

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

static uint64_t groups_of(const xb_vector_kernels *kernels) {
    return xb_ceil_div(padded_sites(kernels), GROUP_SIZE) * kernels->layout.vectors;
}

xb_status xb_launch_update(const xb_vector_kernels *kernels, const xb_cg_vectors *to, const xb_cg_vectors *from,
                           const xb_buffer *scalars, xb_error *error) {
    const uint32_t sites = padded_sites(kernels);
    const xb_cg_update_arguments arguments = {.new_x.buffer = to->x,
                                              .new_p.buffer = to->p,
                                              .old_x.buffer = from->x,
                                              .old_p.buffer = from->p,
                                              .residual.buffer = from->r,
                                              .scalars.buffer = scalars,
                                              .sites = XB_BY_VALUE(sites)};
    return XB_LAUNCH(kernels->built[XB_CG_UPDATE], groups_of(kernels), arguments, error);
}

xb_status xb_launch_restart(const xb_vector_kernels *kernels, const xb_cg_vectors *vectors, const xb_buffer *partials,
                            const xb_buffer *residual, uint32_t is_first, xb_error *error) {
    const uint32_t sites = padded_sites(kernels);
    const xb_cg_restart_arguments arguments = {.x.buffer = vectors->x,
                                               .direction.buffer = vectors->p,
                                               .r.buffer = vectors->r,
                                               .partials.buffer = partials,
                                               .residual.buffer = residual,
                                               .sites = XB_BY_VALUE(sites),
                                               .is_first = XB_BY_VALUE(is_first)};
    return XB_LAUNCH(kernels->built[XB_CG_RESTART], groups_of(kernels), arguments, error);
}

xb_status xb_launch_gather(const xb_vector_kernels *kernels, const xb_buffer *solution, const xb_buffer *residual,
                           const xb_buffer *rhs, const xb_buffer *x, uint32_t is_first, xb_error *error) {
    const uint32_t sites = padded_sites(kernels);
    const xb_cg_gather_arguments arguments = {.solution.buffer = solution,
                                              .residual.buffer = residual,
                                              .rhs.buffer = rhs,
                                              .x.buffer = x,
                                              .sites = XB_BY_VALUE(sites),
                                              .is_first = XB_BY_VALUE(is_first)};
    return XB_LAUNCH(kernels->built[XB_CG_GATHER], groups_of(kernels), arguments, error);
}

xb_status xb_launch_scalars(const xb_vector_kernels *kernels, const xb_buffer *scalars, const xb_buffer *partials,
                            uint64_t count, uint32_t meaning, xb_error *error) {
    const uint32_t narrow_count = (uint32_t)count;
    const xb_cg_scalars_arguments arguments = {.scalars.buffer = scalars,
                                               .partials.buffer = partials,
                                               .count = XB_BY_VALUE(narrow_count),
                                               .meaning = XB_BY_VALUE(meaning)};
    return XB_LAUNCH(kernels->built[XB_CG_SCALARS], kernels->layout.vectors, arguments, error);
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
