/* Properties of the staggered operator as each backend computes it, on seeded random shapes. */
#include "support/backends.h"
#include "support/checks.h"

#include "base/random.h"
#include "qcd/reference.h"
#include "qcd/staggered.h"
#include "qcd/tiling.h"
#include "qcd/transformation.h"

static xb_device device, cpu;

static int close_devices(void **state) {
    (void)state;
    xb_device_close(&device);
    xb_device_close(&cpu);
    return 0;
}

static void open_backend(xb_device *opened, const char *backend) {
    assert_ok(xb_device_open(opened, device_or_skip(backend), &last_error));
}

/* Extents from 2 to 10. The variants cycle with different periods, so that few trials meet many pairs. */
static xb_qcd_layout random_layout(uint64_t trial) {
    static const unsigned vectors[] = {1, 4, 16, 7, 2, 1, 9, 3, 13, 5, 1};
    xb_qcd_layout layout = {
        .real_size = trial % 2 ? sizeof(float) : sizeof(double),
        .link_reals = trial % 3 == 2 ? 18 : 12,
        .vectors = vectors[trial % XB_COUNT(vectors)],
        .temporal_gauge = trial % 5 % 2 == 1,
    };
    for (uint64_t mu = 0; mu < 4; mu++)
        layout.lattice.extent[mu] = 2 + 2 * (uint32_t)(xb_random_bits(trial, mu) % 5);
    return layout;
}

/* The vectors of all sites; only those of one parity are filled. */
typedef struct {
    xb_colour (*at)[XB_MOST_VECTORS];
} whole_field;

static whole_field new_field(const xb_lattice *lattice) {
    const whole_field field = {calloc(xb_volume(lattice), sizeof *field.at)};
    EXPECT(field.at, "out of memory");
    return field;
}

typedef struct {
    whole_field field;
    unsigned vectors;
} collector;

static void collect(const void *context, uint64_t site, const xb_colour *vectors, xb_tally *tally) {
    (void)tally;
    const collector *into = context;
    memcpy(into->field.at[site], vectors, into->vectors * sizeof *vectors);
}

/* D f at the sites of `parity`. The shape counts modulo the number that the device has. */
static whole_field apply(xb_device *on, xb_qcd_layout layout, size_t shape, unsigned parity, xb_gauge_field gauge,
                         xb_vector_field f) {
    xb_fit_layout(&layout, &on->info);
    layout.exceeds_cache = shape % 2 == 0; /* small lattices would never take the streaming loads and stores */
    xb_staggered dslash;
    const xb_buffer *in, *out;
    assert_ok(xb_allocate(on, xb_vector_bytes(&layout), &in, &last_error));
    assert_ok(xb_allocate(on, xb_vector_bytes(&layout), &out, &last_error));
    assert_ok(xb_staggered_create(&dslash, on, &layout, parity, &gauge, &last_error));
    assert_ok(xb_upload_vectors(on, &layout, 1 - parity, &f, in, &last_error));
    assert_ok(xb_fill(on, out, XB_POISON, &last_error));
    size_t shapes = 1;
    while (!on->info.driver->runs_host_kernels && xb_candidate_tiling(&layout, shapes, &(xb_tiling){0}))
        shapes++;
    assert_ok(xb_staggered_use_shape(&dslash, shape % shapes, &(xb_shape_name){0}, &last_error));
    assert_ok(xb_staggered_apply(&dslash, out, in, &last_error));
    const collector result = {new_field(&layout.lattice), layout.vectors};
    xb_tally tally = {0};
    assert_ok(xb_inspect_vectors(on, &layout, parity, out, collect, &result, &tally, &last_error));
    assert_int_equal(tally.unwritten + tally.not_finite, 0);
    xb_device_clear(on);
    return result.field;
}

static void assert_same_colour(xb_colour a, xb_colour b, const xb_qcd_layout *layout) {
    for (int c = 0; c < 3; c++)
        assert_near(cabs(a.c[c] - b.c[c]), 0, xb_rounding_limit(layout->real_size));
}

static void agrees_with_the_reference_and_cpu(void **state) {
    open_backend(&device, *state);
    open_backend(&cpu, "cpu");
    for (uint64_t trial = 0; trial < (device.info.driver->runs_host_kernels ? 110 : 22); trial++) {
        const xb_qcd_layout layout = random_layout(trial);
        const unsigned parity = trial / 2 % 2;
        xb_transformation t = {layout.lattice, NULL, xb_random_gauge(trial), xb_random_vectors(trial)};
        assert_ok(xb_fix_temporal_gauge(&t, &last_error));
        const xb_gauge_field gauge = layout.temporal_gauge ? xb_transformed_gauge(&t) : t.gauge;
        const whole_field found = apply(&device, layout, trial / 3, parity, gauge, t.vectors);
        const whole_field on_cpu = apply(&cpu, layout, 1, parity, gauge, t.vectors);
        for (uint64_t i = 0; i < xb_half_volume(&layout); i++) {
            const uint64_t site = xb_site_of_parity(&layout.lattice, i, parity);
            xb_colour expected[XB_MOST_VECTORS];
            xb_staggered_reference(&layout.lattice, &gauge, &t.vectors, site, layout.vectors, expected);
            for (unsigned v = 0; v < layout.vectors; v++) {
                assert_same_colour(found.at[site][v], expected[v], &layout);
                assert_same_colour(found.at[site][v], on_cpu.at[site][v], &layout);
            }
        }
        free(found.at), free(on_cpu.at), free(t.g);
    }
}

static double complex dot_over_sites(const xb_lattice *lattice, xb_vector_field f, whole_field g, unsigned v) {
    double complex sum = 0;
    for (uint64_t site = 0; site < xb_volume(lattice); site++)
        sum += xb_inner_product(f.value(&f, site, v).c, g.at[site][v].c);
    return sum;
}

/* <a, D_eo b> = -conj <b, D_oe a> */
static void is_anti_hermitian(void **state) {
    open_backend(&device, *state);
    for (uint64_t trial = 200; trial < 203; trial++) {
        xb_qcd_layout layout = random_layout(trial);
        layout.temporal_gauge = false;
        const xb_vector_field a = xb_random_vectors(trial), b = xb_random_vectors(trial + 1000);
        const whole_field d_b = apply(&device, layout, trial, XB_EVEN, xb_random_gauge(trial), b);
        const whole_field d_a = apply(&device, layout, trial, XB_ODD, xb_random_gauge(trial), a);
        for (unsigned v = 0; v < layout.vectors; v++) {
            const double complex left = dot_over_sites(&layout.lattice, a, d_b, v),
                                 right = dot_over_sites(&layout.lattice, b, d_a, v);
            assert_true(cabs(left) > 0.1);
            assert_near(cabs(left + conj(right)), 0,
                        xb_rounding_limit(layout.real_size) * sqrt((double)xb_volume(&layout.lattice)));
        }
        free(d_a.at), free(d_b.at);
    }
}

/* D[g U g^+] g f = g D[U] f, for a random g */
static void is_gauge_covariant(void **state) {
    open_backend(&device, *state);
    for (uint64_t trial = 300; trial < 303; trial++) {
        xb_qcd_layout layout = random_layout(trial);
        layout.temporal_gauge = false;
        const uint64_t volume = xb_volume(&layout.lattice);
        const xb_transformation t = {layout.lattice, calloc(volume, sizeof *t.g), xb_random_gauge(trial),
                                     xb_random_vectors(trial)};
        const xb_gauge_field rotations = xb_random_gauge(trial + 1000);
        EXPECT(t.g, "out of memory");
        for (uint64_t site = 0; site < volume; site++)
            t.g[site] = rotations.link(&rotations, site, 0);
        const whole_field plain = apply(&device, layout, trial, XB_EVEN, t.gauge, t.vectors);
        const whole_field rotated =
            apply(&device, layout, trial, XB_EVEN, xb_transformed_gauge(&t), xb_transformed_vectors(&t));
        for (uint64_t site = 0; site < volume; site++)
            for (unsigned v = 0; v < layout.vectors; v++)
                assert_same_colour(rotated.at[site][v], xb_su3_apply(t.g[site], plain.at[site][v]), &layout);
        free(plain.at), free(rotated.at), free(t.g);
    }
}

static void assert_unit(xb_su3 u) {
    for (int i = 0; i < 9; i++)
        assert_near(cabs(u.m[i / 3][i % 3] - (i / 3 == i % 3)), 0, 1e-13);
}

TEST(random_links_are_in_su3_and_disordered) {
    const xb_gauge_field gauge = xb_random_gauge(1), unit = xb_unit_gauge();
    for (uint64_t site = 0; site < 1000; site++) {
        const xb_su3 u = gauge.link(&gauge, site << 30, (int)(site % 4));
        assert_unit(xb_su3_product(u, xb_su3_dagger(u)));
        double complex determinant = 0;
        for (int j = 0; j < 3; j++)
            determinant +=
                u.m[0][j] * (u.m[1][(j + 1) % 3] * u.m[2][(j + 2) % 3] - u.m[1][(j + 2) % 3] * u.m[2][(j + 1) % 3]);
        assert_near(cabs(determinant - 1), 0, 1e-13);
    }
    double plaquette;
    assert_ok(xb_plaquette(&(xb_lattice){{8, 6, 4, 10}}, &gauge, &plaquette, &last_error));
    assert_near(plaquette, 0, 0.01);
    assert_ok(xb_plaquette(&(xb_lattice){{8, 6, 4, 10}}, &unit, &plaquette, &last_error));
    assert_near(plaquette, 1, 1e-15);
}

TEST(temporal_gauge_has_unit_links_and_the_same_plaquette) {
    xb_transformation t = {.lattice = {{4, 2, 6, 8}}, .gauge = xb_random_gauge(5)};
    assert_ok(xb_fix_temporal_gauge(&t, &last_error));
    const xb_gauge_field fixed = xb_transformed_gauge(&t);
    for (uint64_t site = 0; xb_coordinate(&t.lattice, site, XB_T) < 7; site++)
        assert_unit(fixed.link(&fixed, site, XB_T));
    double before, after;
    assert_ok(xb_plaquette(&t.lattice, &t.gauge, &before, &last_error));
    assert_ok(xb_plaquette(&t.lattice, &fixed, &after, &last_error));
    assert_near(after, before, 1e-14);
    free(t.g);
}

static xb_colour site_number(const xb_vector_field *field, uint64_t site, unsigned vector) {
    (void)field, (void)vector;
    return (xb_colour){{(double)site, 0, 0}};
}

TEST(indices_hold_beyond_32_bits) {
    const uint64_t last = (UINT64_C(1) << 36) - 1;
    const xb_lattice huge = {{512, 512, 512, 512}};
    const xb_gauge_field unit = xb_unit_gauge();
    xb_colour result;
    xb_staggered_reference(&huge, &unit, &(xb_vector_field){.value = site_number}, last, 1, &result);
    /* At the far corner eta is +, -, +, -, and the hop forward in t crosses the boundary. */
    const double slice = 0x1p27, spatial = -510.0 * (1 - 512 + 512 * 512);
    assert_near(creal(result.c[0]), spatial + 2 * (double)last - 512 * slice, 0);
    assert_int_equal(xb_forward(&huge, last, XB_T), (UINT64_C(1) << 27) - 1);
    assert_int_equal(xb_site_of_parity(&huge, last / 2, XB_EVEN), last);

    xb_qcd_layout layout = {.lattice = {{128, 128, 128, 128}}, .real_size = 8, .link_reals = 12, .vectors = 16};
    xb_fit_layout(&layout, &(xb_device_info){.driver = &(xb_driver){0}});
    assert_int_equal(xb_vector_bytes(&layout), UINT64_C(768) << 27);
    assert_int_equal(xb_vector_offset(&layout, xb_half_volume(&layout) - 1, 95), (UINT64_C(96) << 27) - 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_links_are_in_su3_and_disordered),
        cmocka_unit_test(temporal_gauge_has_unit_links_and_the_same_plaquette),
        cmocka_unit_test(indices_hold_beyond_32_bits),
        ON_EACH_BACKEND(agrees_with_the_reference_and_cpu, NULL, close_devices),
        ON_EACH_BACKEND(is_anti_hermitian, NULL, close_devices),
        ON_EACH_BACKEND(is_gauge_covariant, NULL, close_devices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
