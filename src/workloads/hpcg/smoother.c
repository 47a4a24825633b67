#include "workloads/hpcg/smoother.h"

#include "base/integer.h"
#include "workloads/hpcg/kernels.h"

xb_status xb_hpcg_smoother_create(xb_hpcg_smoother *smoother, const xb_hpcg_system *system, xb_error *error) {
    smoother->system = system;
    XB_TRY(xb_hpcg_vector_create(system, &smoother->r, error));
    XB_TRY(xb_hpcg_vector_create(system, &smoother->z, error));
    XB_TRY(xb_hpcg_vector_create(system, &smoother->saved, error));
    xb_declare_scratch(system->device, smoother->saved);
    return XB_OK;
}

static xb_status build_step(xb_hpcg_smoother *smoother, size_t number, xb_error *error) {
    const bool large = xb_hpcg_exceeds_cache(smoother->system, smoother->schedule.levels[number]);
    const xb_row_kernel_spec spec = {
        .file = "hpcg/sweep.cl",
        .name = "hpcg_sweep",
        .host = xb_cpu_hpcg_sweep,
        .group_size = large ? 128 : 64,
        .item_rows = 1,
        .resident_groups = 4,
        .defines = {{"EVICT_FIRST", large}, {"PAIRS", smoother->schedule.steps[number].pairs}},
    };
    return xb_hpcg_build(smoother->system, &spec, &smoother->kernels[number], error);
}

/* The steps from this one that share a launch. */
static size_t steps_in_launch(const xb_hpcg_smoother *smoother, size_t first) {
    return xb_max(smoother->persistents[first].step_count, 1);
}

xb_status xb_hpcg_smoother_build(xb_hpcg_smoother *smoother, xb_error *error) {
    smoother->partial_count = 0;
    for (size_t first = 0; first < smoother->schedule.count; first += steps_in_launch(smoother, first)) {
        xb_hpcg_persistent *persistent = &smoother->persistents[first];
        XB_TRY(xb_hpcg_persistent_plan(persistent, smoother->system, &smoother->schedule, first, error));
        smoother->kernels[first] = persistent->kernel;
        if (persistent->step_count == 0)
            XB_TRY(build_step(smoother, first, error));
        for (size_t number = first; number < first + steps_in_launch(smoother, first); number++) {
            xb_hpcg_step *step = &smoother->schedule.steps[number];
            step->first_partial = smoother->partial_count;
            if (step->epilogue == EPILOGUE_DOT)
                smoother->partial_count += xb_groups_for(&smoother->kernels[first], step->rows);
        }
        XB_TRY(xb_hpcg_persistent_upload(persistent, smoother->system, &smoother->schedule, error));
    }
    return XB_OK;
}

static xb_status launch_steps(const xb_hpcg_smoother *smoother, size_t first, const xb_buffer *z, xb_error *error) {
    enum { SHARED = 8 }; /* the arguments that both kernels take */
    const xb_hpcg_system *system = smoother->system;
    const xb_hpcg_persistent *persistent = &smoother->persistents[first];
    const xb_hpcg_step *step = &smoother->schedule.steps[first];
    const xb_row_kernel *kernel = &smoother->kernels[first];
    xb_argument arguments[] = {{.buffer = z},
                               {.buffer = smoother->r},
                               {.buffer = smoother->saved},
                               {.buffer = system->partials},
                               {.buffer = system->values},
                               {.buffer = system->columns},
                               {.buffer = system->diagonal},
                               {.buffer = system->partners},
                               {.buffer = persistent->links},
                               {.buffer = persistent->counters},
                               XB_BY_VALUE(persistent->step_count)};
    if (persistent->step_count > 0)
        return xb_launch(kernel->kernel, persistent->groups, arguments, XB_COUNT(arguments), error);
    arguments[SHARED] = (xb_argument)XB_BY_VALUE(*step);
    return xb_launch(kernel->kernel, xb_groups_for(kernel, step->rows), arguments, SHARED + 1, error);
}

static xb_status launch_with_halo(const xb_hpcg_smoother *smoother, size_t first, const xb_buffer *start,
                                  xb_error *error) {
    const xb_hpcg_schedule *schedule = &smoother->schedule;
    const size_t last = first + steps_in_launch(smoother, first) - 1;
    const xb_hpcg_halo *halo = &smoother->system->halos[schedule->levels[first]];
    const xb_buffer *z = schedule->steps[first].stage == SAVE_UPPER ? start : smoother->z;
    if (schedule->exchanges[first] & XB_CORRECT_BEFORE) {
        XB_TRY(xb_start_exchange(&halo->coarse, z, error));
        XB_TRY(xb_finish_exchange(&halo->coarse, z, HALO_ADD, error));
    }
    if (schedule->exchanges[first] & XB_START_BEFORE)
        XB_TRY(xb_start_exchange(&halo->all, z, error));
    XB_TRY(launch_steps(smoother, first, z, error));
    if (!(schedule->exchanges[last] & XB_FINISH_AFTER))
        return XB_OK;
    XB_TRY(xb_finish_exchange(&halo->all, smoother->z, HALO_STORE, error));
    const xb_halo_terms terms = {smoother->saved, smoother->r, smoother->z, schedule->steps[last].stage,
                                 .level = schedule->levels[last]};
    return xb_hpcg_add_halo_terms(smoother->system, terms, error);
}

xb_status xb_hpcg_smoother_apply(const xb_hpcg_smoother *smoother, const xb_buffer *start, xb_error *error) {
    for (unsigned level = 0; level < XB_HPCG_LEVELS && !start; level++)
        XB_TRY(xb_clear_halo(&smoother->system->halos[level].all, smoother->z, error));
    for (size_t first = 0; first < smoother->schedule.count; first += steps_in_launch(smoother, first))
        XB_TRY(launch_with_halo(smoother, first, start, error));
    return XB_OK;
}
