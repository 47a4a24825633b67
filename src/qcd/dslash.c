#include "qcd/dslash.h"

#include "base/text.h"

enum { MOST_INLINE_PARTIALS = 1024 };

static bool is_on_host(const xb_dslash *dslash) {
    return dslash->device->info.driver->runs_host_kernels;
}

static uint64_t host_groups(const xb_qcd_layout *layout) {
    return xb_ceil_div(xb_blocks(layout), XB_CPU_GROUP_BLOCKS);
}

xb_status xb_dslash_use_tiling(xb_dslash *dslash, const xb_tiling *tiling, xb_error *error) {
    const xb_qcd_layout *layout = &dslash->layout;
    const uint32_t *extent = layout->lattice.extent;
    dslash->groups = is_on_host(dslash) ? host_groups(layout) : tiling->groups;
    dslash->sums_inline = !is_on_host(dslash) && layout->vectors == 1 && tiling->groups <= MOST_INLINE_PARTIALS;
    const xb_kernel_spec spec = {
        .file = "qcd/dslash.cl",
        .name = "qcd_dslash",
        .group_size = tiling->group_size,
        .resident_groups = tiling->resident_groups,
        .defines = {{"REAL_SIZE", (int64_t)layout->real_size},
                    {"FIXED_POINT", layout->fixed_point},
                    {"SPINS", layout->spins},
                    {"LX", extent[0]},
                    {"LY", extent[1]},
                    {"LZ", extent[2]},
                    {"LT", extent[3]},
                    {"PARITY", dslash->parity},
                    {"THEN", dslash->then},
                    {"SUMS_INLINE", dslash->sums_inline},
                    {"LANES", layout->lanes},
                    {"LINK_REALS", layout->link_reals},
                    {"TEMPORAL_GAUGE", layout->temporal_gauge},
                    {"VECTORS", layout->vectors},
                    {"EVICT_FIRST", layout->exceeds_cache},
                    {"STREAM_OUT", dslash->stream_out},
                    {"RUN", tiling->run},
                    {"TILE_Z", tiling->tile_z},
                    {"TILE_T", tiling->tile_t},
                    {"TEAM", tiling->team},
                    {"BATCH", tiling->batch},
                    {"PLANE_RUNS", (int64_t)tiling->plane_runs},
                    {"SLAB_TILES", (int64_t)tiling->slab_tiles},
                    {"SLABS", (int64_t)tiling->slabs}},
        .host = XB_FOR_PRECISION(xb_cpu_dslash, layout->real_size),
        .host_variant = dslash,
    };
    return xb_build(dslash->device, &spec, &dslash->kernel, error);
}

xb_status xb_dslash_use_shape(xb_dslash *dslash, size_t shape, xb_shape_name *name, xb_error *error) {
    xb_tiling tiling;
    if ((is_on_host(dslash) && shape > 0) || !xb_candidate_tiling(&dslash->layout, shape, &tiling))
        return XB_OK;
    if (is_on_host(dslash))
        xb_print(name->text, sizeof name->text, "static schedule, lanes=%u", dslash->layout.lanes);
    else
        xb_print(name->text, sizeof name->text, "group=%u resident=%u tile=%ux%ux%u batch=%u slabs=%u",
                 tiling.group_size, tiling.resident_groups, tiling.run, tiling.tile_z, tiling.tile_t, tiling.batch,
                 (unsigned)tiling.slabs);
    return xb_dslash_use_tiling(dslash, &tiling, error);
}

uint64_t xb_most_dslash_groups(const xb_qcd_layout *layout) {
    uint64_t most = host_groups(layout);
    xb_tiling tiling;
    for (size_t shape = 0; xb_candidate_tiling(layout, shape, &tiling); shape++)
        most = xb_max(most, tiling.groups);
    return most;
}

xb_status xb_dslash_apply(const xb_dslash *dslash, const xb_buffer *out, const xb_buffer *in,
                          const xb_dslash_step *step, xb_error *error) {
    xb_argument arguments[9] = {{.buffer = out}, {.buffer = dslash->links}, {.buffer = in}};
    if (!step)
        return xb_launch(dslash->kernel, dslash->groups, arguments, 3, error);
    const size_t size = dslash->layout.real_size;
    xb_one_real diagonal, hopping;
    xb_store_real(&diagonal, size, 0, step->diagonal);
    xb_store_real(&hopping, size, 0, step->hopping);
    arguments[3].buffer = step->own;
    arguments[4].buffer = step->partials;
    arguments[5] = (xb_argument){.value = &diagonal, .size = size};
    arguments[6] = (xb_argument){.value = &hopping, .size = size};
    arguments[7].buffer = step->scalars;
    arguments[8] = (xb_argument)XB_BY_VALUE(step->finds_alpha);
    return xb_launch(dslash->kernel, dslash->groups, arguments, dslash->then == THEN_SUBTRACT ? 9 : 7, error);
}
