/* staggered.cg and wilson.cg as a user runs them. */
#include "support/backends.h"
#include "support/program.h"

#include "base/text.h"

#include <limits.h>

static const cJSON *solve(const char *backend, int status, const char *format, ...) XB_PRINTF(3);
static const cJSON *solve(const char *backend, int status, const char *format, ...) {
    char deck[2 * PATH_MAX] = ONE_SAMPLE;
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(deck + strlen(deck), sizeof deck - strlen(deck), format, arguments);
    va_end(arguments);
    device_or_skip(backend);
    write_file("deck.ini", deck);
    expect_exit(status, XBENCH " deck.ini --backend %s --out r.json", backend);
    return take_result("r.json");
}

static const cJSON *observed(const cJSON *result, int index) {
    return xb_json_get(case_at(result, index), "observables");
}

/* Rounding delays CG on a lattice with so few distinct eigenvalues, so only fp64 takes the published iterations. */
static void assert_as_published(const cJSON *result, const cJSON *published) {
    const int slices = cJSON_GetArraySize(xb_json_get(published, "correlator"));
    const int columns = cJSON_GetArraySize(xb_json_get(published, "iterations_at_1e-10"));
    const bool is_free_field = strcmp(xb_json_text(published, "gauge"), "unit") == 0;
    for (int i = 0; i < case_count(result); i++) {
        const char *precision = parameter_of(case_at(result, i), "precision");
        const bool is_fp32 = strcmp(precision, "fp32") == 0, is_fp64 = strcmp(precision, "fp64") == 0;
        const cJSON *found = observed(result, i);
        assert_int_equal(cJSON_GetArraySize(xb_json_get(found, "correlator")), slices);
        assert_int_equal(cJSON_GetArraySize(xb_json_get(found, "iterations")), columns);
        for (int t = 0; t < slices; t++)
            assert_near(element_of(found, "correlator", t), element_of(published, "correlator", t),
                        (is_fp32 ? 1e-4 : 1e-8) * element_of(published, "correlator", 0));
        for (int c = 0; c < columns && !is_fp32; c++) {
            const double iterations = element_of(published, "iterations_at_1e-10", c);
            assert_true(element_of(found, "true_residual", c) < 1.001e-10);
            if (is_fp64 || !is_free_field)
                assert_near(element_of(found, "iterations", c), iterations, is_fp64 ? 2 : 2 + 0.1 * iterations);
        }
    }
}

static void solve_published(const char *backend, const cJSON *published, const char *keys) {
    const char *gauge = xb_json_text(published, "gauge"), *benchmark = xb_json_text(published, "benchmark");
    const char *coupling = benchmark[0] == 's' ? "mass" : "kappa";
    const bool is_unit = strcmp(gauge, "unit") == 0;
    assert_as_published(solve(backend, 0, "[%s]\ngauge = %s%s%s\nlattice = %s\n%s = %g\nsource = point\n%s", benchmark,
                              is_unit ? "" : data_or_skip("gauge"), is_unit ? "" : "/", gauge,
                              is_unit ? xb_json_text(published, "lattice") : "auto", coupling,
                              xb_json_number(published, coupling), keys),
                        published);
}

/* On cpu every entry, with the variants in turn. Elsewhere each variant costs many compilations, so two entries. */
static void correlators_and_iterations_are_the_published_ones(void **state) {
    static const char *const variants[] = {
        "precision = fp64, fp64+half\nlinks = 8\ntemporal_gauge = on\nvectors = 5",
        "precision = fp64, fp64+fp32\nlinks = 18\nvectors = 16",
        "precision = fp64, fp32, fp64+half",
        "precision = fp64, fp64+fp32\nlinks = 8\nvectors = 2",
        "precision = fp64+half\nlinks = 18\ntemporal_gauge = on",
    };
    const bool on_cpu = strcmp(*state, "cpu") == 0;
    size_t solved = 0;
    const cJSON *entries = parse_file(data_or_skip("gauge/reference.json")), *entry;
    cJSON_ArrayForEach (entry, entries) {
        if (xb_json_get(entry, "correlator") &&
            (on_cpu || strcmp(xb_json_text(entry, "gauge"), "lat.sample.l4448") == 0))
            solve_published(*state, entry, variants[solved++ % XB_COUNT(variants)]);
    }
    assert_int_equal(solved, on_cpu ? 9 : 2);
}

/* From an independent sparse-matrix program. */
TEST(free_correlators_need_no_data) {
    const cJSON *result = solve("cpu", 0,
                                "[staggered.cg]\nlattice = 4^3x8\ngauge = unit\nlinks = 8\nsource = point\nmass = 0.1\n"
                                "[wilson.cg]\nlattice = 4^3x8\ngauge = unit\nlinks = 8\nsource = point\n");
    assert_near(element_of(observed(result, 0), "correlator", 1), 0.4877324829231636, 1e-8);
    assert_near(element_of(observed(result, 0), "iterations", 2), 8, 0);
    assert_near(element_of(observed(result, 1), "correlator", 4), 0.41942421859299883, 1e-7);
    assert_near(element_of(observed(result, 1), "iterations", 11), 18, 0);
    assert_string_equal(parameter_of(case_at(result, 0), "tolerance"), "1e-10");
    assert_contains(out, "24 iterations of ");
}

TEST(a_solve_that_does_not_converge_fails_its_case) {
    static const char *const table[][2] = {
        {"[staggered.cg]\nmax_iterations = 20", "is 1, and the limit is 0: it needs more than `max_iterations`"},
        {"[wilson.cg]\nmax_iterations = 5\nprecision = fp64+half\nvectors = 3",
         "unconverged_columns_before_timing is 3,"},
        {"[staggered.cg]\nprecision = fp32\nmass = 0.2\ntolerance = 1e-10", "unconverged_columns"},
        {"[staggered.cg]\nmass = 0.01\ntolerance = 1e-15", "the residual stopped falling"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        const cJSON *entry = case_at(solve("cpu", 4, "%s\nlattice = 4^4", table[i][0]), 0);
        assert_contains(xb_json_text(entry, "reason"), table[i][1]);
        assert_no_rates(entry);
        assert_true(element_of(xb_json_get(entry, "observables"), "iterations", 0) < 5000);
    }
}

/* Here the recursive residual reaches the tolerance while the true one is several times as large. */
TEST(fp64_goes_on_until_the_true_residual_is_small) {
    const cJSON *found = observed(solve("cpu", 0, "[staggered.cg]\nlattice = 8^4\nmass = 0.01\ntolerance = 1e-12"), 0);
    assert_true(xb_json_number(found, "reliable_updates") > 1);
    assert_true(element_of(found, "true_residual", 0) < 1.1e-12);
}

TEST(a_fixed_count_is_kept_and_sets_the_work) {
    const cJSON *result =
        solve("cpu", 0,
              "[staggered.cg]\nlattice = 6x2x10x4\nprecision = fp64, fp32, fp64+half\nmass = 0.3\nvectors = "
              "3\niterations = 40\n"
              "[wilson.cg]\nlattice = 2^4\ngauge = unit\nprecision = fp64, fp32, fp64+half\niterations = 300\n");
    for (int i = 0; i < 6; i++) {
        const double count = i < 3 ? 40 : 300,
                     median = xb_json_number(xb_json_get(case_at(result, i), "seconds"), "median");
        assert_near(element_of(observed(result, i), "iterations", i < 3 ? 2 : 0), count, 0);
        assert_near(xb_json_number(observed(result, i), "seconds_per_iteration") * count / median, 1, 1e-12);
    }
    const double sites = 240, bytes[] = {8 * (192 + 3 * 66), 4 * (192 + 3 * 66), 2 * 192 + 3 * (6 * 16 + 5 * 24)};
    const double residual = element_of(observed(result, 0), "true_residual", 0);
    for (int i = 0; i < 3; i++) {
        assert_near(xb_json_number(xb_json_get(case_at(result, i), "work"), "bytes"), 40 * sites * bytes[i], 0);
        assert_near(element_of(observed(result, i), "true_residual", 0), residual, 0.1 * residual);
    }
}

TEST(a_residual_that_has_not_fallen_fails) {
    const cJSON *entry = case_at(solve("cpu", 4, "[staggered.cg]\nlattice = 4^4\nmass = 0.001\niterations = 100"), 0);
    assert_contains(xb_json_text(entry, "reason"), "true_residual_before_timing");
}

TEST(sixteen_bits_cost_few_iterations) {
    const cJSON *result =
        solve("cpu", 0, "[staggered.cg]\nlattice = 8^4\nprecision = fp64, fp64+half\nlinks = 8\nmass = 0.1");
    assert_near(element_of(observed(result, 1), "iterations", 0) / element_of(observed(result, 0), "iterations", 0), 1,
                0.03);
    assert_near(xb_json_number(observed(result, 1), "reliable_updates"), 10, 1);
    assert_true(element_of(observed(result, 1), "true_residual", 0) < 1.001e-10);
}

/* Each run of a case is also compared with the first, by the check `differing_solves`. */
TEST(answers_do_not_depend_on_threads_or_other_vectors) {
    static const char deck[] = "[staggered.cg]\nlattice = 10x6x8x10\nprecision = fp64+half\nmass = 0.5\nvectors = %d";
    const double alone = element_of(observed(solve("cpu", 0, deck, 1), 0), "true_residual", 0);
    assert_int_equal(setenv("OMP_NUM_THREADS", "3", 1), 0);
    const cJSON *result = solve("cpu", 0, deck, 1), *several = solve("cpu", 0, deck, 3);
    unsetenv("OMP_NUM_THREADS");
    assert_near(element_of(observed(result, 0), "true_residual", 0), alone, 0);
    assert_near(element_of(observed(several, 0), "true_residual", 0), alone, 0.01 * alone);
}

static void tuning_does_not_change_the_answer(void **state) {
    static const char deck[] = "[staggered.cg]\nlattice = 6x2x10x4\nsource = point\nmass = 0.5\n";
    const cJSON *plain = observed(solve(*state, 0, deck), 0);
    expect_exit(0, XBENCH " deck.ini --backend %s --set run.tuning=on --out r.json", (const char *)*state);
    const cJSON *tuned = observed(take_result("r.json"), 0);
    for (int t = 0; t < 4; t++)
        assert_near(element_of(tuned, "correlator", t), element_of(plain, "correlator", t), 1e-12);
    assert_near(element_of(tuned, "iterations", 0), element_of(plain, "iterations", 0), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_CPU_BACKEND(tuning_does_not_change_the_answer, enter_empty_folder, leave_folder),
        IN_FOLDER(free_correlators_need_no_data),
        IN_FOLDER(a_solve_that_does_not_converge_fails_its_case),
        IN_FOLDER(a_fixed_count_is_kept_and_sets_the_work),
        IN_FOLDER(a_residual_that_has_not_fallen_fails),
        IN_FOLDER(sixteen_bits_cost_few_iterations),
        IN_FOLDER(answers_do_not_depend_on_threads_or_other_vectors),
    };
    const struct CMUnitTest sweeps[] = {
        ON_EACH_BACKEND(correlators_and_iterations_are_the_published_ones, enter_empty_folder, leave_folder),
        ON_GPU_BACKENDS(tuning_does_not_change_the_answer, enter_empty_folder, leave_folder),
        IN_FOLDER(fp64_goes_on_until_the_true_residual_is_small),
    };
    return RUN_WITH_SWEEPS(tests, sweeps);
}
