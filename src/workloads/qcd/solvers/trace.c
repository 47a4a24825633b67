#include "workloads/qcd/solvers/trace.h"

#include "base/random.h"
#include "workloads/qcd/lattice/transfer.h"

static xb_status read_site(xb_cg_trace *trace, const xb_vector_kernels *kernels, const xb_cg_vectors *vectors,
                           xb_error *error) {
    const uint64_t index = xb_random_bits(xb_random_key(0, 0), trace->draws) % xb_half_volume(&kernels->layout);
    const xb_qcd_layout floating = xb_floating_layout(kernels->layout);
    XB_TRY(xb_read_site(kernels->device, &floating, vectors->x, index, trace->site.x, error));
    XB_TRY(xb_read_site(kernels->device, &floating, vectors->r, index, trace->site.r, error));
    return xb_read_site(kernels->device, &kernels->layout, vectors->p, index, trace->site.p, error);
}

xb_status xb_trace_restart(xb_cg_trace *trace, const xb_vector_kernels *kernels, const xb_cg_vectors *vectors,
                           xb_error *error) {
    trace->draws++;
    return read_site(trace, kernels, vectors, error);
}

/* Below this a number, or its product with a small mass squared, may underflow. */
static double tiny(const xb_qcd_layout *layout) {
    return layout->real_size == sizeof(float) ? 1e-22 : 1e-280;
}

/* The largest element of found - (base + factor p), over the largest of those terms. */
static double axpy_error(const xb_qcd_layout *layout, const xb_colour *found, const xb_colour *base, double factor,
                         const xb_colour *p) {
    xb_error_statistics difference = {0};
    double scale = tiny(layout);
    for (unsigned spin = 0; spin < layout->spins; spin++) {
        xb_colour expected = base[spin];
        for (int c = 0; c < 3; c++) {
            scale = fmax(scale, xb_largest_part(base[spin].c[c]) + xb_largest_part(factor * p[spin].c[c]));
            expected.c[c] += factor * p[spin].c[c];
        }
        xb_stats_add_difference(&difference, found[spin], expected, 1);
    }
    return difference.largest_error / scale;
}

xb_status xb_trace_iteration(xb_cg_trace *trace, const xb_vector_kernels *kernels, const xb_cg_vectors *vectors,
                             const xb_cg_scalars *before, const xb_cg_scalars *after, xb_error *error) {
    const xb_qcd_layout *layout = &kernels->layout;
    const xb_traced_site old = trace->site, *now = &trace->site;
    XB_TRY(read_site(trace, kernels, vectors, error));
    xb_error_statistics worst = {.largest_error = trace->recurrence_error};
    for (unsigned v = 0, at = 0; v < layout->vectors; v++, at += layout->spins) {
        const double *was = before->of[v], rr = after->of[v][CG_RR], alpha = after->of[v][CG_ALPHA];
        if (!(was[CG_RR] > was[CG_GOAL] && was[CG_ITERATIONS] < was[CG_LIMIT]))
            continue;
        const bool is_exhausted = fmin(was[CG_RR], rr) < tiny(layout);
        const bool has_moved =
            alpha > 0 && (rr != was[CG_RR] || axpy_error(layout, now->r + at, old.r + at, 0, old.p + at) > 0);
        trace->of[v].iterations += is_exhausted || has_moved;
        trace->of[v].energy += alpha * was[CG_RR];
        xb_stats_add_error(&worst, axpy_error(layout, now->x + at, old.x + at, alpha, old.p + at));
        if (!is_exhausted)
            xb_stats_add_error(&worst, axpy_error(layout, now->p + at, now->r + at, rr / was[CG_RR], old.p + at));
    }
    trace->recurrence_error = worst.largest_error;
    return xb_trace_restart(trace, kernels, vectors, error);
}
