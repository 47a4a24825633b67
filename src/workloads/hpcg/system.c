#include "workloads/hpcg/system.h"

#include "base/integer.h"
#include "workloads/hpcg/kernels.h"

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

xb_status xb_hpcg_build(const xb_hpcg_system *system, const xb_row_kernel_spec *spec, xb_row_kernel *kernel,
                        xb_error *error) {
    xb_kernel_spec whole = {.file = spec->file,
                            .name = spec->name,
                            .group_size = spec->group_size,
                            .resident_groups = spec->resident_groups,
                            .defines = {{"REAL_SIZE", sizeof(double)}},
                            .host = spec->host};
    memcpy(whole.defines + 1, spec->defines, sizeof spec->defines);
    const bool on_host = system->device->info.driver->runs_host_kernels;
    kernel->group_rows = on_host ? SLICE_ROWS : spec->group_size * spec->item_rows;
    return xb_build(system->device, &whole, &kernel->kernel, error);
}

bool xb_hpcg_exceeds_cache(const xb_hpcg_system *system, unsigned level) {
    const uint64_t entry_bytes = sizeof(double) + sizeof(uint32_t);
    return (uint64_t)xb_level_rows(system, level) * ROW_SLOTS * entry_bytes > system->device->info.cache_bytes / 2;
}

xb_status xb_hpcg_generate(const xb_hpcg_system *system, double scale, xb_error *error) {
    XB_TRY(xb_fill(system->device, system->partners, NO_ROW & 0xFF, error));
    for (unsigned level = 0; level < system->layout.level_count; level++) {
        const xb_argument arguments[] = {
            {.buffer = system->values}, {.buffer = system->columns},  {.buffer = system->diagonal},
            {.buffer = system->b},      {.buffer = system->partners}, XB_BY_VALUE(system->layout.levels[level]),
            XB_BY_VALUE(scale)};
        XB_TRY(xb_launch(system->generate.kernel, xb_groups_for(&system->generate, xb_level_rows(system, level)),
                         arguments, XB_COUNT(arguments), error));
    }
    return XB_OK;
}

static xb_status create_halos(xb_hpcg_system *system, xb_error *error) {
    static const xb_row_kernel_spec halo_correction = {"hpcg/border.cl", "hpcg_border", xb_cpu_hpcg_border,
                                                       .group_size = 128, .item_rows = 1};
    for (unsigned level = 0; level < system->layout.level_count; level++)
        XB_TRY(xb_hpcg_halo_create(&system->halos[level], system->device, &system->layout, level, error));
    return xb_hpcg_build(system, &halo_correction, &system->halo_correction, error);
}

xb_status xb_hpcg_system_create(xb_hpcg_system *system, xb_device *device, const xb_hpcg_layout *layout,
                                xb_error *error) {
    static const xb_row_kernel_spec generate = {"hpcg/generate.cl", "hpcg_generate", xb_cpu_hpcg_generate,
                                                .group_size = 128, .item_rows = 1},
                                    clear = {"hpcg/update.cl", "hpcg_clear", xb_cpu_hpcg_clear, .group_size = 256,
                                             .item_rows = 2};
    *system = (xb_hpcg_system){.device = device, .layout = *layout};
    XB_TRY(xb_hpcg_build(system, &generate, &system->generate, error));
    XB_TRY(xb_hpcg_build(system, &clear, &system->clear, error));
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
    xb_hpcg_halo_correction job = {terms.stage,
                                   halo->row_count,
                                   level->first_row,
                                   level->colour_rows,
                                   level->first_halo,
                                   level->packed_slots,
                                   .first_partial = terms.first_partial};
    for (unsigned colour = 0; colour < COLOURS && terms.stage != PRODUCT; colour++) {
        unsigned skipped = xb_hpcg_lower_pairs(level, colour);
        if (terms.stage == RESTRICT)
            skipped = colour == COLOURS - 1 ? 0 : skipped + xb_hpcg_pairs_between(level, colour, COLOURS - 1);
        job.first_pairs |= skipped << 4 * colour;
    }
    job.first_partner = terms.stage == RESTRICT ? level[1].from_finer : 0;
    const xb_argument arguments[] = {
        {.buffer = terms.out},        {.buffer = terms.r},         {.buffer = system->partials},
        {.buffer = system->values},   {.buffer = system->columns}, {.buffer = terms.x},
        {.buffer = system->partners}, {.buffer = halo->rows},      XB_BY_VALUE(job)};
    return xb_launch(system->halo_correction.kernel, xb_groups_for(&system->halo_correction, job.rows), arguments,
                     XB_COUNT(arguments), error);
}

xb_status xb_hpcg_clear(const xb_hpcg_system *system, const xb_buffer *vector, unsigned level, xb_error *error) {
    const unsigned rows = xb_level_rows(system, level);
    const xb_argument arguments[] = {
        {.buffer = vector}, XB_BY_VALUE(system->layout.levels[level].first_row), XB_BY_VALUE(rows)};
    return xb_launch(system->clear.kernel, xb_groups_for(&system->clear, rows), arguments, XB_COUNT(arguments), error);
}

xb_status xb_hpcg_vector_create(const xb_hpcg_system *system, const xb_buffer **vector, xb_error *error) {
    XB_TRY(xb_allocate_unplaced(system->device, xb_hpcg_vector_bytes(&system->layout), vector, error));
    for (unsigned level = 0; level < system->layout.level_count; level++) {
        XB_TRY(xb_hpcg_clear(system, *vector, level, error));
        XB_TRY(xb_clear_halo(&system->halos[level].all, *vector, error));
    }
    return XB_OK;
}
