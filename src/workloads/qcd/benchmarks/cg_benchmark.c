/* staggered.cg and wilson.cg: one run solves for every column of the source. */
#include "comm/ranks.h"
#include "workloads/qcd/benchmarks/cg_case.h"
#include "workloads/qcd/benchmarks/problem.h"
#include "workloads/qcd/lattice/transfer.h"
#include "workloads/qcd/solvers/residual_check.h"

#include <stdlib.h>

enum { TUNING_ITERATIONS = 16 };

typedef struct {
    const xb_qcd_problem *problem;
    xb_cg_case c;
    xb_solver solver;
    xb_linear_system systems[XB_MAX_BATCHES];
    const xb_buffer *outputs[2 * XB_MAX_BATCHES];
    xb_vector_outcome outcomes[XB_MAX_VECTORS]; /* each column's, in the latest run */
    xb_cg_trace traces[XB_MAX_BATCHES];         /* each batch's, in the run before timing */
    uint64_t fixed_iterations, reliable_updates;
    double tolerance;
    bool was_checked;
    uint64_t differing_solves;
} cg_state;

static xb_transformation fields_of_batch(const cg_state *s, unsigned batch) {
    const xb_qcd_layout *layout = &s->c.layouts.outer;
    xb_transformation fields = s->problem->fields;
    if (s->c.has_point_source)
        fields.vectors = xb_point_vectors(layout->spins, batch * layout->vectors);
    return fields;
}

static xb_status create_system(cg_state *s, unsigned batch, xb_device *device, xb_error *error) {
    const xb_qcd_layout *layout = &s->c.layouts.outer;
    const xb_transformation fields = fields_of_batch(s, batch);
    const xb_vector_field b = xb_transformed_vectors(&fields);
    const xb_vector_field source = s->c.layouts.action->source ? s->c.layouts.action->source(&b) : b;
    xb_linear_system *system = &s->systems[batch];
    XB_TRY(xb_allocate(device, xb_vector_bytes(layout), &system->source, error));
    XB_TRY(xb_allocate(device, xb_vector_bytes(layout), &system->solution, error));
    XB_TRY(xb_allocate(device, xb_vector_bytes(layout), &system->residual, error));
    s->outputs[2 * (size_t)batch] = system->solution;
    s->outputs[2 * (size_t)batch + 1] = system->residual;
    return xb_upload_vectors(device, layout, XB_EVEN, &source, system->source, error);
}

static xb_status set_up(cg_state *s, const xb_value *parameters, const xb_action *action, const xb_qcd_problem *problem,
                        xb_device *device, xb_output *output, xb_error *error) {
    const xb_gauge_field gauge = xb_transformed_gauge(&problem->fields);
    s->problem = problem;
    s->c = xb_cg_case_of(parameters, action, &device->info);
    s->fixed_iterations = xb_fixed_iterations(parameters);
    s->tolerance = xb_asked_tolerance(parameters);
    XB_TRY(xb_solver_create(&s->solver, device, &s->c.layouts, s->c.couplings, &gauge, error));
    for (unsigned batch = 0; batch < s->c.batches; batch++)
        XB_TRY(create_system(s, batch, device, error));
    *output = xb_vector_output(&s->c.layouts.outer, s->outputs[0], s->c.couplings.largest_solution);
    output->others = s->outputs + 1;
    output->other_count = 2 * (size_t)s->c.batches - 1;
    return XB_OK;
}

static xb_status use_config(void *state, size_t config, xb_config_name *name, xb_error *error) {
    return xb_solver_use_config(&((cg_state *)state)->solver, config, name, error);
}

static xb_status tuning_run(void *state, xb_error *error) {
    const cg_state *s = state;
    xb_solve_outcome outcome;
    return xb_solve(&s->solver, &s->systems[0], (xb_solve_request){.max_iterations = TUNING_ITERATIONS}, &outcome,
                    error);
}

static xb_status run(void *state, xb_error *error) {
    cg_state *s = state;
    const unsigned vectors = s->c.layouts.outer.vectors;
    s->reliable_updates = 0;
    for (unsigned batch = 0; batch < s->c.batches; batch++) {
        xb_solve_outcome outcome;
        xb_solve_request request = s->c.request;
        request.trace = s->was_checked ? NULL : &s->traces[batch];
        XB_TRY(xb_solve(&s->solver, &s->systems[batch], request, &outcome, error));
        for (unsigned v = 0, column = batch * vectors; v < vectors && column < s->c.columns; v++, column++) {
            const xb_vector_outcome *now = &outcome.of[v], *before = &s->outcomes[column];
            s->differing_solves += s->was_checked && (now->iterations != before->iterations ||
                                                      now->recursive_residual != before->recursive_residual);
            s->outcomes[column] = *now;
        }
        s->reliable_updates += outcome.reliable_updates;
    }
    return XB_OK;
}

static xb_status check_batches(const cg_state *s, xb_true_residual *true_residuals, xb_error_statistics *stats,
                               xb_validation *validation, xb_error *error) {
    const xb_qcd_layout *layout = &s->c.layouts.outer;
    const size_t slices = s->problem->fields.lattice.extent[XB_T];
    double *correlator = calloc(slices, sizeof *correlator);
    xb_status status = correlator ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (unsigned batch = 0; batch < s->c.batches && status == XB_OK; batch++) {
        const xb_transformation fields = fields_of_batch(s, batch);
        const xb_residual_check residual_check = {s->solver.kernels.device,
                                                  s->c.layouts.action,
                                                  layout,
                                                  &fields,
                                                  s->c.couplings,
                                                  s->c.has_point_source ? correlator : NULL};
        status = xb_check_residual(&residual_check, &s->systems[batch],
                                   true_residuals + (size_t)batch * layout->vectors, stats, error);
    }
    if (status == XB_OK && s->c.has_point_source) {
        xb_sum_over_ranks(correlator, slices);
        status = xb_observe_list(validation, "correlator", correlator, slices, error);
    }
    free(correlator);
    return status;
}

/* How far the recursive residual may be from the true one: a share of it that depends on the iterations' precision,
   and what rounding the solution does. */
static double allowed_drift(const xb_solver_layouts *layouts, const xb_true_residual *residual) {
    const double share = layouts->inner.fixed_point ? 0.5 : xb_updates_often(layouts) ? 0.01 : 0;
    return share * residual->true_residual +
           0.01 * xb_rounding_limit(layouts->outer.real_size) * residual->magnification;
}

static xb_status check_residuals(const cg_state *s, const xb_true_residual *true_residuals, xb_validation *validation,
                                 xb_error *error) {
    double iterations[XB_MAX_VECTORS], residuals[XB_MAX_VECTORS], unconverged = 0;
    xb_error_statistics residual = {0}, drift = {0};
    bool has_stalled = false;
    for (unsigned column = 0; column < s->c.columns; column++) {
        const xb_vector_outcome *outcome = &s->outcomes[column];
        iterations[column] = outcome->iterations;
        residuals[column] = true_residuals[column].true_residual;
        unconverged += !outcome->converged || outcome->stopping_residual > 1.001 * s->tolerance;
        has_stalled |= !outcome->converged && outcome->iterations < s->c.request.max_iterations;
        xb_stats_add_error(&residual, residuals[column]);
        xb_stats_add_error(&drift, fabs(residuals[column] - outcome->recursive_residual) /
                                       allowed_drift(&s->c.layouts, &true_residuals[column]));
    }
    XB_TRY(xb_observe_list(validation, "iterations", iterations, s->c.columns, error));
    XB_TRY(xb_observe_list(validation, "true_residual", residuals, s->c.columns, error));
    XB_TRY(xb_observe(validation, "reliable_updates", (double)s->reliable_updates, error));
    if (s->fixed_iterations) {
        XB_TRY(xb_add_check(validation, "residual_drift", drift.largest_error, error));
        XB_TRY(xb_add_check(validation, "true_residual", residual.largest_error, error));
        xb_advise(validation, "CG's residual rises before it falls, so raise `iterations`");
        return XB_OK;
    }
    XB_TRY(xb_add_check(validation, "unconverged_columns", unconverged, error));
    xb_advise(validation, has_stalled ? "the residual stopped falling, so raise `tolerance` or the precision"
                                      : "it needs more than `max_iterations`");
    return xb_add_check(validation, "true_residual", residual.largest_error, error);
}

/* The count that is credited must be the one that the host saw, and the one that was asked for. */
static xb_status check_traces(const cg_state *s, const xb_true_residual *true_residuals, xb_validation *validation,
                              xb_error *error) {
    const unsigned vectors = s->c.layouts.outer.vectors;
    xb_error_statistics miscounted = {0}, recurrence = {0}, energy = {0};
    for (unsigned column = 0; column < s->c.columns; column++) {
        const xb_cg_trace *trace = &s->traces[column / vectors];
        const double credited = s->outcomes[column].iterations;
        xb_stats_add_error(&miscounted, fabs(credited - trace->of[column % vectors].iterations));
        xb_stats_add_error(&miscounted, s->fixed_iterations ? fabs(credited - (double)s->fixed_iterations) : 0);
        xb_stats_add_error(&recurrence, trace->recurrence_error);
        /* Sums over ranks give all of them the same scalars, so any difference is a full error. */
        const double own_energy = trace->of[column % vectors].energy;
        xb_stats_add_error(&recurrence, xb_largest_of_ranks(own_energy) > own_energy);
        xb_stats_add_error(&energy, fabs(true_residuals[column].energy - trace->of[column % vectors].energy) /
                                        true_residuals[column].energy_scale);
    }
    XB_TRY(xb_add_check(validation, "miscounted_iterations", miscounted.largest_error, error));
    xb_advise(validation, "the solver did not make the iterations that it reports, or that were asked for");
    XB_TRY(xb_add_check(validation, "recurrence_error", recurrence.largest_error, error));
    return xb_add_check(validation, "energy_norm_error", energy.largest_error, error);
}

static xb_status check(void *state, xb_validation *validation, xb_error *error) {
    cg_state *s = state;
    xb_true_residual true_residuals[2 * XB_MAX_VECTORS] = {0};
    xb_error_statistics stats = {0};
    XB_TRY(check_batches(s, true_residuals, &stats, validation, error));
    XB_TRY(xb_observe_gauge(s->problem, validation, error));
    XB_TRY(xb_add_error_checks(validation, &stats, error));
    XB_TRY(check_residuals(s, true_residuals, validation, error));
    if (s->was_checked)
        return xb_add_check(validation, "differing_solves", (double)s->differing_solves, error);
    s->was_checked = true;
    return check_traces(s, true_residuals, validation, error);
}

/* The columns that share a batch take as many iterations as the slowest of them. */
static uint64_t count_batch_iterations(const xb_validation *validation, uint64_t vectors) {
    uint64_t batch_iterations = 0;
    for (size_t first = 0; first < XB_MAX_VECTORS; first += vectors) {
        uint64_t longest = 0;
        for (size_t column = first; column < first + vectors; column++)
            longest = xb_max(longest, xb_to_count(xb_observed(validation, "iterations", column)));
        batch_iterations += longest;
    }
    return batch_iterations;
}

static xb_status rate(const xb_value *parameters, xb_run_seconds seconds, xb_validation *validation, xb_error *error) {
    const uint64_t batch_iterations = count_batch_iterations(validation, parameters[XB_KEY_VECTORS].number),
                   asked = xb_fixed_iterations(parameters);
    for (size_t column = 0;
         asked && (column < parameters[XB_KEY_VECTORS].number || !isnan(xb_observed(validation, "iterations", column)));
         column++)
        if (xb_observed(validation, "iterations", column) != (double)asked)
            return XB_FAIL(error, XB_INVALID, "every column must have made the %llu iterations that were asked for",
                           (unsigned long long)asked);
    return xb_observe(validation, "seconds_per_iteration", seconds.median / (double)batch_iterations, error);
}

#define CG_BENCHMARK(fermion, description)                                                                             \
    static xb_needs plan_##fermion(xb_value *parameters, const xb_device_info *device) {                               \
        return xb_plan_cg(parameters, &xb_##fermion##_action, device);                                                 \
    }                                                                                                                  \
    static xb_status set_up_##fermion(void *state, const xb_value *parameters, uint64_t seed, const void *problem,     \
                                      xb_device *device, xb_output *output, xb_error *error) {                         \
        (void)seed;                                                                                                    \
        return set_up(state, parameters, &xb_##fermion##_action, problem, device, output, error);                      \
    }                                                                                                                  \
    static void count_##fermion(const xb_value *parameters, const xb_device_info *device,                              \
                                const xb_validation *validation, xb_needs *needs) {                                    \
        const xb_cg_case c = xb_cg_case_of(parameters, &xb_##fermion##_action, device);                                \
        xb_count_cg_work(&c, count_batch_iterations(validation, c.layouts.outer.vectors),                              \
                         count_batch_iterations(validation, 1), needs);                                                \
    }                                                                                                                  \
    const xb_benchmark xb_##fermion##_cg = {                                                                           \
        .name = #fermion ".cg",                                                                                        \
        .summary = (description),                                                                                      \
        .keys = xb_##fermion##_cg_keys,                                                                                \
        .plan = plan_##fermion,                                                                                        \
        .shape = xb_lattice_shape,                                                                                     \
        .list_checks = xb_list_cg_checks,                                                                              \
        XB_QCD_PROBLEM_FUNCTIONS,                                                                                      \
        .state_size = sizeof(cg_state),                                                                                \
        .set_up = set_up_##fermion,                                                                                    \
        .use_config = use_config,                                                                                      \
        .tuning_run = tuning_run,                                                                                      \
        .may_overlap = true,                                                                                           \
        .run = run,                                                                                                    \
        .count_work = count_##fermion,                                                                                 \
        .check = check,                                                                                                \
        .rate = rate,                                                                                                  \
    }

CG_BENCHMARK(staggered, "lattice QCD: even-odd CG for staggered fermions");
CG_BENCHMARK(wilson, "lattice QCD: even-odd CG on the normal equations for Wilson fermions");
