#include "workloads/hpcg/persistent.h"

/* A work item looks at each link. */
enum { GROUP_SIZE = XB_HPCG_MAX_STEPS };

/* A larger step does better with a kernel of its own, of which more groups are resident. */
enum { MAX_ROWS_A_UNIT = 512 };

static bool is_small(const xb_hpcg_step *step, const xb_device_info *device) {
    return step->stage != SAVE_UPPER && step->rows <= MAX_ROWS_A_UNIT * device->compute_units;
}

static bool follows_exchange(const xb_hpcg_schedule *schedule, size_t step) {
    return schedule->exchanges[step] & (XB_START_BEFORE | XB_CORRECT_BEFORE) ||
           schedule->exchanges[step - 1] & XB_FINISH_AFTER;
}

xb_status xb_hpcg_persistent_plan(xb_hpcg_persistent *persistent, const xb_hpcg_system *system,
                                  const xb_hpcg_schedule *schedule, size_t first, xb_error *error) {
    const xb_device_info *device = &system->device->info;
    size_t end = first;
    while (device->has_grid_sync && end < schedule->count && is_small(&schedule->steps[end], device) &&
           (end == first || !follows_exchange(schedule, end)))
        end++;
    *persistent = (xb_hpcg_persistent){.first_step = (unsigned)first, .step_count = (unsigned)(end - first)};
    static const xb_row_kernel_spec spec = {
        .file = "hpcg/persistent.cl",
        .name = "hpcg_persistent",
        .group_size = GROUP_SIZE,
        .item_rows = 1,
        .resident_groups = 4,
    };
    return persistent->step_count > 0 ? xb_hpcg_build(system, &spec, &persistent->kernel, error) : XB_OK;
}

xb_status xb_hpcg_persistent_upload(xb_hpcg_persistent *persistent, const xb_hpcg_system *system,
                                    const xb_hpcg_schedule *schedule, xb_error *error) {
    if (persistent->step_count == 0)
        return XB_OK;
    xb_hpcg_link links[XB_HPCG_MAX_STEPS];
    for (unsigned number = 0, earlier_groups = 0; number < persistent->step_count; number++) {
        const xb_hpcg_step *step = &schedule->steps[persistent->first_step + number];
        const unsigned groups = xb_groups_for(&persistent->kernel, step->rows);
        links[number] = (xb_hpcg_link){*step, persistent->groups, persistent->groups + groups, earlier_groups};
        persistent->groups += groups;
        earlier_groups = groups;
    }
    const size_t link_bytes = persistent->step_count * sizeof *links;
    const size_t counter_bytes = sizeof(uint32_t) * COUNTER_STRIDE * (persistent->step_count + 1);
    XB_TRY(xb_allocate(system->device, link_bytes, &persistent->links, error));
    XB_TRY(xb_allocate(system->device, counter_bytes, &persistent->counters, error));
    XB_TRY(xb_fill(system->device, persistent->counters, 0, error));
    return xb_write(system->device, persistent->links, 0, links, link_bytes, error);
}
