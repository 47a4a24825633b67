/* Every benchmark, end to end, on each backend that has a device. */
#include "support/backends.h"
#include "support/decks.h"
#include "support/program.h"

#include "harness/benchmark.h"

static const cJSON *run_deck(const char *backend, const char *deck, const char *options, int status) {
    device_or_skip(backend);
    write_file("deck.ini", deck);
    expect_exit(status, XBENCH " run deck.ini --backend %s --out r.json %s", backend, options);
    return take_result("r.json");
}

static void streams_are_valid_at_ragged_sizes(void **state) {
    const cJSON *result =
        run_deck(*state,
                 BRIEF_RUN_ALONE "[stream.copy]\nsize = 8, 100008\n[stream.triad]\nsize = 8, 100008\nprecision = "
                                 "fp32\n[stream.dot]\nsize = 8, 1000008\nprecision = fp32, fp64\n[stream.launch]",
                 "", 0);
    assert_contains(out, "VALID: 9 of 9");
    assert_near(xb_json_number(xb_json_get(case_at(result, 1), "work"), "bytes"), 2 * 100008, 0);
    assert_near(xb_json_number(xb_json_get(case_at(result, 3), "work"), "bytes"), 3 * 100008, 0);
    assert_near(xb_json_number(xb_json_get(case_at(result, 7), "work"), "flops"), 2 * 125001, 0);
    for (int i = 0; i < case_count(result); i++)
        assert_string_equal(xb_json_text(case_at(result, i), "backend"), *state);
}

/* From an independent sparse-matrix program. */
static void unit_field_probes_match_the_published_values(void **state) {
    static const double probes[2][2] = {{-3.176405873722874, 38.1989212869593}, {87.9874884886371, -660.4724942975555}};
    const cJSON *result =
        run_deck(*state,
                 BRIEF_RUN_ALONE "[staggered.dslash]\nlattice = 4x4x4x8, 8x6x4x10\ngauge = unit\nsource = formula\n"
                                 "[staggered.dslash other]\nlattice = 4x4x4x8, 8x6x4x10\ngauge = unit\nsource = "
                                 "formula\nlinks = 18\nvectors = 2\ntemporal_gauge = on",
                 "", 0);
    for (int i = 0; i < 4; i++) {
        const cJSON *observables = xb_json_get(case_at(result, i), "observables");
        assert_near(element_of(observables, "probe", 0), probes[i % 2][0], 1e-10);
        assert_near(element_of(observables, "probe", 1), probes[i % 2][1], 1e-10);
        assert_near(xb_json_number(observables, "plaquette"), 1, 1e-14);
    }
}

static void the_probe_is_the_same_with_tuning_and_in_temporal_gauge(void **state) {
    static const char deck[] =
        BRIEF_RUN_ALONE "[staggered.dslash]\nlattice = 6x2x10x4\nsource = formula\nvectors = 2\n";
    const cJSON *plain = case_at(run_deck(*state, deck, "", 0), 0);
    const cJSON *others[] = {
        case_at(run_deck(*state, deck, "--set run.tuning=on", 0), 0),
        case_at(run_deck(*state, deck, "--set staggered.dslash.temporal_gauge=on", 0), 0),
        case_at(run_deck("cpu", deck, "", 0), 0),
    };
    for (size_t i = 0; i < XB_COUNT(others); i++)
        for (int part = 0; part < 2; part++)
            assert_near(element_of(xb_json_get(others[i], "observables"), "probe", part),
                        element_of(xb_json_get(plain, "observables"), "probe", part), 1e-11);
    assert_int_equal(length_of(xb_json_get(plain, "launch"), "tried"), 0);

    const cJSON *launch = xb_json_get(others[0], "launch"), *tried, *fastest = NULL;
    cJSON_ArrayForEach (tried, xb_json_get(launch, "tried")) {
        fastest =
            !fastest || 1.005 * xb_json_number(tried, "seconds") < xb_json_number(fastest, "seconds") ? tried : fastest;
    }
    if (strcmp(*state, "cpu") != 0) {
        assert_true(length_of(launch, "tried") > 1);
        assert_string_equal(xb_json_text(launch, "shape"), xb_json_text(fastest, "shape"));
    }
}

static void every_injection_fails_every_benchmark(void **state) {
    static const char *const kinds[][2] = {{"--inject wrong", "error_before_timing"},
                                           {"--inject nan", "not_finite_before_timing is 1,"},
                                           {"--inject unwritten", "unwritten_before_timing is 1,"},
                                           {"--inject idle", "unwritten_after_timing"}};
    for (size_t kind = 0; kind < XB_COUNT(kinds); kind++) {
        const cJSON *result = run_deck(*state, BRIEF_RUN_ALONE EVERY_BENCHMARK, kinds[kind][0], 4);
        assert_contains(out, "INVALID: 0 of");
        assert_int_equal(length_of(result, "ratings"), 0);
        for (int i = 0; xb_benchmarks[i]; i++) {
            assert_string_equal(xb_json_text(case_at(result, i), "benchmark"), xb_benchmarks[i]->name);
            assert_string_equal(xb_json_text(case_at(result, i), "status"), "invalid");
            assert_contains(xb_json_text(case_at(result, i), "reason"), kinds[kind][1]);
            assert_no_rates(case_at(result, i));
        }
    }
}

static void a_short_solve_fails_every_solver(void **state) {
    const cJSON *result = run_deck(*state,
                                   BRIEF_RUN_ALONE OTHER_QCD PRODUCTION_QCD
                                   "[staggered.cg long]\nlattice = 4^4\nmass = 0.5\nprecision = "
                                   "fp32\niterations = 1, 300\n[hpcg.cg]\nsize = 8^3\ntime = 0\n",
                                   "--inject short", 4);
    assert_int_equal(case_count(result), 16);
    for (int i = 0; i < case_count(result); i++) {
        const char *name = xb_json_text(case_at(result, i), "benchmark");
        const bool is_solver = strstr(name, ".cg") || strstr(name, ".bicgstab") || strstr(name, ".multishift");
        assert_string_equal(xb_json_text(case_at(result, i), "status"), is_solver ? "invalid" : "valid");
    }
}

static void a_later_case_finds_its_kernels_compiled(void **state) {
    const cJSON *result =
        run_deck(*state, ONE_SAMPLE "[stream.copy]\nsize = 8, 100008\n[stream.copy again]\nsize = 8\n", "", 0);
    assert_contains(out, "VALID: 3 of 3");
    for (int i = 0; i < 3; i++)
        assert_int_equal(xb_json_number(xb_json_get(case_at(result, i), "untimed_seconds"), "compile") > 0, i < 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_EACH_BACKEND(streams_are_valid_at_ragged_sizes, enter_empty_folder, leave_folder),
        ON_EACH_BACKEND(unit_field_probes_match_the_published_values, enter_empty_folder, leave_folder),
        ON_CPU_BACKEND(the_probe_is_the_same_with_tuning_and_in_temporal_gauge, enter_empty_folder, leave_folder),
        ON_CPU_BACKEND(every_injection_fails_every_benchmark, enter_empty_folder, leave_folder),
        ON_CPU_BACKEND(a_short_solve_fails_every_solver, enter_empty_folder, leave_folder),
    };
    const struct CMUnitTest sweeps[] = {
        ON_GPU_BACKENDS(a_later_case_finds_its_kernels_compiled, enter_empty_folder, leave_folder),
        ON_GPU_BACKENDS(the_probe_is_the_same_with_tuning_and_in_temporal_gauge, enter_empty_folder, leave_folder),
        ON_GPU_BACKENDS(every_injection_fails_every_benchmark, enter_empty_folder, leave_folder),
        ON_GPU_BACKENDS(a_short_solve_fails_every_solver, enter_empty_folder, leave_folder),
    };
    return RUN_WITH_SWEEPS(tests, sweeps);
}
