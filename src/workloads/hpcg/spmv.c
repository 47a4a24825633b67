#include "workloads/hpcg/spmv.h"

xb_status xb_hpcg_spmv_create(xb_hpcg_spmv *spmv, const xb_hpcg_system *system, bool with_dot, xb_error *error) {
    const xb_kernel_spec spec = {
        .file = "hpcg/spmv.cl",
        .name = "hpcg_spmv",
        .host = xb_cpu_hpcg_spmv,
        .group_size = 128,
        .resident_groups = 4,
        .defines = {{"WITH_DOT", with_dot}, {"EVICT_FIRST", xb_hpcg_exceeds_cache(system, 0)}},
    };
    spmv->system = system;
    XB_TRY(xb_hpcg_build(system, &spec, 1, &spmv->kernel, error));
    spmv->partial_count = spmv->groups = COLOURS * xb_groups_for(&spmv->kernel, system->layout.levels[0].colour_rows);
    if (xb_hpcg_has_halo(&system->layout))
        spmv->partial_count += xb_groups_for(&system->halo_correction, system->halos[0].row_count);
    return XB_OK;
}

xb_status xb_hpcg_spmv_apply(const xb_hpcg_spmv *spmv, const xb_buffer *y, const xb_buffer *x, xb_error *error) {
    const xb_hpcg_system *system = spmv->system;
    const xb_hpcg_spmv_arguments arguments = {.y.buffer = y,
                                              .partials.buffer = system->partials,
                                              .values.buffer = system->values,
                                              .columns.buffer = system->columns,
                                              .diagonal.buffer = system->diagonal,
                                              .x.buffer = x,
                                              .colour_rows = XB_BY_VALUE(system->layout.levels[0].colour_rows)};
    const xb_halo *halo = &system->halos[0].all;
    XB_TRY(xb_send_halo(halo, x, XB_READERS_BETWEEN, error));
    XB_TRY(xb_clear_halo(halo, x, error));
    XB_TRY(XB_LAUNCH(spmv->kernel.kernel, spmv->groups, arguments, error));
    XB_TRY(xb_receive_halo(halo, x, HALO_STORE, error));
    return xb_hpcg_add_halo_terms(system, (xb_halo_terms){y, y, x, PRODUCT, 0, spmv->groups}, error);
}
