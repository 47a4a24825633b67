#include "qcd/staggered.h"

#include "base/text.h"
#include "qcd/tiling.h"

xb_status xb_staggered_create(xb_staggered *dslash, xb_device *device, const xb_qcd_layout *layout, unsigned parity,
                              const xb_gauge_field *gauge, xb_error *error) {
    *dslash = (xb_staggered){.device = device, .layout = *layout, .parity = parity};
    XB_TRY(xb_allocate(device, xb_link_bytes(layout), &dslash->links, error));
    return xb_upload_links(device, layout, parity, gauge, dslash->links, error);
}

static xb_kernel_spec kernel_spec(const xb_staggered *dslash, const xb_tiling *tiling) {
    const xb_qcd_layout *layout = &dslash->layout;
    const uint32_t *extent = layout->lattice.extent;
    return (xb_kernel_spec){
        .file = "qcd/staggered.cl",
        .name = "staggered_dslash",
        .group_size = tiling->group_size,
        .resident_groups = tiling->resident_groups,
        .defines = {{"REAL_SIZE", (int64_t)layout->real_size},
                    {"LX", extent[0]},
                    {"LY", extent[1]},
                    {"LZ", extent[2]},
                    {"LT", extent[3]},
                    {"PARITY", dslash->parity},
                    {"LANES", layout->lanes},
                    {"LINK_REALS", layout->link_reals},
                    {"LINK_PACK", layout->link_pack},
                    {"TEMPORAL_GAUGE", layout->temporal_gauge},
                    {"VECTORS", layout->vectors},
                    {"EVICT_FIRST", layout->exceeds_cache},
                    {"RUN", tiling->run},
                    {"TILE_Z", tiling->tile_z},
                    {"TILE_T", tiling->tile_t},
                    {"TEAM", tiling->team},
                    {"BATCH", tiling->batch},
                    {"PLANE_RUNS", (int64_t)tiling->plane_runs},
                    {"Z_TILES", (int64_t)tiling->z_tiles}},
        .host = XB_FOR_PRECISION(xb_cpu_staggered, layout->real_size),
        .host_variant = dslash,
    };
}

xb_status xb_staggered_use_shape(xb_staggered *dslash, size_t shape, xb_shape_name *name, xb_error *error) {
    const bool on_host = dslash->device->info.driver->runs_host_kernels;
    xb_tiling tiling;
    if ((on_host && shape > 0) || !xb_candidate_tiling(&dslash->layout, shape, &tiling))
        return XB_OK;
    if (on_host)
        xb_print(name->text, sizeof name->text, "static schedule, lanes=%u", dslash->layout.lanes);
    else
        xb_print(name->text, sizeof name->text, "group=%u resident=%u tile=%ux%ux%u batch=%u", tiling.group_size,
                 tiling.resident_groups, tiling.run, tiling.tile_z, tiling.tile_t, tiling.batch);
    dslash->groups = tiling.groups;
    const xb_kernel_spec spec = kernel_spec(dslash, &tiling);
    return xb_build(dslash->device, &spec, &dslash->kernel, error);
}

xb_status xb_staggered_apply(const xb_staggered *dslash, const xb_buffer *out, const xb_buffer *in, xb_error *error) {
    const xb_argument arguments[] = {{.buffer = out}, {.buffer = dslash->links}, {.buffer = in}};
    return xb_launch(dslash->kernel, dslash->groups, arguments, XB_COUNT(arguments), error);
}
