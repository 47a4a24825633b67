#include "workloads/hpcg/system.h"

#include "base/integer.h"

#include <string.h>

static uint64_t partner_bytes(const xb_hpcg_layout *layout) {
    return xb_max(layout->partners, 1) * sizeof(uint32_t);
}

/* No group takes less than a slice. */
static uint64_t partial_bytes(const xb_hpcg_layout *layout) {
    return (xb_box_points(layout->box) / SLICE_ROWS + xb_ceil_div(xb_hpcg_halo_points(layout->box), SLICE_ROWS)) *
           sizeof(double);
}

uint64_t xb_hpcg_device_bytes(const xb_hpcg_layout *layout, unsigned vectors) {
    return xb_hpcg_value_bytes(layout) / 2 * 3 + (2 + vectors) * xb_hpcg_vector_bytes(layout) + partner_bytes(layout) +
           partial_bytes(layout) + xb_hpcg_halo_bytes(layout);
}

xb_status xb_hpcg_build(const xb_hpcg_system *system, const xb_kernel_spec *spec, unsigned item_rows,
                        xb_row_kernel *kernel, xb_error *error) {
    xb_kernel_spec in_fp64 = *spec;
    in_fp64.defines[0] = (xb_define){"REAL_SIZE", sizeof(double)};
    memcpy(in_fp64.defines + 1, spec->defines, sizeof spec->defines - sizeof *spec->defines);
    kernel->group_rows = system->device->info.driver->runs_host_kernels ? SLICE_ROWS : spec->group_size * item_rows;
    return xb_build(system->device, &in_fp64, &kernel->kernel, error);
}

xb_status xb_hpcg_build_update(const xb_hpcg_system *system, const char *name, xb_host_kernel host,
                               xb_row_kernel *kernel, xb_error *error) {
    return xb_hpcg_build(system, &(xb_kernel_spec){"hpcg/update.cl", name, .group_size = 256, .host = host}, 2, kernel,
                         error);
}

bool xb_hpcg_exceeds_cache(const xb_hpcg_system *system, unsigned level) {
    const uint64_t entry_bytes = sizeof(double) + sizeof(uint32_t);
    return (uint64_t)xb_level_rows(system, level) * ROW_SLOTS * entry_bytes > system->device->info.cache_bytes / 2;
}

xb_status xb_hpcg_generate(const xb_hpcg_system *system, double scale, xb_error *error) {
    XB_TRY(xb_fill(system->device, system->partners, NO_ROW & 0xFF, error));
    for (unsigned level = 0; level < system->layout.level_count; level++) {
        const xb_hpcg_generate_arguments arguments = {.values.buffer = system->values,
                                                      .columns.buffer = system->columns,
                                                      .diagonal.buffer = system->diagonal,
                                                      .b.buffer = system->b,
                                                      .partners.buffer = system->partners,
                                                      .level = XB_BY_VALUE(system->layout.levels[level]),
                                                      .scale = XB_BY_VALUE(scale)};
        XB_TRY(XB_LAUNCH(system->generate.kernel, xb_groups_for(&system->generate, xb_level_rows(system, level)),
                         arguments, error));
    }
    return XB_OK;
}

static xb_status create_halos(xb_hpcg_system *system, xb_error *error) {
    static const xb_kernel_spec border = {"hpcg/border.cl", "hpcg_border", .group_size = 128,
                                          .host = xb_cpu_hpcg_border};
    for (unsigned level = 0; level < system->layout.level_count; level++)
        XB_TRY(xb_hpcg_halo_create(&system->halos[level], system->device, &system->layout, level, error));
    return xb_hpcg_build(system, &border, 1, &system->halo_correction, error);
}

xb_status xb_hpcg_system_create(xb_hpcg_system *system, xb_device *device, const xb_hpcg_layout *layout,
                                xb_error *error) {
    static const xb_kernel_spec generate = {"hpcg/generate.cl", "hpcg_generate", .group_size = 128,
                                            .host = xb_cpu_hpcg_generate};
    *system = (xb_hpcg_system){.device = device, .layout = *layout};
    XB_TRY(xb_hpcg_build(system, &generate, 1, &system->generate, error));
    XB_TRY(xb_hpcg_build_update(system, "hpcg_clear", xb_cpu_hpcg_clear, &system->clear, error));
    XB_TRY(xb_allocate_unplaced(device, xb_hpcg_value_bytes(layout), &system->values, error));
    XB_TRY(xb_allocate_unplaced(device, xb_hpcg_value_bytes(layout) / 2, &system->columns, error));
    XB_TRY(xb_allocate_unplaced(device, xb_hpcg_vector_bytes(layout), &system->diagonal, error));
    XB_TRY(xb_allocate_unplaced(device, xb_hpcg_vector_bytes(layout), &system->b, error));
    XB_TRY(xb_allocate(device, partner_bytes(layout), &system->partners, error));
    XB_TRY(xb_allocate_scratch(device, partial_bytes(layout), &system->partials, error));
    XB_TRY(xb_hpcg_generate(system, 1, error));
    return xb_hpcg_has_halo(layout) ? create_halos(system, error) : XB_OK;
}

xb_status xb_hpcg_add_halo_terms(const xb_hpcg_system *system, xb_halo_terms terms, xb_error *error) {
    const xb_hpcg_level *level = &system->layout.levels[terms.level];
    const xb_hpcg_halo *halo = &system->halos[terms.level];
    if (halo->row_count == 0)
        return XB_OK;
    xb_hpcg_halo_correction job = {.stage = terms.stage,
                                   .rows = halo->row_count,
                                   .first_row = level->first_row,
                                   .colour_rows = level->colour_rows,
                                   .first_halo = level->first_halo,
                                   .packed_slots = level->packed_slots,
                                   .first_partner = terms.stage == RESTRICT ? level[1].from_finer : 0,
                                   .first_partial = terms.first_partial};
    for (unsigned colour = 0; colour < COLOURS && terms.stage != PRODUCT; colour++) {
        unsigned skipped = xb_hpcg_lower_pairs(level, colour);
        if (terms.stage == RESTRICT)
            skipped = colour == COLOURS - 1 ? 0 : skipped + xb_hpcg_pairs_between(level, colour, COLOURS - 1);
        job.first_pairs |= skipped << 4 * colour;
    }
    const xb_hpcg_border_arguments arguments = {.out.buffer = terms.out,
                                                .r.buffer = terms.r,
                                                .partials.buffer = system->partials,
                                                .values.buffer = system->values,
                                                .columns.buffer = system->columns,
                                                .x.buffer = terms.x,
                                                .partners.buffer = system->partners,
                                                .rows.buffer = halo->rows,
                                                .correction = XB_BY_VALUE(job)};
    return XB_LAUNCH(system->halo_correction.kernel, xb_groups_for(&system->halo_correction, halo->row_count),
                     arguments, error);
}

xb_status xb_hpcg_clear(const xb_hpcg_system *system, const xb_buffer *vector, unsigned level, xb_error *error) {
    const unsigned rows = xb_level_rows(system, level);
    const xb_hpcg_clear_arguments arguments = {.x.buffer = vector,
                                               .first_row = XB_BY_VALUE(system->layout.levels[level].first_row),
                                               .rows = XB_BY_VALUE(rows)};
    return XB_LAUNCH(system->clear.kernel, xb_groups_for(&system->clear, rows), arguments, error);
}

xb_status xb_hpcg_vector_create(const xb_hpcg_system *system, const xb_buffer **vector, xb_error *error) {
    XB_TRY(xb_allocate_unplaced(system->device, xb_hpcg_vector_bytes(&system->layout), vector, error));
    for (unsigned level = 0; level < system->layout.level_count; level++) {
        XB_TRY(xb_hpcg_clear(system, *vector, level, error));
        XB_TRY(xb_clear_halo(&system->halos[level].all, *vector, error));
    }
    return XB_OK;
}
