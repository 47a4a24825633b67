/* staggered.dslash: one application of D_eo, from the odd sites to the even ones. */
#include "qcd/reference.h"
#include "qcd/staggered.h"
#include "qcd/transformation.h"

#include <stdlib.h>

enum { KEY_LATTICE, KEY_PRECISION, KEY_LINKS, KEY_VECTORS, KEY_TEMPORAL_GAUGE, KEY_GAUGE, KEY_SOURCE };
enum { RANDOM, UNIT, FORMULA };
enum { FLOPS_PER_SITE = 570 };

static const xb_choice link_choices[] = {{"12", 12, NULL}, {"18", 18, NULL}, {0}};
static const xb_choice gauge_choices[] = {{"random", RANDOM, NULL}, {"unit", UNIT, NULL}, {0}};
static const xb_choice source_choices[] = {{"random", RANDOM, NULL}, {"formula", FORMULA, NULL}, {0}};

static const xb_key keys[] = {
    [KEY_LATTICE] = {"lattice", "32x32x32x32", "even extents in x, y, z and t, such as 32^4 or 48^3x96",
                     xb_parse_lattice, .least = 2, .most = 65536},
    [KEY_PRECISION] = {"precision", "fp64", "of the fields and the arithmetic", xb_parse_choice,
                       .choices = xb_precision_choices},
    [KEY_LINKS] = {"links", "12", "reals stored for a link; with 12 the third row is rebuilt", xb_parse_choice,
                   .choices = link_choices},
    [KEY_VECTORS] = {"vectors", "1", "right-hand sides that share each link", xb_parse_count, .least = 1,
                     .most = XB_MOST_VECTORS},
    [KEY_TEMPORAL_GAUGE] = {"temporal_gauge", "off",
                            "make the links along t 1, but for the last slice, and do not load them", xb_parse_choice,
                            .choices = xb_switch_choices},
    [KEY_GAUGE] = {"gauge", "random", "the gauge field", xb_parse_choice, .choices = gauge_choices},
    [KEY_SOURCE] = {"source", "random", "the input vectors; formula adds the observable `probe`", xb_parse_choice,
                    .choices = source_choices},
    {0},
};

typedef struct {
    xb_transformation fields; /* its g is NULL unless the device works in temporal gauge */
    bool has_probe;
    double plaquette;
} dslash_problem;

typedef struct {
    const dslash_problem *problem;
    xb_staggered dslash;
    const xb_buffer *in, *out;
} dslash_state;

static xb_qcd_layout layout_of(const xb_value *parameters, const xb_device_info *device) {
    xb_qcd_layout layout = {
        .lattice = xb_lattice_of(&parameters[KEY_LATTICE]),
        .real_size = parameters[KEY_PRECISION].number,
        .link_reals = (unsigned)parameters[KEY_LINKS].number,
        .vectors = (unsigned)parameters[KEY_VECTORS].number,
        .temporal_gauge = parameters[KEY_TEMPORAL_GAUGE].number != 0,
    };
    xb_fit_layout(&layout, device);
    return layout;
}

static xb_needs plan(xb_value *parameters, const xb_device_info *device) {
    const xb_qcd_layout layout = layout_of(parameters, device);
    const uint64_t sites = xb_half_volume(&layout), vectors = layout.vectors;
    const uint64_t bulk_link_reals = sites * xb_stored_hops(&layout) * layout.link_reals;
    const uint64_t boundary_link_reals = layout.temporal_gauge ? 2 * xb_half_slice(&layout) * layout.link_reals : 0;
    const uint64_t device_bytes = xb_link_bytes(&layout) + 2 * xb_vector_bytes(&layout);
    const bool too_many_sites = !xb_sites_can_be_numbered(&layout) && device_bytes <= device->memory_bytes;
    return (xb_needs){
        .flops = FLOPS_PER_SITE * sites * vectors,
        .bytes = (bulk_link_reals + boundary_link_reals + 12 * vectors * sites) * layout.real_size,
        .conventional_bytes = (bulk_link_reals + (XB_HOPS + 1) * vectors * sites * 6) * layout.real_size,
        .device_bytes = device_bytes,
        .largest_buffer_bytes = xb_max(xb_link_bytes(&layout), xb_vector_bytes(&layout)),
        .host_bytes = layout.temporal_gauge ? 2 * sites * sizeof(xb_su3) : 0,
        .host_core_seconds = (double)sites * (3.5e-6 + 0.5e-6 * (double)vectors),
        .uses_fp64 = layout.real_size == sizeof(double),
        .obstacle = too_many_sites ? "one device takes fewer than 2^32 sites" : NULL,
    };
}

static void free_problem(void *problem) {
    free(((dslash_problem *)problem)->fields.g);
    free(problem);
}

static xb_status create_problem(const xb_value *parameters, uint64_t seed, void **created, xb_error *error) {
    dslash_problem *problem = *created = calloc(1, sizeof *problem);
    if (!problem)
        return XB_OUT_OF_MEMORY(error);
    xb_transformation *fields = &problem->fields;
    problem->has_probe = parameters[KEY_SOURCE].number == FORMULA;
    fields->lattice = xb_lattice_of(&parameters[KEY_LATTICE]);
    fields->gauge = parameters[KEY_GAUGE].number == UNIT ? xb_unit_gauge() : xb_random_gauge(seed);
    fields->vectors = problem->has_probe ? xb_formula_vectors() : xb_random_vectors(seed);
    if (parameters[KEY_TEMPORAL_GAUGE].number)
        XB_TRY(xb_fix_temporal_gauge(fields, error));
    return xb_plaquette(&fields->lattice, &fields->gauge, &problem->plaquette, error);
}

static xb_status set_up(void *state, const xb_value *parameters, uint64_t seed, const void *problem, xb_device *device,
                        xb_output *output, xb_error *error) {
    (void)seed;
    dslash_state *s = state;
    s->problem = problem;
    const xb_transformation *fields = &s->problem->fields;
    const xb_qcd_layout layout = layout_of(parameters, &device->info);
    const xb_gauge_field gauge = fields->g ? xb_transformed_gauge(fields) : fields->gauge;
    const xb_vector_field source = fields->g ? xb_transformed_vectors(fields) : fields->vectors;
    XB_TRY(xb_allocate(device, xb_vector_bytes(&layout), &s->in, error));
    XB_TRY(xb_allocate(device, xb_vector_bytes(&layout), &s->out, error));
    XB_TRY(xb_staggered_create(&s->dslash, device, &layout, XB_EVEN, &gauge, error));
    const uint64_t last = xb_vector_offset(&layout, xb_half_volume(&layout) - 1, 6 * layout.vectors - 1);
    *output = (xb_output){.buffer = s->out, .real_size = layout.real_size, .element = last, .magnitude = 1};
    return xb_upload_vectors(device, &layout, XB_ODD, &source, s->in, error);
}

static xb_status use_shape(void *state, size_t shape, xb_shape_name *name, xb_error *error) {
    return xb_staggered_use_shape(&((dslash_state *)state)->dslash, shape, name, error);
}

static xb_status run(void *state, xb_error *error) {
    const dslash_state *s = state;
    return xb_staggered_apply(&s->dslash, s->out, s->in, error);
}

/* Compares in the original gauge, and sums the probe of the device's first vector. */
static void compare_site(const void *context, uint64_t site, const xb_colour *found, xb_tally *tally) {
    const dslash_state *s = context;
    const xb_transformation *fields = &s->problem->fields;
    xb_colour expected[XB_MOST_VECTORS];
    xb_staggered_reference(&fields->lattice, &fields->gauge, &fields->vectors, site, s->dslash.layout.vectors,
                           expected);
    for (unsigned v = 0; v < s->dslash.layout.vectors; v++) {
        const xb_colour value = fields->g ? xb_transform_back(fields, site, found[v]) : found[v];
        for (int c = 0; c < 3; c++) {
            xb_tally_error(tally, fabs(creal(value.c[c] - expected[v].c[c])));
            xb_tally_error(tally, fabs(cimag(value.c[c] - expected[v].c[c])));
        }
        if (v == 0 && s->problem->has_probe) {
            const xb_colour chi = xb_probe_vector(site);
            const double complex term = xb_inner_product(chi.c, value.c);
            tally->sums[0] += creal(term);
            tally->sums[1] += cimag(term);
        }
    }
}

static xb_status check(void *state, xb_findings *findings, xb_error *error) {
    const dslash_state *s = state;
    xb_tally tally = {0};
    XB_TRY(xb_inspect_vectors(s->dslash.device, &s->dslash.layout, XB_EVEN, s->out, compare_site, s, &tally, error));
    XB_TRY(xb_observe(findings, "plaquette", s->problem->plaquette, error));
    if (s->problem->has_probe)
        XB_TRY(xb_observe_list(findings, "probe", tally.sums, 2, error));
    return xb_add_tally(findings, &tally, xb_rounding_limit(s->dslash.layout.real_size), error);
}

const xb_benchmark xb_staggered_dslash = {
    .name = "staggered.dslash",
    .summary = "lattice QCD: one application of the even-odd staggered Dslash",
    .keys = keys,
    .plan = plan,
    .create_problem = create_problem,
    .free_problem = free_problem,
    .state_size = sizeof(dslash_state),
    .set_up = set_up,
    .use_shape = use_shape,
    .run = run,
    .check = check,
};
