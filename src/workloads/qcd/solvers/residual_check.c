#include "workloads/qcd/solvers/residual_check.h"

#include "base/interrupt.h"
#include "comm/ranks.h"
#include "harness/staging.h"
#include "workloads/qcd/lattice/transfer.h"

#include <stdlib.h>

/* All colour vectors on the sites of one parity, by slot / 2. */
typedef struct {
    const xb_subvolume *part;
    xb_colour *values;
    unsigned per_site, parity;
} host_field;

static xb_colour *values_at(const host_field *field, uint64_t site) {
    return field->values + xb_slot_of(field->part, site) / 2 * field->per_site;
}

static xb_colour stored_value(const xb_vector_field *view, uint64_t site, unsigned vector) {
    return values_at(view->context, site)[vector];
}

static xb_vector_field view_of(const host_field *field) {
    return (xb_vector_field){.value = stored_value, .context = field};
}

/* The host holds only a few of the vectors at a time. */
enum { HELD_COLOUR_VECTORS = 4 };

typedef struct {
    const xb_residual_check *check;
    unsigned first, vectors;
    host_field even, odd;
    double scales[HELD_COLOUR_VECTORS];
} workspace;

/* out = keep out + source b + hopping H in, or the same with H^+ */
typedef struct {
    double keep, source, hopping;
    bool is_dagger;
} combination;

static void combine_site(const workspace *w, const host_field *out, const host_field *in, combination c,
                         uint64_t site) {
    const xb_transformation *fields = w->check->fields;
    const unsigned spins = w->check->layout->spins;
    const xb_reference reference = {&fields->lattice, &fields->gauge, w->vectors, c.is_dagger};
    const xb_vector_field neighbours = view_of(in), *b = &fields->vectors;
    xb_colour hopped[XB_MAX_COLOUR_VECTORS], *values = values_at(out, site);
    if (c.hopping != 0)
        w->check->action->reference(&reference, &neighbours, site, hopped);
    for (unsigned v = 0; v < out->per_site; v++) {
        const xb_colour source = c.source != 0 ? b->value(b, site, w->first * spins + v) : (xb_colour){{0}};
        for (int i = 0; i < 3; i++)
            values[v].c[i] = (c.keep != 0 ? c.keep * values[v].c[i] : 0) + c.source * source.c[i] +
                             (c.hopping != 0 ? c.hopping * hopped[v].c[i] : 0);
    }
}

static xb_status combine(const workspace *w, const host_field *out, combination c, xb_error *error) {
    const xb_qcd_layout *layout = w->check->layout;
    const host_field *in = out == &w->even ? &w->odd : &w->even;
    const uint64_t count = xb_half_volume(layout), step = XB_MIB / out->per_site;
    if (c.hopping != 0)
        XB_TRY(xb_exchange_faces(in->part, in->parity, in->values, in->per_site * 6, error));
    for (uint64_t first = 0; first < count; first += step) {
        XB_TRY(xb_check_interrupt(error));
#pragma omp parallel for schedule(static)
        for (uint64_t index = first; index < xb_min(first + step, count); index++)
            combine_site(w, out, in, c,
                         xb_global_site(out->part, xb_site_of_parity(&layout->lattice, index, out->parity)));
    }
    return XB_OK;
}

typedef struct {
    const host_field *field;
    uint64_t first_index;
    unsigned first, count; /* of a site's colour vectors */
} field_part;

static void add_squares(const void *context, uint64_t item, xb_error_statistics *stats) {
    const field_part *part = context;
    const xb_colour *values = part->field->values + (part->first_index + item) * part->field->per_site + part->first;
    for (unsigned v = 0; v < part->count; v++) {
        stats->sums[0] += creal(xb_inner_product(values[v].c, values[v].c));
        xb_stats_add_difference(stats, values[v], (xb_colour){{0}}, 1);
    }
}

typedef struct {
    double square, largest;
} size;

static size size_of(field_part part, uint64_t sites) {
    xb_error_statistics stats = {0};
    xb_stats_over_items(sites, add_squares, &part, &stats);
    return (size){stats.sums[0], stats.largest_error};
}

/* The size of a vector of the even field, over all ranks. */
static size size_of_vector(const workspace *w, unsigned vector) {
    const xb_qcd_layout *layout = w->check->layout;
    const size own = size_of((field_part){&w->even, 0, vector * layout->spins, layout->spins}, xb_half_volume(layout));
    const double square = xb_sum_of_ranks(own.square);
    return (size){square, xb_largest_of_ranks(own.largest)};
}

/* The fields hold x and H_oe x. */
static void add_to_correlator(const workspace *w) {
    const xb_residual_check *check = w->check;
    const uint64_t slice = xb_half_slice(check->layout);
    for (uint64_t t = 0; t < check->layout->lattice.extent[XB_T]; t++) {
        const double even = size_of((field_part){&w->even, t * slice, 0, w->even.per_site}, slice).square;
        const double odd = size_of((field_part){&w->odd, t * slice, 0, w->odd.per_site}, slice).square;
        check->correlator[t + (uint64_t)check->layout->place.before[XB_T] * check->layout->lattice.extent[XB_T]] +=
            even * pow(check->couplings.even_propagator, 2) + odd * pow(check->couplings.odd_propagator, 2);
    }
}

/* Multiplies the even field by S^+, if the action uses the normal equations. */
static xb_status apply_dagger(const workspace *w, xb_error *error) {
    const xb_couplings *s = &w->check->couplings;
    if (!w->check->action->uses_normal_equations)
        return XB_OK;
    XB_TRY(combine(w, &w->odd, (combination){.hopping = 1, .is_dagger = true}, error));
    return combine(w, &w->even, (combination){s->diagonal, 0, s->hopping, true}, error);
}

/* Turns x, in the even field, into b - S x or S^+ (b - S x). */
static xb_status turn_into_residual(const workspace *w, xb_error *error) {
    const xb_couplings *s = &w->check->couplings;
    XB_TRY(combine(w, &w->odd, (combination){.hopping = 1}, error));
    if (w->check->correlator)
        add_to_correlator(w);
    XB_TRY(combine(w, &w->even, (combination){-s->diagonal, 1, -s->hopping, false}, error));
    return apply_dagger(w, error);
}

/* Sums, for each vector, its product with the host's even field. */
static void multiply_site(const void *context, uint64_t site, const xb_colour *found, xb_error_statistics *stats) {
    const workspace *w = context;
    const unsigned spins = w->check->layout->spins;
    for (unsigned v = 0; v < w->even.per_site; v++)
        stats->sums[v / spins] += creal(xb_inner_product(
            xb_transform_back(w->check->fields, site, found[w->first * spins + v]).c, values_at(&w->even, site)[v].c));
}

static void multiply_and_keep_site(const void *context, uint64_t site, const xb_colour *found,
                                   xb_error_statistics *stats) {
    const workspace *w = context;
    multiply_site(w, site, found, stats);
    for (unsigned v = 0; v < w->even.per_site; v++)
        values_at(&w->even, site)[v] =
            xb_transform_back(w->check->fields, site, found[w->first * w->check->layout->spins + v]);
}

static void compare_site(const void *context, uint64_t site, const xb_colour *found, xb_error_statistics *stats) {
    const workspace *w = context;
    for (unsigned v = 0; v < w->even.per_site; v++)
        xb_stats_add_difference(
            stats, xb_transform_back(w->check->fields, site, found[w->first * w->check->layout->spins + v]),
            values_at(&w->even, site)[v], w->scales[v / w->check->layout->spins]);
}

static xb_status check_held_vectors(workspace *w, const xb_linear_system *system, xb_true_residual *vectors,
                                    xb_error_statistics *stats, xb_error *error) {
    const xb_residual_check *check = w->check;
    const xb_qcd_layout *layout = check->layout;
    const double matrix_norm = check->couplings.norm;
    double rhs_norms[HELD_COLOUR_VECTORS] = {0};
    XB_TRY(combine(w, &w->even, (combination){.source = 1}, error));
    XB_TRY(apply_dagger(w, error));
    for (unsigned v = 0; v < w->vectors; v++)
        rhs_norms[v] = sqrt(size_of_vector(w, v).square);

    xb_error_statistics with_rhs = {0}, with_residual = {0};
    XB_TRY(xb_inspect_vectors(check->device, layout, XB_EVEN, system->solution, multiply_and_keep_site, w, &with_rhs,
                              error));
    xb_stats_merge(stats, &with_rhs);
    for (unsigned v = 0; v < w->vectors; v++) {
        const size x = size_of_vector(w, v);
        vectors[v].magnification = matrix_norm * sqrt(x.square) / rhs_norms[v];
        vectors[v].energy_scale = matrix_norm * x.square;
        w->scales[v] = x.largest > 0 ? matrix_norm * x.largest : 1;
    }
    XB_TRY(turn_into_residual(w, error));
    XB_TRY(
        xb_inspect_vectors(check->device, layout, XB_EVEN, system->solution, multiply_site, w, &with_residual, error));
    for (unsigned v = 0; v < w->vectors; v++) {
        vectors[v].true_residual = sqrt(size_of_vector(w, v).square) / rhs_norms[v];
        vectors[v].energy = xb_sum_of_ranks(with_rhs.sums[v] + with_residual.sums[v]);
    }
    return xb_inspect_vectors(check->device, layout, XB_EVEN, system->residual, compare_site, w, stats, error);
}

static unsigned held_vectors(const xb_qcd_layout *layout) {
    return (unsigned)xb_min(layout->vectors, HELD_COLOUR_VECTORS / layout->spins);
}

uint64_t xb_residual_check_bytes(const xb_qcd_layout *layout) {
    return 2 * (xb_half_volume(layout) + xb_ghost_sites(layout)) * held_vectors(layout) * layout->spins *
           sizeof(xb_colour);
}

xb_status xb_check_residual(const xb_residual_check *check, const xb_linear_system *system, xb_true_residual *vectors,
                            xb_error_statistics *stats, xb_error *error) {
    const xb_qcd_layout *layout = check->layout;
    const xb_subvolume part = xb_part_of(layout);
    xb_colour *values = malloc(xb_residual_check_bytes(layout));
    xb_status status = values ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (unsigned first = 0; first < layout->vectors && status == XB_OK; first += held_vectors(layout)) {
        const unsigned count = (unsigned)xb_min(held_vectors(layout), layout->vectors - first),
                       per_site = count * layout->spins;
        workspace w = {.check = check,
                       .first = first,
                       .vectors = count,
                       .even = {&part, values, per_site, XB_EVEN},
                       .odd = {&part, values + xb_first_slot(&part, XB_HOPS) / 2 * per_site, per_site, XB_ODD}};
        xb_error_statistics again = {0}; /* every pass sees the poison and NaN of all vectors */
        status = check_held_vectors(&w, system, vectors + first, first == 0 ? stats : &again, error);
        xb_stats_add_error(stats, again.largest_error);
    }
    free(values);
    return status;
}
