#include "support/backends.h"
#include "support/forgery.h"
#include "support/ranks.h"

#include "base/text.h"
#include "workloads/particles/checks.h"

static const xb_particle_case small_case = {5000, 300, 0.3, IONISATION | EXCHANGE, .is_sorted = true};

/* With T = 1 and n = e, f_iz is 1; and |v - u| is 1 / 2, so f_cx is e / 2. */
TEST(the_reference_gives_what_the_formulas_do) {
    const xb_plasma plasma = {M_E, 1, {0.5, 0, 0}};
    const xb_particle particle = {2, {0.5, 0.3, -0.4}, 0}, drifting = {2, {0.5, 0, 0}, 0};
    xb_particle_case c = {.dt = 0.1, .reactions = IONISATION | EXCHANGE};
    xb_reaction r = xb_react(&c, &particle, &plasma);
    const double d_iz = 0.2, d_cx = 0.1 * M_E;
    const double sources[] = {d_iz, 0.1, 0.3 * (d_iz + d_cx), -0.4 * (d_iz + d_cx), d_iz / 4 + d_cx / 8, -d_iz};
    assert_near(r.parent_weight, 2 - d_iz - d_cx, 1e-15);
    assert_near(r.child_weight, d_cx, 1e-15);
    for (int k = 0; k < SOURCE_REALS; k++)
        assert_near(r.sources[k], sources[k], 1e-15);
    c.dt = 5;
    r = xb_react(&c, &particle, &plasma);
    assert_near(r.parent_weight, 0, 0);
    assert_near(r.sources[IONISED], 2 / (1 + M_E / 2), 1e-15);
    c.reactions = EXCHANGE;
    r = xb_react(&c, &drifting, &plasma);
    assert_true(r.parent_weight == 2 && r.child_weight == 0 && r.sources[ION_ENERGY] == 0);
}

TEST(populations_are_uneven_and_shuffling_keeps_the_particles) {
    xb_particle_problem sorted, shuffled;
    xb_particle_case c = small_case;
    assert_ok(xb_particle_problem_create(&sorted, c, 7, &last_error));
    c.is_sorted = false;
    assert_ok(xb_particle_problem_create(&shuffled, c, 7, &last_error));
    double weights[300] = {0};
    int counts[300] = {0}, empty = 0, fullest = 0, neighbours = 0;
    for (uint64_t i = 0; i < c.particles; i++) {
        const xb_particle a = xb_particle_at(&sorted, i), b = xb_particle_at(&shuffled, i);
        assert_true(a.weight >= 0.5 && a.weight < 1.5 && (i == 0 || xb_particle_at(&sorted, i - 1).cell <= a.cell));
        weights[a.cell] += a.weight, weights[b.cell] -= b.weight, counts[a.cell]++;
        neighbours += i > 0 && xb_particle_at(&shuffled, i - 1).cell == b.cell;
    }
    for (int cell = 0; cell < 300; cell++) {
        assert_near(weights[cell], 0, 1e-12);
        empty += counts[cell] == 0, fullest = counts[cell] > fullest ? counts[cell] : fullest;
    }
    assert_true(empty > 20 && empty < 70 && fullest > 30 && neighbours < 50);
    xb_particle_problem_free(&sorted);
    xb_particle_problem_free(&shuffled);
}

static void awkward_populations_are_valid(void **state) {
    device_or_skip(*state);
    write_file("deck.ini", ONE_SAMPLE
               "[particles.react]\nparticles = 1, 63, 1024, 20001\ncells = 1, 7, 129, 30000\norder = sorted, shuffled\n"
               "[particles.react crowd]\nparticles = 100003\ncells = 3, 200\npopulation = uneven, one-cell\norder = "
               "sorted, shuffled\n"
               "[particles.react kinds]\nparticles = 3001\ncells = 50\ndt = 1e-6, 0.3, 1000\nreactions = ionisation, "
               "exchange, both\n");
    expect_exit(0, XBENCH " deck.ini --backend %s --out r.json", (const char *)*state);
    assert_contains(out, "VALID: 49 of 49 ");
    const cJSON *result = take_result("r.json"), *last = case_at(result, 48);
    for (int i = 0; i < 32; i += 2)
        for (int k = 0; k < SOURCE_REALS; k++)
            assert_near(element_of(json_at(case_at(result, i), "observables"), "sources", k),
                        element_of(json_at(case_at(result, i + 1), "observables"), "sources", k), 1e-9);
    assert_near(number_at(last, "work/bytes"), 80 * 3001 + 88 * 50, 0);
    assert_near(number_at(last, "observables/used_up"), 3001, 0);
    assert_in_range(number_at(case_at(result, 45), "observables/used_up"), 1, 300);
    assert_near(number_at(case_at(result, 44), "observables/sources/0"), 0, 0);
}

/* The names of the checks that fail, after one real of a buffer has been raised. */
static void expect_failures(const xb_particle_step *step, const xb_particle_problem *problem, xb_particle_buffer buffer,
                            size_t index, double change, const char *expected) {
    assert_ok(xb_particle_step_run(step, &last_error));
    ((double *)step->buffers[buffer]->handle)[index] += change;
    xb_validation validation = {.stage = XB_AFTER_TIMING};
    xb_list_particle_checks(&validation.required);
    assert_ok(xb_check_particles(step, problem, &validation, &(double){0}, &last_error));
    char failures[256] = "";
    for (size_t i = 0; i < validation.check_count; i++)
        if (!validation.checks[i].passed) {
            strstr(validation.checks[i].name, "after_timing")[0] = '\0';
            xb_list_add(failures, sizeof failures, " ", validation.checks[i].name);
        }
    xb_validation_free(&validation);
    assert_string_equal(failures, expected);
}

TEST(each_check_can_fail) {
    xb_particle_problem problem;
    xb_particle_step step;
    xb_device device;
    assert_ok(xb_particle_problem_create(&problem, small_case, 1, &last_error));
    assert_ok(xb_device_open(&device, device_or_skip("cpu"), &last_error));
    assert_ok(xb_particle_step_create(&step, &problem, &device, &last_error));
    assert_ok(xb_particle_step_use_config(&step, 0, &(xb_config_name){0}, &last_error));
    expect_failures(&step, &problem, XB_SOURCES, 0, 0, "");
    expect_failures(&step, &problem, XB_SOURCES, IONISED, 1e-6, "source_error_ weight_imbalance_");
    expect_failures(&step, &problem, XB_SOURCES, MOMENTUM + 2, 1e-6, "source_error_ momentum_imbalance_");
    expect_failures(&step, &problem, XB_SOURCES, ION_ENERGY, 1e-6, "source_error_ energy_imbalance_");
    expect_failures(&step, &problem, XB_SOURCES, ELECTRON_ENERGY, 1e-6, "source_error_");
    expect_failures(&step, &problem, XB_PRODUCTS, PARENT_WEIGHT, -2,
                    "error_ negative_weights_ weight_imbalance_ momentum_imbalance_ energy_imbalance_");
    expect_failures(&step, &problem, XB_CHILD_CELLS, 0, 1, "error_");
    xb_device_close(&device);
    xb_particle_problem_free(&problem);
}

TEST(a_device_without_atomics_skips_shuffled) {
    write_file("deck.ini", ONE_SAMPLE "[particles.react]\nparticles = 99\ncells = 9\norder = sorted, shuffled\n");
    expect_exit(0, "MOCK_FAULT=no-atomics " MOCK_XBENCH " deck.ini --backend opencl");
    assert_contains(out, "skipped  shuffled particles need 64-bit atomics");
    assert_contains(out, "1 of 2 cases valid; 1 skipped");
}

TEST(ranks_have_their_own_cells_and_check_together) {
    write_file("deck.ini",
               ONE_SAMPLE "[particles.react]\nparticles = 2000\ncells = 30\ndt = 1000\norder = sorted, shuffled\n");
    expect_exit(0, XBENCH " deck.ini --backend cpu --out one.json");
    const cJSON *entry = case_at(run_on_ranks(0, 3, "--backend cpu"), 1), *alone = case_at(take_result("one.json"), 1);
    assert_near(number_at(entry, "work/bytes"), 3 * (80 * 2000 + 88 * 30), 0);
    assert_near(number_at(entry, "observables/used_up"), 6000, 0);
    assert_true(fabs(number_at(entry, "observables/sources/1") - 3 * number_at(alone, "observables/sources/1")) > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_gives_what_the_formulas_do),
        cmocka_unit_test(populations_are_uneven_and_shuffling_keeps_the_particles),
        ON_CPU_BACKEND(awkward_populations_are_valid, enter_empty_folder, leave_folder),
        cmocka_unit_test(each_check_can_fail),
        IN_FOLDER(a_device_without_atomics_skips_shuffled),
        IN_FOLDER(ranks_have_their_own_cells_and_check_together),
    };
    const struct CMUnitTest sweeps[] = {
        ON_GPU_BACKENDS(awkward_populations_are_valid, enter_empty_folder, leave_folder),
    };
    return RUN_WITH_SWEEPS(tests, sweeps);
}
