#include "workloads/hpcg/smoother.h"

/* A larger step does better with a kernel of its own, of which more groups are resident. */
enum { MAX_SMALL_ROWS_PER_UNIT = 512 };

typedef struct {
    xb_hpcg_smoother_arrays arrays;
    xb_argument steps, counters, step_count;
} persistent_arguments;

xb_status xb_hpcg_smoother_create(xb_hpcg_smoother *smoother, const xb_hpcg_system *system, xb_error *error) {
    smoother->system = system;
    XB_TRY(xb_hpcg_vector_create(system, &smoother->r, error));
    XB_TRY(xb_hpcg_vector_create(system, &smoother->z, error));
    XB_TRY(xb_hpcg_vector_create(system, &smoother->saved, error));
    xb_declare_scratch(system->device, smoother->saved);
    return XB_OK;
}

static bool is_small(const xb_hpcg_step *step, const xb_device_info *device) {
    return step->stage != SAVE_UPPER && step->rows <= MAX_SMALL_ROWS_PER_UNIT * device->compute_units;
}

static bool follows_exchange(const xb_hpcg_schedule *schedule, unsigned step) {
    return schedule->exchanges[step] & (XB_START_BEFORE | XB_CORRECT_BEFORE) ||
           schedule->exchanges[step - 1] & XB_FINISH_AFTER;
}

/* The persistent kernel takes the small steps from `first` up to the next halo exchange. There may be none. */
static unsigned count_persistent_steps(const xb_hpcg_schedule *schedule, unsigned first, const xb_device_info *device) {
    unsigned end = first;
    while (device->has_grid_sync && end < schedule->count && is_small(&schedule->steps[end], device) &&
           (end == first || !follows_exchange(schedule, end)))
        end++;
    return end - first;
}

static xb_status plan_launch(xb_hpcg_smoother *smoother, xb_smoother_launch *launch, unsigned first, xb_error *error) {
    xb_device *device = smoother->system->device;
    xb_hpcg_step *steps = &smoother->schedule.steps[first];
    const unsigned small_steps = count_persistent_steps(&smoother->schedule, first, &device->info);
    const bool large = xb_hpcg_exceeds_cache(smoother->system, smoother->schedule.levels[first]);
    /* In the persistent kernel, each step is looked at by a work item of its own. */
    static const xb_kernel_spec persistent = {"hpcg/persistent.cl", "hpcg_persistent", .group_size = XB_HPCG_MAX_STEPS,
                                              .resident_groups = 4};
    const xb_kernel_spec sweep = {"hpcg/sweep.cl",
                                  "hpcg_sweep",
                                  .group_size = large ? 128 : 64,
                                  .resident_groups = 4,
                                  .defines = {{"EVICT_FIRST", large}, {"PAIRS", steps->pairs}},
                                  .host = xb_cpu_hpcg_sweep};
    *launch = (xb_smoother_launch){.first_step = first, .step_count = small_steps ? small_steps : 1};
    XB_TRY(xb_hpcg_build(smoother->system, small_steps ? &persistent : &sweep, 1, &launch->kernel, error));

    xb_hpcg_ticketed_step table[XB_HPCG_MAX_STEPS];
    for (unsigned i = 0, earlier_groups = 0; i < launch->step_count; i++) {
        const unsigned groups = xb_groups_for(&launch->kernel, steps[i].rows);
        steps[i].first_partial = smoother->partial_count;
        smoother->partial_count += steps[i].epilogue == EPILOGUE_DOT ? groups : 0;
        table[i] = (xb_hpcg_ticketed_step){steps[i], launch->groups, launch->groups + groups, earlier_groups};
        launch->groups += groups;
        earlier_groups = groups;
    }
    if (small_steps == 0)
        return XB_OK;
    XB_TRY(xb_allocate(device, small_steps * sizeof *table, &launch->steps, error));
    XB_TRY(xb_allocate(device, sizeof(uint32_t) * COUNTER_STRIDE * (small_steps + 1), &launch->counters, error));
    XB_TRY(xb_fill(device, launch->counters, 0, error));
    return xb_write(device, launch->steps, 0, table, small_steps * sizeof *table, error);
}

xb_status xb_hpcg_smoother_build(xb_hpcg_smoother *smoother, xb_error *error) {
    smoother->partial_count = smoother->launch_count = 0;
    for (unsigned first = 0; first < smoother->schedule.count;) {
        xb_smoother_launch *launch = &smoother->launches[smoother->launch_count++];
        XB_TRY(plan_launch(smoother, launch, first, error));
        first += launch->step_count;
    }
    return XB_OK;
}

static xb_status launch_steps(const xb_hpcg_smoother *smoother, const xb_smoother_launch *launch, const xb_buffer *z,
                              xb_error *error) {
    const xb_hpcg_system *system = smoother->system;
    const xb_hpcg_smoother_arrays arrays = {.z.buffer = z,
                                            .r.buffer = smoother->r,
                                            .saved.buffer = smoother->saved,
                                            .partials.buffer = system->partials,
                                            .values.buffer = system->values,
                                            .columns.buffer = system->columns,
                                            .diagonal.buffer = system->diagonal,
                                            .partners.buffer = system->partners};
    if (!launch->steps) {
        const xb_hpcg_sweep_arguments arguments = {arrays,
                                                   .step = XB_BY_VALUE(smoother->schedule.steps[launch->first_step])};
        return XB_LAUNCH(launch->kernel.kernel, launch->groups, arguments, error);
    }
    const persistent_arguments arguments = {arrays, .steps.buffer = launch->steps, .counters.buffer = launch->counters,
                                            .step_count = XB_BY_VALUE(launch->step_count)};
    return XB_LAUNCH(launch->kernel.kernel, launch->groups, arguments, error);
}

static xb_status launch_with_halo(const xb_hpcg_smoother *smoother, const xb_smoother_launch *launch,
                                  const xb_buffer *start, xb_error *error) {
    const xb_hpcg_schedule *schedule = &smoother->schedule;
    const unsigned first = launch->first_step, last = first + launch->step_count - 1;
    const xb_hpcg_halo *halo = &smoother->system->halos[schedule->levels[first]];
    const xb_buffer *z = schedule->steps[first].stage == SAVE_UPPER ? start : smoother->z;
    if (schedule->exchanges[first] & XB_CORRECT_BEFORE) {
        XB_TRY(xb_send_halo(&halo->coarse, z, XB_NOTHING_BETWEEN, error));
        XB_TRY(xb_receive_halo(&halo->coarse, z, HALO_ADD, error));
    }
    if (schedule->exchanges[first] & XB_START_BEFORE)
        XB_TRY(xb_send_halo(&halo->all, z, XB_WRITERS_BETWEEN, error));
    XB_TRY(launch_steps(smoother, launch, z, error));
    if (!(schedule->exchanges[last] & XB_FINISH_AFTER))
        return XB_OK;
    XB_TRY(xb_receive_halo(&halo->all, smoother->z, HALO_STORE, error));
    const xb_halo_terms terms = {smoother->saved, smoother->r, smoother->z, schedule->steps[last].stage,
                                 .level = schedule->levels[last]};
    return xb_hpcg_add_halo_terms(smoother->system, terms, error);
}

xb_status xb_hpcg_smoother_apply(const xb_hpcg_smoother *smoother, const xb_buffer *start, xb_error *error) {
    for (unsigned level = 0; level < XB_HPCG_LEVELS && !start; level++)
        XB_TRY(xb_clear_halo(&smoother->system->halos[level].all, smoother->z, error));
    for (unsigned i = 0; i < smoother->launch_count; i++)
        XB_TRY(launch_with_halo(smoother, &smoother->launches[i], start, error));
    return XB_OK;
}
