#include "workloads/qcd/actions/dslash.h"

#include "base/text.h"

static bool is_on_host(const xb_dslash *dslash) {
    return dslash->device->info.driver->runs_host_kernels;
}

static uint64_t host_groups(const xb_qcd_layout *layout) {
    return xb_ceil_div(xb_blocks(layout), XB_CPU_GROUP_BLOCKS);
}

xb_kernel_spec xb_dslash_spec(const xb_dslash *dslash) {
    const xb_qcd_layout *layout = &dslash->layout;
    const xb_tiling *tiling = &dslash->tiling;
    const uint32_t *extent = layout->lattice.extent;
    return (xb_kernel_spec){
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
                    {"SPLIT", xb_part_of(layout).split},
                    {"TIME_BOUNDARIES", xb_time_boundaries(layout)},
                    {"PARITY", dslash->parity},
                    {"EPILOGUE", dslash->epilogue},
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
}

bool xb_dslash_choose_config(xb_dslash *dslash, size_t config, xb_config_name *name) {
    const xb_tiling *t = &dslash->tiling;
    if ((is_on_host(dslash) && config > 0) || !xb_candidate_tiling(&dslash->layout, config, &dslash->tiling))
        return false;
    dslash->groups = is_on_host(dslash) ? host_groups(&dslash->layout) : t->groups;
    if (is_on_host(dslash))
        xb_print(name->text, sizeof name->text, "static schedule, lanes=%u", dslash->layout.lanes);
    else
        xb_print(name->text, sizeof name->text, "group=%u resident=%u tile=%ux%ux%u batch=%u slabs=%u", t->group_size,
                 t->resident_groups, t->run, t->tile_z, t->tile_t, t->batch, (unsigned)t->slabs);
    return true;
}

xb_status xb_dslash_use_config(xb_dslash *dslash, size_t config, xb_config_name *name, xb_error *error) {
    if (!xb_dslash_choose_config(dslash, config, name))
        return XB_OK;
    const xb_kernel_spec spec = xb_dslash_spec(dslash);
    return xb_build(dslash->device, &spec, &dslash->kernel, error);
}

uint64_t xb_max_dslash_partials(const xb_qcd_layout *layout) {
    uint64_t max = host_groups(layout);
    xb_tiling tiling;
    for (size_t config = 0; xb_candidate_tiling(layout, config, &tiling); config++)
        max = xb_max(max, tiling.groups);
    return max * PASSES_OF(xb_part_of(layout).split);
}

static xb_status launch_pass(const xb_dslash *dslash, const xb_buffer *out, const xb_buffer *in,
                             const xb_dslash_step *step, uint32_t pass, xb_error *error) {
    xb_argument arguments[9] = {{.buffer = out}, {.buffer = dslash->links}, {.buffer = in}, XB_BY_VALUE(pass)};
    if (!step)
        return xb_launch(dslash->kernel, dslash->groups, arguments, 4, error);
    const size_t size = dslash->layout.real_size;
    const xb_one_real diagonal = xb_real_of_size(step->diagonal, size), hopping = xb_real_of_size(step->hopping, size);
    arguments[4].buffer = step->own;
    arguments[5].buffer = step->partials;
    arguments[6].buffer = step->scalars;
    arguments[7] = (xb_argument){.value = &diagonal, .size = size};
    arguments[8] = (xb_argument){.value = &hopping, .size = size};
    return xb_launch(dslash->kernel, dslash->groups, arguments, XB_COUNT(arguments), error);
}

xb_status xb_dslash_apply(const xb_dslash *dslash, const xb_buffer *out, const xb_buffer *in,
                          const xb_dslash_step *step, xb_error *error) {
    XB_TRY(xb_start_exchange(&dslash->faces, in, error));
    XB_TRY(launch_pass(dslash, out, in, step, INNER_PASS, error));
    XB_TRY(xb_finish_exchange(&dslash->faces, in, HALO_STORE, error));
    return dslash->faces.kernel ? launch_pass(dslash, out, in, step, BORDER_PASS, error) : XB_OK;
}
