#include "workloads/hpcg/chain.h"

/* A work item looks at each link. */
enum { GROUP_SIZE = XB_HPCG_MOST_STEPS };

/* A larger step does better with a kernel of its own, of which more groups are resident. */
enum { MOST_ROWS_A_UNIT = 512 };

static bool is_small(const xb_hpcg_step *step, const xb_device_info *device) {
    return step->stage != SAVE_UPPER && step->rows <= MOST_ROWS_A_UNIT * device->compute_units;
}

static bool follows_exchange(const xb_hpcg_schedule *schedule, size_t step) {
    return schedule->exchanges[step] & (XB_START_BEFORE | XB_CORRECT_BEFORE) ||
           schedule->exchanges[step - 1] & XB_FINISH_AFTER;
}

xb_status xb_hpcg_chain_plan(xb_hpcg_chain *chain, const xb_hpcg_system *system, const xb_hpcg_schedule *schedule,
                             size_t first, xb_error *error) {
    const xb_device_info *device = &system->device->info;
    size_t end = first;
    while (device->groups_hand_over && end < schedule->count && is_small(&schedule->steps[end], device) &&
           (end == first || !follows_exchange(schedule, end)))
        end++;
    *chain = (xb_hpcg_chain){.first_step = (unsigned)first, .step_count = (unsigned)(end - first)};
    static const xb_row_kernel_spec spec = {
        .file = "hpcg/chain.cl",
        .name = "hpcg_chain",
        .group_size = GROUP_SIZE,
        .item_rows = 1,
        .resident_groups = 4,
    };
    return chain->step_count > 0 ? xb_hpcg_build(system, &spec, &chain->kernel, error) : XB_OK;
}

xb_status xb_hpcg_chain_upload(xb_hpcg_chain *chain, const xb_hpcg_system *system, const xb_hpcg_schedule *schedule,
                               xb_error *error) {
    if (chain->step_count == 0)
        return XB_OK;
    xb_hpcg_link links[XB_HPCG_MOST_STEPS];
    for (unsigned number = 0, earlier_groups = 0; number < chain->step_count; number++) {
        const xb_hpcg_step *step = &schedule->steps[chain->first_step + number];
        const unsigned groups = xb_groups_for(&chain->kernel, step->rows);
        links[number] = (xb_hpcg_link){*step, chain->groups, chain->groups + groups, earlier_groups};
        chain->groups += groups;
        earlier_groups = groups;
    }
    const size_t link_bytes = chain->step_count * sizeof *links;
    const size_t counter_bytes = sizeof(uint32_t) * COUNTER_STRIDE * (chain->step_count + 1);
    XB_TRY(xb_allocate(system->device, link_bytes, &chain->links, error));
    XB_TRY(xb_allocate(system->device, counter_bytes, &chain->counters, error));
    XB_TRY(xb_fill(system->device, chain->counters, 0, error));
    return xb_write(system->device, chain->links, 0, links, link_bytes, error);
}
