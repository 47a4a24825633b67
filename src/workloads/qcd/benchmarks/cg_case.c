#include "workloads/qcd/benchmarks/cg_case.h"

#include "workloads/qcd/benchmarks/problem.h"
#include "workloads/qcd/solvers/residual_check.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_ACTION = XB_SHARED_KEYS, KEY_TOLERANCE, KEY_MAX_ITERATIONS, KEY_ITERATIONS };

/* The device counts iterations in fp32. */
enum { MAX_ITERATIONS = 10000000 };

static const xb_choice precisions[] = {
    XB_FP64_CHOICE,
    XB_FP32_CHOICE,
    {"fp64+fp32", XB_MIXED + sizeof(float), "double+single double-single fp64-fp32"},
    {"fp64+half", XB_MIXED + XB_HALF, "double+half double-half fp64-half"},
    {0},
};
static const xb_choice sources[] = {{"random", XB_RANDOM_SOURCE, NULL}, {"point", XB_POINT_SOURCE, NULL}, {0}};

static bool iterations_override(const xb_value *values, size_t other) {
    return (other == KEY_TOLERANCE || other == KEY_MAX_ITERATIONS) && strcmp(values[KEY_ITERATIONS].text, "auto") != 0;
}

/* A point source has a column for each colour and spin, and no more are solved together. */
static bool lacks_columns(const xb_value *values, size_t other, unsigned long columns) {
    return other == XB_KEY_VECTORS && strcmp(values[XB_KEY_SOURCE].text, "point") == 0 &&
           strtoul(values[other].text, NULL, 10) > columns;
}

static bool staggered_source_overrides(const xb_value *values, size_t other) {
    return lacks_columns(values, other, 3UL * xb_staggered_action.spins);
}

static bool wilson_source_overrides(const xb_value *values, size_t other) {
    return lacks_columns(values, other, 3UL * xb_wilson_action.spins);
}

#define SOLVER_KEYS(source_overrides)                                                                                  \
    XB_SHARED_QCD_KEYS,                                                                                                \
        [XB_KEY_PRECISION] = {"precision", "fp64", "of the solution, and after a + that of the iterations",            \
                              xb_parse_choice, .choices = precisions},                                                 \
        [XB_KEY_SOURCE] = {"source",                                                                                   \
                           "random",                                                                                   \
                           "point solves for every colour and spin, and adds the observable `correlator`",             \
                           xb_parse_choice,                                                                            \
                           .choices = sources,                                                                         \
                           .overrides = (source_overrides)},                                                           \
        [KEY_TOLERANCE] = {"tolerance",                                                                                \
                           "auto",                                                                                     \
                           "stop at |r| <= this |rhs|; auto is 1e-10, or 1e-5 in fp32",                                \
                           xb_parse_real,                                                                              \
                           .min_real = 1e-15,                                                                          \
                           .max_real = 0.1},                                                                           \
        [KEY_MAX_ITERATIONS] = {"max_iterations", "10000",  "a solve that needs more fails",                           \
                                xb_parse_count,   .min = 1, .max = MAX_ITERATIONS},                                    \
        [KEY_ITERATIONS] = {"iterations",                                                                              \
                            "auto",                                                                                    \
                            "a fixed count, which overrides the two keys above; or auto",                              \
                            xb_parse_count,                                                                            \
                            .min = 1,                                                                                  \
                            .max = MAX_ITERATIONS,                                                                     \
                            .overrides = iterations_override}

const xb_key xb_staggered_cg_keys[KEY_ITERATIONS + 2] = {
    SOLVER_KEYS(staggered_source_overrides), [KEY_ACTION] = XB_STAGGERED_KEYS};
const xb_key xb_wilson_cg_keys[KEY_ITERATIONS + 2] = {SOLVER_KEYS(wilson_source_overrides), [KEY_ACTION] =
                                                                                                XB_WILSON_KEYS};

static xb_solver_layouts layouts_of(const xb_action *action, xb_qcd_layout inner, bool is_mixed,
                                    const xb_device_info *device) {
    inner.exceeds_cache = xb_operator_bytes(action, &inner) + 3 * xb_vector_bytes(&inner) > device->cache_bytes / 2;
    xb_solver_layouts layouts = {action, inner, inner};
    if (is_mixed) {
        xb_set_precision(&layouts.outer, sizeof(double));
        layouts.outer.link_reals = 12;
        xb_fit_layout(&layouts.outer, device);
    }
    return layouts;
}

xb_cg_case xb_cg_case_of(const xb_value *parameters, const xb_action *action, const xb_device_info *device) {
    xb_qcd_layout inner = xb_layout_of(parameters, action, device);
    const bool has_point_source = parameters[XB_KEY_SOURCE].number == XB_POINT_SOURCE;
    const unsigned columns = has_point_source ? 3 * action->spins : inner.vectors;
    const uint32_t fixed_count = (uint32_t)parameters[KEY_ITERATIONS].number;
    inner.vectors = (unsigned)xb_min(inner.vectors, columns);
    return (xb_cg_case){
        .layouts = layouts_of(action, inner, parameters[XB_KEY_PRECISION].number > XB_MIXED, device),
        .couplings = action->read_keys(&parameters[KEY_ACTION]),
        .request = {.tolerance = fixed_count ? 0 : parameters[KEY_TOLERANCE].real,
                    .max_iterations = fixed_count ? fixed_count : (uint32_t)parameters[KEY_MAX_ITERATIONS].number},
        .has_point_source = has_point_source,
        .columns = columns,
        .batches = (unsigned)xb_ceil_div(columns, inner.vectors),
    };
}

uint64_t xb_fixed_iterations(const xb_value *parameters) {
    return parameters[KEY_ITERATIONS].number;
}

double xb_asked_tolerance(const xb_value *parameters) {
    return parameters[KEY_TOLERANCE].real;
}

void xb_list_cg_checks(const xb_value *parameters, xb_check_list *list) {
    const uint64_t precision = parameters[XB_KEY_PRECISION].number;
    const bool is_fp32 = precision == sizeof(float);
    const double inner_error = xb_storage_error(precision % XB_MIXED);
    xb_require_error_checks(list, xb_rounding_limit(is_fp32 ? sizeof(float) : sizeof(double)));
    if (xb_fixed_iterations(parameters)) {
        xb_require(list, "residual_drift", 1, XB_BOTH_STAGES);
        xb_require(list, "true_residual", 0.999, XB_BOTH_STAGES);
    } else {
        xb_require(list, "unconverged_columns", 0, XB_BOTH_STAGES);
        xb_require(list, "true_residual", (is_fp32 ? 10 : 2) * parameters[KEY_TOLERANCE].real, XB_BOTH_STAGES);
    }
    xb_require(list, "miscounted_iterations", 0, XB_BEFORE_TIMING | XB_SINCE_FORMAT_2);
    xb_require(list, "recurrence_error", inner_error, XB_BEFORE_TIMING | XB_SINCE_FORMAT_2);
    xb_require(list, "energy_norm_error", fmin(10 * inner_error, 1e-3), XB_BEFORE_TIMING | XB_SINCE_FORMAT_2);
    xb_require(list, "differing_solves", 0, XB_AFTER_TIMING);
}

/* Each kernel moves what it needs once: the Dslash kernels their links, input and output, and p or M p on the diagonal;
   the last of them reads and writes r instead of an output; the update reads r, and reads and writes x and p. */
void xb_count_cg_work(const xb_cg_case *c, uint64_t batch_iterations, uint64_t column_iterations, xb_needs *needs) {
    const xb_qcd_layout whole = xb_whole_layout(c->layouts.inner), *layout = &whole,
                        floating = xb_floating_layout(whole);
    const xb_action *action = c->layouts.action;
    const uint64_t dslashes = action->work.dslashes, floating_passes = 5;
    needs->flops =
        column_iterations * xb_half_volume(layout) * (dslashes * action->work.dslash_flops + action->work.other_flops);
    needs->halo_bytes = batch_iterations * dslashes * xb_sent_bytes(action, &c->layouts.inner);
    needs->bytes = batch_iterations * dslashes * xb_needed_link_bytes(layout) +
                   column_iterations * (action->work.vector_passes * xb_needed_vector_bytes(layout) +
                                        floating_passes * xb_needed_vector_bytes(&floating));
}

/* CG's bound on the iterations, from a guess at the condition number. */
static uint64_t guess_iterations(const xb_cg_case *c) {
    if (c->request.tolerance == 0)
        return c->request.max_iterations;
    return xb_min((uint64_t)ceil(c->couplings.root_of_condition * log(2 / c->request.tolerance) / 2),
                  c->request.max_iterations);
}

xb_needs xb_plan_cg(xb_value *parameters, const xb_action *action, const xb_device_info *device) {
    const char *skip_reason = xb_settle_gauge(parameters);
    if (parameters[KEY_TOLERANCE].real == 0)
        xb_set_real(&parameters[KEY_TOLERANCE], parameters[XB_KEY_PRECISION].number == sizeof(float) ? 1e-5 : 1e-10);
    const xb_cg_case c = xb_cg_case_of(parameters, action, device);
    const xb_qcd_layout *inner = &c.layouts.inner, *outer = &c.layouts.outer;
    xb_set_count(&parameters[XB_KEY_VECTORS], inner->vectors); /* a point source may have fewer columns */
    const double sites = (double)xb_half_volume(outer), reference_dslashes = (double)action->work.host_dslashes;
    xb_needs needs = {
        .device_bytes = xb_solver_bytes(&c.layouts, device) + 3 * xb_vector_bytes(outer) * c.batches,
        .largest_buffer_bytes = xb_max(xb_max(xb_link_bytes(inner), xb_link_bytes(outer)), xb_vector_bytes(outer)),
        .host_bytes = xb_residual_check_bytes(outer),
        .host_core_seconds =
            sites * (4e-6 + c.batches * reference_dslashes * (0.4e-6 + 0.4e-6 * outer->vectors * outer->spins)),
        .observed_numbers = c.has_point_source ? xb_part_of(outer).whole.extent[XB_T] : 0,
        .uses_fp64 = outer->real_size == sizeof(double),
        .skip_reason = skip_reason,
    };
    xb_count_cg_work(&c, guess_iterations(&c) * c.batches, guess_iterations(&c) * c.columns, &needs);
    xb_add_problem_needs(&needs, outer, device);
    return needs;
}
