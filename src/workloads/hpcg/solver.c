#include "workloads/hpcg/solver.h"

#include "base/clock.h"
#include "base/integer.h"
#include "base/interrupt.h"
#include "comm/ranks.h"
#include "comm/reduce/sum.h"

#include <math.h>

static xb_status set_up(xb_hpcg_solver *solver, xb_device *device, const xb_hpcg_layout *layout, xb_error *error) {
    XB_TRY(xb_hpcg_system_create(&solver->system, device, layout, error));
    XB_TRY(xb_hpcg_smoother_create(&solver->multigrid, &solver->system, error));
    XB_TRY(xb_hpcg_vector_create(&solver->system, &solver->x, error));
    XB_TRY(xb_hpcg_vector_create(&solver->system, &solver->p, error));
    XB_TRY(xb_hpcg_vector_create(&solver->system, &solver->q, error));
    const xb_buffer *const scratch[] = {solver->multigrid.r, solver->multigrid.z, solver->p, solver->q};
    for (size_t i = 0; i < XB_COUNT(scratch); i++)
        xb_declare_scratch(device, scratch[i]);
    XB_TRY(xb_allocate_scratch(device, SCALARS * sizeof(double), &solver->scalars, error));
    XB_TRY(xb_fill(device, solver->scalars, 0, error));
    if (xb_ranks() > 1)
        XB_TRY(xb_rank_sum_create(&solver->rank_sum, device, sizeof(double), error));
    return xb_wait(device, error);
}

/* The matrices are generated in their final form, so this is all that is left of HPCG's optimisation phase. */
static xb_status optimize(xb_hpcg_solver *solver, xb_error *error) {
    const xb_hpcg_system *system = &solver->system;
    xb_schedule_v_cycle(&solver->multigrid.schedule, &system->layout, EPILOGUE_DOT);
    XB_TRY(xb_hpcg_smoother_build(&solver->multigrid, error));
    XB_TRY(xb_hpcg_spmv_create(&solver->spmv, system, true, error));
    XB_TRY(xb_hpcg_build_update(system, "hpcg_update_residual", xb_cpu_hpcg_update_residual, &solver->update_residual,
                                error));
    XB_TRY(xb_hpcg_build_update(system, "hpcg_update_direction", xb_cpu_hpcg_update_direction,
                                &solver->update_direction, error));
    return xb_build_sum(system->device, sizeof(double), &solver->sum, error);
}

/* A clock that stands still while kernels are compiled. */
static double now_without_compiling(const xb_device *device) {
    return xb_now() - device->compile_seconds;
}

xb_status xb_hpcg_solver_create(xb_hpcg_solver *solver, xb_device *device, const xb_hpcg_layout *layout,
                                xb_error *error) {
    *solver = (xb_hpcg_solver){0};
    const double start = now_without_compiling(device);
    XB_TRY(set_up(solver, device, layout, error));
    solver->setup_seconds = now_without_compiling(device) - start;
    XB_TRY(optimize(solver, error));
    solver->optimize_seconds = now_without_compiling(device) - start - solver->setup_seconds;
    solver->setup_seconds = xb_largest_of_ranks(solver->setup_seconds);
    solver->optimize_seconds = xb_largest_of_ranks(solver->optimize_seconds);
    return XB_OK;
}

typedef struct {
    const xb_hpcg_solver *solver;
    xb_cg_request request;
    xb_cg_outcome *outcome;
    unsigned rows;
    double phase_started_at;
} solve;

static xb_status end_phase(solve *s, xb_hpcg_phase phase, xb_error *error) {
    if (!s->request.times_phases)
        return XB_OK;
    XB_TRY(xb_wait(s->solver->system.device, error));
    const double now = xb_now();
    s->outcome->phase_seconds[phase] += now - s->phase_started_at;
    s->phase_started_at = now;
    return XB_OK;
}

static xb_status finish_dot(solve *s, unsigned scalar, unsigned partial_count, xb_error *error) {
    const xb_hpcg_solver *solver = s->solver;
    XB_TRY(xb_launch_sum(solver->sum, (xb_element){solver->scalars, scalar}, (xb_element){solver->system.partials, 0},
                         partial_count, error));
    XB_TRY(xb_sum_across_devices(&solver->rank_sum, solver->scalars, scalar, 1, error));
    return end_phase(s, XB_PHASE_DDOT, error);
}

static xb_status multiply(solve *s, const xb_buffer *vector, xb_error *error) {
    XB_TRY(xb_hpcg_spmv_apply(&s->solver->spmv, s->solver->q, vector, error));
    return end_phase(s, XB_PHASE_SPMV, error);
}

static xb_status update_residual(solve *s, unsigned iteration, xb_error *error) {
    const xb_hpcg_solver *solver = s->solver;
    const unsigned groups = xb_groups_for(&solver->update_residual, s->rows);
    const xb_hpcg_residual_arguments arguments = {.r.buffer = solver->multigrid.r,
                                                  .partials.buffer = solver->system.partials,
                                                  .b.buffer = solver->system.b,
                                                  .q.buffer = solver->q,
                                                  .scalars.buffer = solver->scalars,
                                                  .rows = XB_BY_VALUE(s->rows),
                                                  .iteration = XB_BY_VALUE(iteration)};
    XB_TRY(XB_LAUNCH(solver->update_residual.kernel, groups, arguments, error));
    XB_TRY(end_phase(s, XB_PHASE_WAXPBY, error));
    return finish_dot(s, iteration == 0 ? SCALAR_INITIAL_SQUARE : SCALAR_SQUARE, groups, error);
}

static xb_status update_direction(solve *s, unsigned iteration, unsigned updates_p, xb_error *error) {
    const xb_hpcg_solver *solver = s->solver;
    const xb_hpcg_direction_arguments arguments = {.p.buffer = solver->p,
                                                   .x.buffer = solver->x,
                                                   .z.buffer = s->request.preconditioned ? solver->multigrid.z
                                                                                         : solver->multigrid.r,
                                                   .scalars.buffer = solver->scalars,
                                                   .rows = XB_BY_VALUE(s->rows),
                                                   .iteration = XB_BY_VALUE(iteration),
                                                   .updates_p = XB_BY_VALUE(updates_p)};
    XB_TRY(XB_LAUNCH(solver->update_direction.kernel, xb_groups_for(&solver->update_direction, s->rows), arguments,
                     error));
    return end_phase(s, XB_PHASE_WAXPBY, error);
}

static xb_status iterate(solve *s, unsigned iteration, xb_error *error) {
    const xb_hpcg_solver *solver = s->solver;
    /* Without the preconditioner z is r, and the partial sums of r . r are still there. */
    unsigned partial_count = xb_groups_for(&solver->update_residual, s->rows);
    if (s->request.preconditioned) {
        XB_TRY(xb_hpcg_smoother_apply(&solver->multigrid, NULL, error));
        XB_TRY(end_phase(s, XB_PHASE_MG, error));
        partial_count = solver->multigrid.partial_count;
    }
    XB_TRY(finish_dot(s, SCALAR_RHO + iteration % 2, partial_count, error));
    XB_TRY(update_direction(s, iteration, true, error));
    XB_TRY(multiply(s, solver->p, error));
    XB_TRY(finish_dot(s, SCALAR_P_DOT_Q, solver->spmv.partial_count, error));
    return update_residual(s, iteration, error);
}

static xb_status read_residual(solve *s, xb_error *error) {
    double scalars[SCALARS];
    XB_TRY(xb_read(s->solver->system.device, s->solver->scalars, 0, scalars, sizeof scalars, error));
    s->outcome->initial_norm = sqrt(scalars[SCALAR_INITIAL_SQUARE]);
    s->outcome->scaled_residual = sqrt(scalars[SCALAR_SQUARE]) / s->outcome->initial_norm;
    s->phase_started_at = xb_now();
    return XB_OK;
}

xb_status xb_hpcg_solve(const xb_hpcg_solver *solver, xb_cg_request request, xb_cg_outcome *outcome, xb_error *error) {
    solve s = {solver, request, outcome, xb_level_rows(&solver->system, 0), xb_now()};
    *outcome = (xb_cg_outcome){.scaled_residual = INFINITY};
    XB_TRY(xb_hpcg_clear(&solver->system, solver->x, 0, error));
    XB_TRY(multiply(&s, solver->x, error));
    XB_TRY(update_residual(&s, 0, error));
    const unsigned skipped = solver->system.device->faults.halves_iterations ? (request.max_iterations + 1) / 2 : 0;
    while (outcome->iterations < request.max_iterations - skipped && outcome->scaled_residual > request.tolerance) {
        XB_TRY(xb_check_interrupt(error));
        XB_TRY(iterate(&s, ++outcome->iterations, error));
        if (request.tolerance > 0 || request.history)
            XB_TRY(read_residual(&s, error));
        if (request.history)
            xb_add_residual(request.history, outcome->scaled_residual);
    }
    XB_TRY(update_direction(&s, outcome->iterations + 1, false, error));
    outcome->iterations += skipped;
    return read_residual(&s, error);
}
