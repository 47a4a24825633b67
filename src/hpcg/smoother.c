#include "hpcg/smoother.h"

#include "base/integer.h"
#include "hpcg/kernels.h"

xb_status xb_hpcg_smoother_create(xb_hpcg_smoother *smoother, const xb_hpcg_system *system, xb_error *error) {
    smoother->system = system;
    XB_TRY(xb_hpcg_vector_create(system, &smoother->r, error));
    XB_TRY(xb_hpcg_vector_create(system, &smoother->z, error));
    return xb_hpcg_vector_create(system, &smoother->saved, error);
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

xb_status xb_hpcg_smoother_build(xb_hpcg_smoother *smoother, xb_error *error) {
    smoother->partial_count = 0;
    XB_TRY(xb_hpcg_chain_plan(&smoother->chain, smoother->system, &smoother->schedule, error));
    for (size_t number = 0; number < smoother->schedule.count; number++) {
        xb_hpcg_step *step = &smoother->schedule.steps[number];
        if (xb_is_chained(&smoother->chain, number))
            smoother->kernels[number] = smoother->chain.kernel;
        else
            XB_TRY(build_step(smoother, number, error));
        step->first_partial = smoother->partial_count;
        if (step->then == THEN_DOT)
            smoother->partial_count += xb_groups_for(&smoother->kernels[number], step->rows);
    }
    return xb_hpcg_chain_upload(&smoother->chain, smoother->system, &smoother->schedule, error);
}

xb_status xb_hpcg_smoother_apply(const xb_hpcg_smoother *smoother, const xb_buffer *start, xb_error *error) {
    enum { SHARED = 8 }; /* the arguments that both kernels take */
    const xb_hpcg_system *system = smoother->system;
    const xb_hpcg_chain *chain = &smoother->chain;
    for (size_t number = 0; number < smoother->schedule.count; number++) {
        const xb_hpcg_step *step = &smoother->schedule.steps[number];
        const xb_row_kernel *kernel = &smoother->kernels[number];
        xb_argument arguments[] = {{.buffer = step->stage == SAVE_UPPER ? start : smoother->z},
                                   {.buffer = smoother->r},
                                   {.buffer = smoother->saved},
                                   {.buffer = system->partials},
                                   {.buffer = system->values},
                                   {.buffer = system->columns},
                                   {.buffer = system->diagonal},
                                   {.buffer = system->partners},
                                   {.buffer = chain->links},
                                   {.buffer = chain->counters},
                                   XB_BY_VALUE(chain->step_count)};
        if (!xb_is_chained(chain, number)) {
            arguments[SHARED] = (xb_argument)XB_BY_VALUE(*step);
            XB_TRY(xb_launch(kernel->kernel, xb_groups_for(kernel, step->rows), arguments, SHARED + 1, error));
        } else if (number == chain->first_step) {
            XB_TRY(xb_launch(kernel->kernel, chain->groups, arguments, XB_COUNT(arguments), error));
        }
    }
    return XB_OK;
}
