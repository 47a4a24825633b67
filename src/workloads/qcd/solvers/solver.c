#include "workloads/qcd/solvers/solver.h"

#include "base/interrupt.h"
#include "workloads/qcd/lattice/transfer.h"

/* The factor by which r . r falls from one reliable update to the next. */
#define RELIABLE_FALL 0.01
enum { MAX_SETBACKS = 3, MAX_STRETCH = 256 };

static uint64_t partial_bytes(const xb_qcd_layout *layout, const xb_device_info *device) {
    return xb_restart_partials(layout, device) * layout->vectors * layout->real_size;
}

uint64_t xb_solver_bytes(const xb_solver_layouts *layouts, const xb_device_info *device) {
    const xb_qcd_layout *inner = &layouts->inner, *outer = &layouts->outer, floating = xb_floating_layout(*inner);
    return xb_operator_bytes(layouts->action, inner) + xb_vector_bytes(inner) + xb_scalar_bytes(inner) +
           partial_bytes(inner, device) + 2 * xb_vector_bytes(&floating) + xb_scalar_bytes(outer) +
           (xb_is_mixed(layouts) ? xb_operator_bytes(layouts->action, outer) : 0) +
           (layouts->action->uses_normal_equations ? xb_vector_bytes(outer) : 0);
}

static xb_status prepare_reliable_updates(xb_solver *solver, xb_device *device, xb_error *error) {
    const xb_qcd_layout floating = xb_floating_layout(solver->layouts.inner), *outer = &solver->layouts.outer;
    XB_TRY(xb_create_vectors(device, &floating, &solver->vectors.x, error));
    XB_TRY(xb_create_vectors(device, &floating, &solver->vectors.r, error));
    xb_cg_scalars ones = {0};
    for (unsigned v = 0; v < outer->vectors; v++)
        ones.of[v][CG_ALPHA] = 1;
    XB_TRY(xb_allocate(device, xb_scalar_bytes(outer), &solver->unit_alpha, error));
    return xb_write_scalars(device, outer, solver->unit_alpha, &ones, error);
}

/* Builds the kernels that are not tuned. Beside a persistent kernel, the inner operator serves only as the outer. */
static xb_status build_fixed_kernels(xb_solver *solver, xb_error *error) {
    if (xb_is_mixed(&solver->layouts))
        XB_TRY(xb_operator_use_config(&solver->outer, 0, &(xb_config_name){0}, error));
    else if (solver->persistent.op)
        XB_TRY(xb_operator_use_config(&solver->inner, 0, &(xb_config_name){0}, error));
    XB_TRY(xb_build_vector_kernel(&solver->kernels, XB_CG_GATHER, error));
    if (!solver->persistent.op)
        XB_TRY(xb_build_vector_kernel(&solver->kernels, XB_CG_UPDATE, error));
    XB_TRY(xb_build_vector_kernel(&solver->kernels, XB_CG_RESTART, error));
    return xb_build_vector_kernel(&solver->kernels, XB_CG_SCALARS, error);
}

xb_status xb_solver_create(xb_solver *solver, xb_device *device, const xb_solver_layouts *layouts,
                           xb_couplings couplings, const xb_gauge_field *gauge, xb_error *error) {
    const xb_qcd_layout *inner = &layouts->inner, *outer = &layouts->outer;
    *solver = (xb_solver){.layouts = *layouts, .kernels = {device, *inner, outer->real_size, {0}}};
    XB_TRY(xb_operator_create(&solver->inner, device, layouts->action, inner, couplings, gauge, error));
    if (xb_is_mixed(layouts))
        XB_TRY(xb_operator_create(&solver->outer, device, layouts->action, outer, couplings, gauge, error));
    XB_TRY(prepare_reliable_updates(solver, device, error));
    if (layouts->action->uses_normal_equations)
        XB_TRY(xb_create_vectors(device, outer, &solver->rhs, error));
    XB_TRY(xb_create_vectors(device, inner, &solver->vectors.p, error));
    XB_TRY(xb_allocate(device, xb_scalar_bytes(inner), &solver->scalars, error));
    XB_TRY(xb_allocate_scratch(device, partial_bytes(inner, &device->info), &solver->partials, error));
    if (xb_device_part_of(inner).split) {
        XB_TRY(xb_allocate(device, inner->vectors * inner->real_size, &solver->totals, error));
        XB_TRY(xb_rank_sum_create(&solver->rank_sum, device, inner->real_size, error));
    }
    XB_TRY(xb_persistent_cg_create(&solver->persistent, &solver->inner, error));
    return build_fixed_kernels(solver, error);
}

static const xb_operator *outer_operator(const xb_solver *solver) {
    return xb_is_mixed(&solver->layouts) ? &solver->outer : &solver->inner;
}

xb_status xb_solver_use_config(xb_solver *solver, size_t config, xb_config_name *name, xb_error *error) {
    return solver->persistent.op ? xb_persistent_cg_use_config(&solver->persistent, config, name, error)
                                 : xb_operator_use_config(&solver->inner, config, name, error);
}

/* What the host knows of a vector. Norms are squared. */
typedef struct {
    double rhs_norm, target, least_norm;
    double fall; /* the recent fall of log(r . r) in an iteration */
    unsigned setbacks;
    bool is_finished;
} progress;

typedef struct {
    const xb_solver *solver;
    const xb_action *action;
    const xb_linear_system *system;
    const xb_operator *outer;
    const xb_buffer *rhs;
    xb_cg_vectors vectors;
    unsigned count;
    xb_cg_trace *trace;
    bool is_stuck; /* the device does not iterate */
    xb_cg_scalars scalars;
    progress of[XB_MAX_VECTORS];
} solve;

static xb_status finish_sum(const xb_solver *solver, const xb_buffer *partials, uint64_t count, uint32_t meaning,
                            xb_error *error) {
    const xb_vector_kernels *kernels = &solver->kernels;
    if (!solver->totals)
        return xb_launch_scalars(kernels, solver->scalars, partials, count, meaning, error);
    XB_TRY(xb_launch_scalars(kernels, solver->totals, partials, count, SUM_OF_RANK, error));
    XB_TRY(xb_sum_across_devices(&solver->rank_sum, solver->totals, 0, kernels->layout.vectors, error));
    return xb_launch_scalars(kernels, solver->scalars, solver->totals, 1, meaning, error);
}

/* CG's recurrence for A = M^+ M. Its scalars stay on the device. */
static xb_status iterate(const solve *s, unsigned iterations, xb_error *error) {
    const xb_solver *solver = s->solver;
    if (solver->persistent.op)
        return xb_persistent_cg_iterate(&solver->persistent, &s->vectors, solver->scalars, iterations, error);
    const xb_operator *m = &solver->inner;
    const xb_buffer *p = s->vectors.p, *r = s->vectors.r, *mp = m->product;
    const uint64_t partials = xb_dslash_partials(&m->dslashes[0]);
    for (unsigned i = 0; i < iterations; i++) {
        /* alpha = r . r / |M p|^2 */
        XB_TRY(s->action->apply(m, (xb_application){.out = mp, .in = p}, error));
        XB_TRY(finish_sum(solver, m->partials, partials, SUM_PAP, error));
        /* r -= alpha M^+ M p, and beta = the new r . r / the old */
        XB_TRY(s->action->apply(m, (xb_application){.is_dagger = true, r, mp, p, solver->scalars}, error));
        XB_TRY(finish_sum(solver, m->partials, partials, SUM_NEXT_RR, error));
        /* x += alpha p, and p = r + beta p */
        XB_TRY(xb_launch_update(&solver->kernels, &s->vectors, &s->vectors, solver->scalars, error));
        XB_TRY(xb_check_interrupt(error));
    }
    return XB_OK;
}

/* How many iterations to launch before looking again; 0 when all vectors stand still. Looking drains the device, and
   iterations past the goal are wasted, so this is most of what the fall so far predicts. */
static unsigned next_stretch(const solve *s) {
    double longest = 0;
    for (unsigned v = 0; v < s->count; v++) {
        const double *cg = s->scalars.of[v];
        double stretch = cg[CG_RR] > cg[CG_GOAL] ? fmin(cg[CG_LIMIT] - cg[CG_ITERATIONS], MAX_STRETCH) : 0;
        if (stretch > 0 && cg[CG_GOAL] > 0) {
            const double fall = fmax(s->of[v].fall, log(s->of[v].rhs_norm / cg[CG_RR]) / fmax(cg[CG_ITERATIONS], 1));
            stretch = fmin(stretch, 2 + cg[CG_ITERATIONS]);
            stretch = fall > 0 ? fmin(stretch, 1 + 0.8 * log(cg[CG_RR] / cg[CG_GOAL]) / fall) : stretch;
        }
        longest = fmax(longest, stretch);
    }
    return (unsigned)longest;
}

static xb_status iterate_to_goals(solve *s, xb_error *error) {
    const xb_solver *solver = s->solver;
    XB_TRY(xb_write_scalars(solver->kernels.device, &solver->layouts.inner, solver->scalars, &s->scalars, error));
    if (s->trace)
        XB_TRY(xb_trace_restart(s->trace, &solver->kernels, &s->vectors, error));
    for (unsigned stretch; !s->is_stuck && (stretch = next_stretch(s)) > 0;) {
        const xb_cg_scalars before = s->scalars;
        stretch = s->trace ? 1 : stretch;
        XB_TRY(iterate(s, stretch, error));
        XB_TRY(xb_read_scalars(&solver->kernels, solver->scalars, &s->scalars, error));
        if (s->trace)
            XB_TRY(xb_trace_iteration(s->trace, &solver->kernels, &s->vectors, &before, &s->scalars, error));
        s->is_stuck = true;
        for (unsigned v = 0; v < s->count; v++) {
            s->of[v].fall = log(before.of[v][CG_RR] / s->scalars.of[v][CG_RR]) / stretch;
            s->is_stuck &= !(s->scalars.of[v][CG_ITERATIONS] > before.of[v][CG_ITERATIONS]);
        }
    }
    return XB_OK;
}

static xb_status restart(solve *s, const xb_buffer *residual, bool is_first, xb_error *error) {
    const xb_solver *solver = s->solver;
    const uint64_t count = xb_restart_partials(&solver->layouts.inner, &solver->kernels.device->info);
    XB_TRY(xb_launch_restart(&solver->kernels, &s->vectors, solver->partials, residual, is_first, error));
    XB_TRY(finish_sum(solver, solver->partials, count, SUM_FIRST_RR, error));
    return xb_read_scalars(&solver->kernels, solver->scalars, &s->scalars, error);
}

static xb_status update_reliably(solve *s, bool is_first, xb_error *error) {
    const xb_linear_system *system = s->system;
    XB_TRY(xb_launch_gather(&s->solver->kernels, system->solution, system->residual, s->rhs, s->vectors.x, is_first,
                            error));
    const xb_buffer *x = system->solution, *mx = s->outer->product, *one = s->solver->unit_alpha;
    XB_TRY(s->action->apply(s->outer, (xb_application){.out = mx, .in = x}, error));
    XB_TRY(s->action->apply(s->outer, (xb_application){.is_dagger = true, system->residual, mx, x, one}, error));
    return restart(s, system->residual, false, error);
}

static xb_status begin(solve *s, xb_solve_request request, xb_error *error) {
    const xb_solver *solver = s->solver;
    if (solver->rhs)
        XB_TRY(s->action->apply(s->outer, (xb_application){.out = solver->rhs, .in = s->system->source}, error));
    XB_TRY(xb_fill(solver->kernels.device, solver->scalars, 0, error));
    XB_TRY(restart(s, s->rhs, true, error));
    for (unsigned v = 0; v < s->count; v++) {
        const double norm = s->scalars.of[v][CG_RR];
        const size_t size = solver->layouts.inner.real_size; /* the device compares with the rounded target */
        const xb_one_real target = xb_real_of_size(request.tolerance > 0 ? pow(request.tolerance, 2) * norm : -1, size);
        s->of[v] = (progress){.rhs_norm = norm, .least_norm = norm, .target = xb_load_real(&target, size, 0)};
        s->scalars.of[v][CG_LIMIT] = request.max_iterations;
    }
    return XB_OK;
}

/* Sets the r . r at which each vector next stands still. Returns whether any is unfinished. */
static bool set_goals(solve *s) {
    bool any = false;
    for (unsigned v = 0; v < s->count; v++) {
        double *cg = s->scalars.of[v];
        const bool stops_short = xb_updates_often(&s->solver->layouts) && cg[CG_RR] > 0;
        cg[CG_GOAL] = s->of[v].is_finished ? INFINITY
                      : stops_short        ? fmax(s->of[v].target, RELIABLE_FALL * cg[CG_RR])
                                           : s->of[v].target;
        any |= !s->of[v].is_finished;
    }
    return any;
}

/* Only in fp64 is the recomputed residual exact enough to overrule the recursive one. A vector whose
   residual keeps failing to fall has reached what its precision can give. */
static void judge(progress *p, const double *cg, double recursive, bool in_fp64, xb_vector_outcome *outcome) {
    const bool has_target = p->target >= 0, at_limit = cg[CG_ITERATIONS] >= cg[CG_LIMIT];
    outcome->iterations = (uint32_t)cg[CG_ITERATIONS];
    outcome->recursive_residual = p->rhs_norm > 0 ? sqrt(recursive / p->rhs_norm) : 0;
    outcome->stopping_residual = fmin(outcome->recursive_residual, sqrt(cg[CG_RR] / p->rhs_norm));
    outcome->converged = has_target ? cg[CG_RR] <= p->target || (!in_fp64 && recursive <= p->target) : at_limit;
    p->setbacks += has_target && cg[CG_RR] >= p->least_norm;
    p->least_norm = fmin(p->least_norm, cg[CG_RR]);
    p->is_finished = outcome->converged || at_limit || !isfinite(cg[CG_RR]) || p->setbacks == MAX_SETBACKS;
}

xb_status xb_solve(const xb_solver *solver, const xb_linear_system *system, xb_solve_request request,
                   xb_solve_outcome *outcome, xb_error *error) {
    const bool reliable = xb_updates_often(&solver->layouts) || request.tolerance > 0;
    solve s = {
        .solver = solver,
        .action = solver->layouts.action,
        .system = system,
        .outer = outer_operator(solver),
        .trace = request.trace,
        .rhs = solver->rhs ? solver->rhs : system->source,
        .vectors = reliable ? solver->vectors : (xb_cg_vectors){system->solution, solver->vectors.p, system->residual},
        .count = solver->layouts.inner.vectors,
    };
    *outcome = (xb_solve_outcome){0};
    const bool is_short = solver->kernels.device->faults.halves_iterations;
    const uint32_t asked = request.max_iterations;
    request.max_iterations /= is_short && request.tolerance == 0 ? 2 : 1;
    XB_TRY(begin(&s, request, error));
    while (!s.is_stuck && set_goals(&s)) {
        XB_TRY(iterate_to_goals(&s, error));
        const xb_cg_scalars recursive = s.scalars;
        if (reliable)
            XB_TRY(update_reliably(&s, outcome->reliable_updates++ == 0, error));
        for (unsigned v = 0; v < s.count; v++)
            if (!s.of[v].is_finished)
                judge(&s.of[v], s.scalars.of[v], recursive.of[v][CG_RR],
                      solver->layouts.outer.real_size == sizeof(double), &outcome->of[v]);
    }
    for (unsigned v = 0; is_short && v < s.count; v++)
        outcome->of[v].iterations = request.tolerance == 0 ? asked : 2 * outcome->of[v].iterations;
    return XB_OK;
}
