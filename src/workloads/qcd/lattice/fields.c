#include "workloads/qcd/lattice/fields.h"

#include "base/interrupt.h"
#include "base/random.h"
#include "comm/ranks.h"
#include "harness/staging.h"

enum { GAUGE_STREAM, VECTOR_STREAM };

/* One draw gives both parts, in [-1, 1). */
static double complex random_entry(uint64_t key, uint64_t index) {
    const uint64_t bits = xb_random_bits(key, index);
    return xb_complex((double)(uint32_t)bits * 0x1p-31 - 1, (double)(uint32_t)(bits >> 32) * 0x1p-31 - 1);
}

static xb_su3 random_link(const xb_gauge_field *field, uint64_t site, int mu) {
    xb_su3 u = {0};
#pragma GCC unroll 6
    for (unsigned i = 0; i < 6; i++)
        u.m[i / 3][i % 3] = random_entry(field->key, (4 * site + (unsigned)mu) * 6 + i);
    return xb_reunitarise(u);
}

static xb_su3 unit_link(const xb_gauge_field *field, uint64_t site, int mu) {
    (void)field, (void)site, (void)mu;
    return xb_su3_unit();
}

/* A vector does not depend on how many others there are. */
static xb_colour random_value(const xb_vector_field *field, uint64_t site, unsigned vector) {
    const uint64_t key = xb_random_bits(field->key, vector);
    xb_colour v;
#pragma GCC unroll 3
    for (uint64_t c = 0; c < 3; c++)
        v.c[c] = xb_complex(xb_random_signed(key, 6 * site + 2 * c), xb_random_signed(key, 6 * site + 2 * c + 1));
    return v;
}

static xb_colour formula_value(const xb_vector_field *field, uint64_t site, unsigned vector) {
    (void)field;
    const double n = (double)site;
    xb_colour v;
    for (int c = 0; c < 3; c++)
        v.c[c] = xb_complex(sin(0.37 * n + 0.11 * c + vector), cos(0.23 * n + 0.05 * c + vector));
    return v;
}

enum { SPIN_COUNTS = 8 };

static xb_colour point_value(const xb_vector_field *field, uint64_t site, unsigned vector) {
    const uint64_t spins = field->key % SPIN_COUNTS, column = field->key / SPIN_COUNTS + vector / spins;
    xb_colour v = {{0}};
    if (site == 0 && column / 3 == vector % spins)
        v.c[column % 3] = 1;
    return v;
}

static xb_colour swapped_value(const xb_vector_field *field, uint64_t site, unsigned vector) {
    const xb_vector_field *original = field->context;
    return original->value(original, site, vector ^ 2);
}

static xb_colour negated_swapped_value(const xb_vector_field *field, uint64_t site, unsigned vector) {
    const xb_colour v = swapped_value(field, site, vector);
    return (xb_colour){{-v.c[0], -v.c[1], -v.c[2]}};
}

xb_gauge_field xb_random_gauge(uint64_t seed) {
    return (xb_gauge_field){.link = random_link, .key = xb_random_key(seed, GAUGE_STREAM)};
}
xb_gauge_field xb_unit_gauge(void) {
    return (xb_gauge_field){.link = unit_link};
}
xb_vector_field xb_random_vectors(uint64_t seed) {
    return (xb_vector_field){.value = random_value, .key = xb_random_key(seed, VECTOR_STREAM)};
}
xb_vector_field xb_formula_vectors(void) {
    return (xb_vector_field){.value = formula_value};
}
xb_vector_field xb_point_vectors(unsigned spins, unsigned first_column) {
    return (xb_vector_field){.value = point_value, .key = first_column * SPIN_COUNTS + spins};
}
xb_vector_field xb_times_gamma5(const xb_vector_field *field) {
    return (xb_vector_field){.value = swapped_value, .context = field};
}
xb_vector_field xb_times_minus_gamma5(const xb_vector_field *field) {
    return (xb_vector_field){.value = negated_swapped_value, .context = field};
}

void xb_add_to_probe(double sums[XB_PROBE_SUMS], uint64_t site, unsigned a, xb_colour value) {
    const double n = (double)site;
    xb_colour chi;
    for (int c = 0; c < 3; c++)
        chi.c[c] = xb_complex(cos(0.13 * n + 0.7 * c + 2 * a), sin(0.29 * n + 0.3 * c + 2 * a));
    const double complex term = xb_inner_product(chi.c, value.c);
    sums[XB_PROBE_RE] += creal(term), sums[XB_PROBE_IM] += cimag(term);
    sums[XB_NORM2] += creal(xb_inner_product(value.c, value.c));
}

/* tr [U_mu(n) U_nu(n + mu)] [U_nu(n) U_mu(n + nu)]^+ */
double xb_plaquettes_at(const xb_lattice *lattice, const xb_gauge_field *gauge, uint64_t site) {
    double sum = 0;
    xb_su3 here[4];
    uint64_t next[4];
    for (int mu = 0; mu < 4; mu++) {
        here[mu] = gauge->link(gauge, site, mu);
        next[mu] = xb_forward(lattice, site, mu);
    }
    for (int mu = 0; mu < 4; mu++)
        for (int nu = mu + 1; nu < 4; nu++) {
            const xb_su3 one_way = xb_su3_product(here[mu], gauge->link(gauge, next[mu], nu));
            const xb_su3 other_way = xb_su3_product(here[nu], gauge->link(gauge, next[nu], mu));
            for (int i = 0; i < 3; i++)
                sum += creal(xb_inner_product(other_way.m[i], one_way.m[i]));
        }
    return sum;
}

typedef struct {
    const xb_lattice *lattice;
    const xb_gauge_field *gauge;
    uint64_t first_site;
} plaquette_sum;

static void add_plaquettes(const void *context, uint64_t item, xb_error_statistics *stats) {
    const plaquette_sum *sum = context;
    stats->sums[0] += xb_plaquettes_at(sum->lattice, sum->gauge, sum->first_site + item);
}

xb_status xb_plaquette(const xb_lattice *lattice, const xb_gauge_field *gauge, double *plaquette, xb_error *error) {
    enum { SITES_BETWEEN_INTERRUPTS = 1 << 19 };
    const uint64_t volume = xb_volume(lattice);
    const xb_share own = xb_own_share(volume);
    xb_error_statistics stats = {0};
    for (plaquette_sum sum = {lattice, gauge, own.first}; sum.first_site < own.end;
         sum.first_site += SITES_BETWEEN_INTERRUPTS) {
        XB_TRY(xb_check_interrupt(error));
        xb_stats_over_items(xb_min(SITES_BETWEEN_INTERRUPTS, own.end - sum.first_site), add_plaquettes, &sum, &stats);
    }
    *plaquette = xb_sum_of_ranks(stats.sums[0]) / (3.0 * 6.0 * (double)volume);
    return XB_OK;
}
