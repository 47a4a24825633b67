/* staggered.dslash and wilson.dslash: one application of D_eo or H_eo, from the odd sites to the even ones. */
#include "comm/ranks.h"
#include "workloads/qcd/actions/dslash.h"
#include "workloads/qcd/benchmarks/problem.h"
#include "workloads/qcd/lattice/transfer.h"

static const xb_choice staggered_sources[] = {
    {"random", XB_RANDOM_SOURCE, NULL}, {"formula", XB_FORMULA_SOURCE, NULL}, {0}};
static const xb_choice wilson_sources[] = {{"random", XB_RANDOM_SOURCE, NULL}, {0}};

#define DSLASH_KEYS                                                                                                    \
    XB_SHARED_QCD_KEYS, [XB_KEY_PRECISION] = {"precision", "fp64",                                                     \
                                              "of the fields; half is 16-bit fixed point, with fp32 arithmetic",       \
                                              xb_parse_choice, .choices = xb_field_precisions}

static const xb_key staggered_keys[XB_SHARED_KEYS + 1] = {
    DSLASH_KEYS,
    [XB_KEY_SOURCE] = {"source", "random", "the input vectors; formula adds the observable `probe`", xb_parse_choice,
                       .choices = staggered_sources},
};

static const xb_key wilson_keys[XB_SHARED_KEYS + 1] = {
    DSLASH_KEYS,
    [XB_KEY_SOURCE] = {"source", "random", "the input vectors", xb_parse_choice, .choices = wilson_sources},
};

typedef struct {
    const xb_qcd_problem *problem;
    bool has_probe;
    xb_dslash dslash;
    const xb_buffer *in, *out;
} dslash_state;

static xb_needs plan(xb_value *parameters, const xb_action *action, const xb_device_info *device) {
    const char *skip_reason = xb_settle_gauge(parameters);
    const xb_qcd_layout layout = xb_layout_of(parameters, action, device);
    const xb_qcd_layout whole = xb_whole_layout(layout);
    const uint64_t sites = xb_half_volume(&whole), vector_bytes = whole.vectors * xb_needed_vector_bytes(&whole);
    const uint64_t bulk_link_bytes = sites * xb_stored_hops(&whole) * xb_link_words(&whole) * whole.real_size;
    xb_needs needs = {
        .flops = action->work.dslash_flops * sites * whole.vectors,
        .bytes = xb_needed_link_bytes(&whole) + 2 * vector_bytes,
        .conventional_bytes = bulk_link_bytes + (XB_HOPS + 1) * vector_bytes,
        .halo_bytes = xb_sent_bytes(action, &layout),
        .device_bytes = xb_link_bytes(&layout) + 2 * xb_vector_bytes(&layout) + xb_face_bytes(action, &layout),
        .largest_buffer_bytes = xb_max(xb_link_bytes(&layout), xb_vector_bytes(&layout)),
        .host_core_seconds = (double)xb_half_volume(&layout) * (3.5e-6 + 0.5e-6 * layout.vectors * layout.spins),
        .uses_fp64 = layout.real_size == sizeof(double),
        .skip_reason = skip_reason,
    };
    xb_add_problem_needs(&needs, &layout, device);
    return needs;
}

static void list_checks(const xb_value *parameters, const xb_action *action, xb_check_list *list) {
    xb_require_error_checks(list, xb_storage_error(parameters[XB_KEY_PRECISION].number) * action->dslash_magnitude);
}

static xb_status set_up(dslash_state *s, const xb_value *parameters, const xb_action *action,
                        const xb_qcd_problem *problem, xb_device *device, xb_output *output, xb_error *error) {
    const xb_qcd_layout layout = xb_layout_of(parameters, action, &device->info);
    const xb_gauge_field gauge = xb_transformed_gauge(&problem->fields);
    const xb_vector_field source = xb_transformed_vectors(&problem->fields);
    s->problem = problem;
    s->has_probe = parameters[XB_KEY_SOURCE].number == XB_FORMULA_SOURCE;
    s->dslash = (xb_dslash){device, action, layout, EPILOGUE_STORE, .stream_out = true};
    XB_TRY(xb_allocate(device, xb_vector_bytes(&layout), &s->in, error));
    XB_TRY(xb_allocate(device, xb_vector_bytes(&layout), &s->out, error));
    XB_TRY(xb_dslash_create(&s->dslash, XB_EVEN, &gauge, error));
    *output = xb_vector_output(&layout, s->out, 1);
    return xb_upload_vectors(device, &layout, XB_ODD, &source, s->in, error);
}

static xb_status use_config(void *state, size_t config, xb_config_name *name, xb_error *error) {
    return xb_dslash_use_config(&((dslash_state *)state)->dslash, config, name, error);
}

static xb_status run(void *state, xb_error *error) {
    const dslash_state *s = state;
    return xb_dslash_apply(&s->dslash, s->out, s->in, NULL, error);
}

/* Compares in the original gauge, and sums the probe of the device's first vector. */
static void compare_site(const void *context, uint64_t site, const xb_colour *found, xb_error_statistics *stats) {
    const dslash_state *s = context;
    const xb_qcd_layout *layout = &s->dslash.layout;
    const xb_transformation *fields = &s->problem->fields;
    const xb_reference reference = {&fields->lattice, &fields->gauge, layout->vectors, false};
    xb_colour expected[XB_MAX_COLOUR_VECTORS];
    s->dslash.action->reference(&reference, &fields->vectors, site, expected);
    for (unsigned v = 0; v < layout->vectors * layout->spins; v++) {
        const xb_colour value = xb_transform_back(fields, site, found[v]);
        xb_stats_add_difference(stats, value, expected[v], 1);
        if (v == 0 && s->has_probe) {
            const xb_colour chi = xb_probe_vector(site);
            const double complex term = xb_inner_product(chi.c, value.c);
            stats->sums[0] += creal(term);
            stats->sums[1] += cimag(term);
        }
    }
}

static xb_status check(void *state, xb_validation *validation, xb_error *error) {
    const dslash_state *s = state;
    xb_error_statistics stats = {0};
    XB_TRY(xb_inspect_vectors(s->dslash.device, &s->dslash.layout, XB_EVEN, s->out, compare_site, s, &stats, error));
    XB_TRY(xb_observe_gauge(s->problem, validation, error));
    xb_sum_over_ranks(stats.sums, 2);
    if (s->has_probe)
        XB_TRY(xb_observe_list(validation, "probe", stats.sums, 2, error));
    return xb_add_error_checks(validation, &stats, error);
}

#define DSLASH_BENCHMARK(fermion, description)                                                                         \
    static xb_needs plan_##fermion(xb_value *parameters, const xb_device_info *device) {                               \
        return plan(parameters, &xb_##fermion##_action, device);                                                       \
    }                                                                                                                  \
    static void list_checks_##fermion(const xb_value *parameters, xb_check_list *list) {                               \
        list_checks(parameters, &xb_##fermion##_action, list);                                                         \
    }                                                                                                                  \
    static xb_status set_up_##fermion(void *state, const xb_value *parameters, uint64_t seed, const void *problem,     \
                                      xb_device *device, xb_output *output, xb_error *error) {                         \
        (void)seed;                                                                                                    \
        return set_up(state, parameters, &xb_##fermion##_action, problem, device, output, error);                      \
    }                                                                                                                  \
    const xb_benchmark xb_##fermion##_dslash = {                                                                       \
        .name = #fermion ".dslash",                                                                                    \
        .summary = (description),                                                                                      \
        .keys = fermion##_keys,                                                                                        \
        .plan = plan_##fermion,                                                                                        \
        .shape = xb_lattice_shape,                                                                                     \
        .list_checks = list_checks_##fermion,                                                                          \
        XB_QCD_PROBLEM_FUNCTIONS,                                                                                      \
        .state_size = sizeof(dslash_state),                                                                            \
        .set_up = set_up_##fermion,                                                                                    \
        .use_config = use_config,                                                                                      \
        .may_overlap = true,                                                                                           \
        .run = run,                                                                                                    \
        .check = check,                                                                                                \
    }

DSLASH_BENCHMARK(staggered, "lattice QCD: one application of the even-odd staggered Dslash");
DSLASH_BENCHMARK(wilson, "lattice QCD: one application of the even-odd Wilson Dslash");
