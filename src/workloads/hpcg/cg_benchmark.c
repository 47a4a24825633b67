/* hpcg.cg: all of HPCG. One run is one set of CG iterations. */
#include "base/array.h"
#include "base/integer.h"
#include "workloads/hpcg/counts.h"
#include "workloads/hpcg/qualification.h"
#include "workloads/hpcg/size.h"

#include <stdlib.h>

enum { KEY_SIZE, KEY_TIME, KEY_GRID, KEY_TRANSPORT };

static const xb_key keys[] = {
    [KEY_SIZE] = XB_HPCG_SIZE_KEY,
    [KEY_TIME] = {"time", "10s", "length of the timed phase; 0 runs one set", xb_parse_duration, .min = 0,
                  .max = XB_HPCG_MAX_SECONDS * UINT64_C(1000000)},
    [KEY_GRID] = XB_HPCG_GRID_KEY,
    [KEY_TRANSPORT] = XB_TRANSPORT_KEY,
    {0},
};

typedef struct {
    const xb_hpcg_answers *answers;
    xb_hpcg_solver solver;
    xb_cg_outcome calibration;
    unsigned iterations;
    double memory_share;
    xb_residual_history history;              /* the residuals of the checked set, before timing */
    double checked_residual, latest_residual; /* the last residual of that set, and of the latest */
    double *set_residuals;                    /* the last residual of each later set, up to max_kept */
    size_t kept, max_kept, set_room;
    double sets, differing_sets, mean_residual, squared_deviations; /* over all later sets */
    bool is_timing;
} cg_state;

static xb_box box_of(const xb_value *parameters) {
    return xb_box_at(&parameters[KEY_SIZE], xb_innermost_place(&parameters[KEY_GRID]));
}

static void set_work(xb_needs *needs, xb_box box, uint64_t iterations) {
    const xb_hpcg_work work = xb_hpcg_set_work(box, iterations);
    needs->flops = work.flops;
    needs->bytes = work.bytes;
    needs->halo_bytes = work.halo_bytes;
}

static xb_needs plan(xb_value *parameters, const xb_device_info *device) {
    xb_hpcg_footprint footprint = XB_SOLVER_FOOTPRINT;
    footprint.host_meshes = XB_HPCG_MESHES + 1;
    xb_needs needs = xb_hpcg_plan_size(&parameters[KEY_SIZE], &parameters[KEY_GRID], footprint, device);
    const xb_box box = box_of(parameters);
    set_work(&needs, box, XB_HPCG_REFERENCE_ITERATIONS);
    const xb_hpcg_work alone =
        xb_hpcg_set_work((xb_box){.nx = box.nx, .ny = box.ny, .nz = box.nz}, XB_HPCG_REFERENCE_ITERATIONS);
    needs.bytes_per_flop = needs.skip_reason ? 0 : (double)alone.bytes / (double)alone.flops;
    needs.host_core_seconds = 1.4e-5 * (double)xb_box_points(box);
    needs.runs_in_sets = true;
    needs.timed_seconds = parameters[KEY_TIME].seconds;
    return needs;
}

static void list_checks(const xb_value *parameters, xb_check_list *list) {
    (void)parameters;
    xb_hpcg_list_solver_tests(list);
    xb_require(list, "calibrated_over_reference", XB_HPCG_RESIDUAL_SLACK, XB_BEFORE_TIMING);
    xb_require_error_checks(list, xb_rounding_limit(sizeof(double)));
    xb_require(list, "residual_norm_error", xb_rounding_limit(sizeof(double)), XB_BOTH_STAGES);
    xb_require(list, "residual_over_reference", XB_HPCG_RESIDUAL_SLACK, XB_BOTH_STAGES);
    xb_require(list, "miscounted_iterations", 0, XB_BEFORE_TIMING | XB_SINCE_FORMAT_2);
    xb_require(list, "history_error", 1e-3, XB_BEFORE_TIMING | XB_SINCE_FORMAT_2);
    xb_require(list, "residual_variance", 1e-6, XB_AFTER_TIMING);
    xb_require(list, "differing_sets", 0, XB_AFTER_TIMING);
}

static void free_problem(void *problem) {
    xb_meshes_free(((xb_hpcg_answers *)problem)->meshes, XB_HPCG_MESHES);
    free(problem);
}

static xb_status create_problem(const xb_value *parameters, uint64_t seed, void **problem, xb_error *error) {
    *problem = calloc(1, sizeof(xb_hpcg_answers));
    return *problem
               ? xb_hpcg_find_answers(*problem, xb_own_box(&parameters[KEY_SIZE], &parameters[KEY_GRID]), seed, error)
               : XB_OUT_OF_MEMORY(error);
}

static xb_status set_up(void *state, const xb_value *parameters, uint64_t seed, const void *problem, xb_device *device,
                        xb_output *output, xb_error *error) {
    (void)seed;
    cg_state *s = state;
    s->max_kept = 2 + (size_t)(parameters[KEY_TIME].seconds / XB_QUICKEST_SET_SECONDS);
    s->answers = problem;
    s->memory_share = xb_hpcg_memory_share(box_of(parameters), device);
    XB_TRY(xb_hpcg_solver_create(&s->solver, device, s->answers->meshes->box, error));
    *output = xb_hpcg_output(&s->solver.transfer, s->solver.x);
    return XB_OK;
}

static void free_state(void *state) {
    free(((cg_state *)state)->set_residuals);
}

static xb_status observe_preparation(const cg_state *s, xb_validation *validation, xb_error *error) {
    const xb_reference_solve *reference = &s->answers->solve;
    XB_TRY(xb_observe(validation, "initial_residual_norm", reference->initial_norm, error));
    XB_TRY(xb_observe_list(validation, "reference_residuals", reference->history.residuals, reference->history.count,
                           error));
    XB_TRY(xb_observe(validation, "reference_seconds", s->answers->solve_seconds, error));
    XB_TRY(xb_observe(validation, "reference_spmv_mg_seconds", reference->pair_seconds, error));
    XB_TRY(xb_observe(validation, "memory_share", s->memory_share, error));
    XB_TRY(xb_observe(validation, "setup_seconds", s->solver.setup_seconds, error));
    return xb_observe(validation, "optimize_seconds", s->solver.optimize_seconds, error);
}

static xb_status qualify(void *state, xb_validation *validation, xb_error *error) {
    cg_state *s = state;
    XB_TRY(observe_preparation(s, validation, error));
    XB_TRY(xb_hpcg_test_solver(&s->solver, s->answers, validation, error));
    XB_TRY(xb_hpcg_calibrate(&s->solver, xb_reference_residual(s->answers), &s->calibration, error));
    s->iterations = (unsigned)xb_max(XB_HPCG_REFERENCE_ITERATIONS, s->calibration.iterations);
    XB_TRY(xb_observe_list(validation, "calibration_seconds", s->calibration.phase_seconds, XB_PHASES, error));
    XB_TRY(xb_observe(validation, "iterations", s->iterations, error));
    return xb_add_check(validation, "calibrated_over_reference",
                        s->calibration.scaled_residual / xb_reference_residual(s->answers), error);
}

/* The list has room for all sets of `time`. A soak may run more, so the variance is formed by Welford's recurrence. */
static xb_status keep_residual(cg_state *s, xb_error *error) {
    const double deviation = s->latest_residual - s->mean_residual;
    s->mean_residual += deviation / ++s->sets;
    s->squared_deviations += deviation * (s->latest_residual - s->mean_residual);
    s->differing_sets += s->latest_residual != s->checked_residual;
    if (s->kept == s->max_kept)
        return XB_OK;
    XB_TRY(XB_MAKE_ROOM(s->set_residuals, s->kept, s->set_room, error));
    s->set_residuals[s->kept++] = s->latest_residual;
    return XB_OK;
}

static xb_status run(void *state, xb_error *error) {
    cg_state *s = state;
    xb_cg_outcome outcome;
    const xb_cg_request request = {s->iterations, .preconditioned = true, .history = s->is_timing ? NULL : &s->history};
    XB_TRY(xb_hpcg_solve(&s->solver, request, &outcome, error));
    s->latest_residual = outcome.scaled_residual;
    return s->is_timing ? keep_residual(s, error) : XB_OK;
}

/* HPCG trusts CG's recurrence. Here the host recomputes b - A x, which must be the device's r, and its norm. */
static xb_status check_solution(const cg_state *s, xb_validation *validation, xb_error *error) {
    const xb_hpcg_transfer *transfer = &s->solver.transfer;
    const xb_mesh *scratch = &s->answers->meshes[XB_MESH_SCRATCH], *residual = scratch + 1;
    xb_error_statistics stats = {0};
    XB_TRY(xb_hpcg_download(transfer, scratch, s->solver.x, &stats, error));
    XB_TRY(xb_mesh_exchange(scratch, error));
    xb_reference_spmv(residual, scratch);
    xb_reference_right_side(scratch);
    xb_mesh_add(residual, scratch, -1, residual);
    XB_TRY(xb_hpcg_download(transfer, scratch, s->solver.multigrid.r, &(xb_error_statistics){0}, error));
    xb_stats_add_error(&stats, xb_mesh_distance(residual, scratch) / XB_HPCG_DIAGONAL);
    XB_TRY(xb_add_error_checks(validation, &stats, error));
    const double true_residual = sqrt(xb_mesh_dot(residual, residual)) / s->answers->solve.initial_norm;
    XB_TRY(xb_observe(validation, "true_residual", true_residual, error));
    XB_TRY(xb_add_check(validation, "residual_norm_error", fabs(true_residual - s->latest_residual), error));
    return xb_add_check(validation, "residual_over_reference", s->latest_residual / xb_reference_residual(s->answers),
                        error);
}

/* The set must have made every iteration that it is credited with, and each must give the residual of the host's CG.
   Where that has stopped, an iteration counts if it changes the residual. */
static xb_status check_history(const cg_state *s, xb_validation *validation, xb_error *error) {
    const xb_residual_history *found = &s->history, *expected = &s->answers->coloured_solve.history;
    double made = 0;
    xb_error_statistics deviation = {0};
    for (unsigned k = 0; k < found->count; k++) {
        made += k == 0 || found->residuals[k] != found->residuals[k - 1];
        if (k < expected->count)
            xb_stats_add_error(&deviation, fabs(found->residuals[k] / expected->residuals[k] - 1));
    }
    XB_TRY(xb_add_check(validation, "miscounted_iterations", fabs(s->iterations - made), error));
    return xb_add_check(validation, "history_error", deviation.largest_error, error);
}

/* HPCG bounds the variance. Every sum here has a fixed order, so the sets must also repeat bit for bit. */
static xb_status check_reproducibility(const cg_state *s, xb_validation *validation, xb_error *error) {
    XB_TRY(xb_observe_list(validation, "set_residuals", s->set_residuals, s->kept, error));
    XB_TRY(xb_observe(validation, "mean_residual", s->mean_residual, error));
    XB_TRY(xb_add_check(validation, "residual_variance", s->squared_deviations / s->sets, error));
    return xb_add_check(validation, "differing_sets", s->differing_sets, error);
}

static xb_status check(void *state, xb_validation *validation, xb_error *error) {
    cg_state *s = state;
    XB_TRY(check_solution(s, validation, error));
    if (s->is_timing)
        return check_reproducibility(s, validation, error);
    s->checked_residual = s->latest_residual;
    s->is_timing = true;
    return check_history(s, validation, error);
}

static uint64_t iterations_of(const xb_validation *validation) {
    return xb_max(XB_HPCG_REFERENCE_ITERATIONS, xb_to_count(xb_observed(validation, "iterations", 0)));
}

static void count_work(const xb_value *parameters, const xb_device_info *device, const xb_validation *validation,
                       xb_needs *needs) {
    (void)device;
    set_work(needs, box_of(parameters), iterations_of(validation));
}

/* The timed sets never wait between phases, so their time is shared out as the calibration's was. */
static xb_status rate(const xb_value *parameters, xb_run_seconds sets, xb_validation *validation, xb_error *error) {
    if (xb_observed(validation, "spectral_iterations", 0) > XB_HPCG_UNPRECONDITIONED_LIMIT ||
        xb_observed(validation, "spectral_iterations", 1) > XB_HPCG_PRECONDITIONED_LIMIT ||
        fabs(xb_observed(validation, "true_residual", 0) - xb_observed(validation, "mean_residual", 0)) >
            2 * xb_rounding_limit(sizeof(double)))
        return XB_FAIL(error, XB_INVALID, "spectral_iterations or true_residual would have failed its check");
    const double overhead =
        xb_observed(validation, "setup_seconds", 0) + xb_observed(validation, "optimize_seconds", 0);
    const uint64_t flops = xb_hpcg_count_set(box_of(parameters), iterations_of(validation)).total_flops;
    const double charged = xb_hpcg_charged_seconds(sets.sum, sets.count, iterations_of(validation), overhead);
    XB_TRY(xb_observe(validation, "rating_gflops", (double)flops * (double)sets.count / charged / 1e9, error));
    XB_TRY(xb_observe(validation, "timed_seconds", sets.sum, error));
    double calibration = 0;
    for (size_t phase = 0; phase < XB_PHASES; phase++)
        calibration += xb_observed(validation, "calibration_seconds", phase);
    for (size_t phase = 0; phase < XB_PHASES && calibration > 0; phase++)
        XB_TRY(xb_observe(validation, xb_hpcg_phase_observables[phase],
                          sets.sum * xb_observed(validation, "calibration_seconds", phase) / calibration, error));
    return XB_OK;
}

const xb_benchmark xb_hpcg_cg_benchmark = {
    .name = "hpcg.cg",
    .summary = "HPCG 3.1: multigrid-preconditioned CG with all its tests, and its rating",
    .keys = keys,
    .revision = XB_HPCG_REVISION,
    .merit = {"rating_gflops", "HPCG rating"},
    .plan = plan,
    .shape = xb_hpcg_shape,
    .list_checks = list_checks,
    .create_problem = create_problem,
    .free_problem = free_problem,
    .state_size = sizeof(cg_state),
    .set_up = set_up,
    .free_state = free_state,
    .qualify = qualify,
    .run = run,
    .check = check,
    .count_work = count_work,
    .rate = rate,
};
