/* What tuning does about spills and code options, and the deck that checks every launch configuration. */
#include "support/forgery.h"

#include "harness/benchmark.h"

#define RUN_MOCK MOCK_XBENCH " deck.ini --out r.json"
#define THREE_CONFIGS "[icon.nabla4]\ngrid = torus:64x8\naddressing = structured\nlayout = vertical\nlevels = 4\n"
#define COPY "[stream.copy]\nsize = 80kB\n"

/* The names of the configurations that were timed, or else that of the only one. */
static xb_error tried_with(const char *environment, const char *options) {
    expect_exit(0, "%s " RUN_MOCK " %s", environment, options);
    const cJSON *launch = json_at(take_result("r.json"), "cases/0/launch"), *config;
    xb_error names = {""};
    cJSON_ArrayForEach (config, json_at(launch, "tried"))
        xb_list_add(names.message, sizeof names.message, " | ", text_at(config, "shape"));
    if (!names.message[0])
        xb_error_set(&names, "%s", text_at(launch, "shape"));
    return names;
}

#define assert_tried(environment, options, names)                                                                      \
    do {                                                                                                               \
        const xb_error tried = tried_with(environment, options);                                                       \
        assert_string_equal(tried.message, names);                                                                     \
    } while (0)

TEST(a_configuration_that_spills_is_passed_over_unless_all_do) {
    write_file("deck.ini", ONE_SAMPLE THREE_CONFIGS);
    assert_tried("", "--set run.tuning=on", "tile=32x32 | tile=256x1 | tile=64x16");
    assert_tried("MOCK_FAULT=narrow-tiles-spill", "--set run.tuning=on", "tile=256x1 | tile=64x16");
    assert_tried("MOCK_FAULT=narrow-tiles-spill", "", "tile=256x1");
    assert_tried("MOCK_FAULT=all-spill", "--set run.tuning=on", "tile=32x32 | tile=256x1 | tile=64x16");
    assert_tried("MOCK_FAULT=narrow-tiles-spill MOCK_ARCHITECTURE=xe-12.60.7", "",
                 "tile=32x32"); /* with more registers */
}

TEST(configurations_compile_together_and_one_that_fails_is_left_out) {
    write_file("deck.ini", ONE_SAMPLE THREE_CONFIGS);
    assert_tried("OMP_NUM_THREADS=3 MOCK_FAULT=parallel-builds", "--set run.tuning=on", "tile=32x32 | tile=64x16");
}

TEST(each_architecture_has_its_own_code_options) {
    write_file("deck.ini", ONE_SAMPLE COPY);
    assert_tried("MOCK_ARCHITECTURE=sm_90", "--set run.tuning=on", "static schedule");
    assert_tried("MOCK_ARCHITECTURE=gfx942", "", "static schedule");
    assert_tried("MOCK_ARCHITECTURE=gfx942", "--set run.tuning=on", "static schedule | static schedule; non-temporal");
    assert_tried(
        "MOCK_ARCHITECTURE=xe-12.60.7 MOCK_FAULT=all-spill", "--set run.tuning=on",
        "static schedule | static schedule; sub-group=16 registers=256 | static schedule; sub-group=32 registers=256");
    expect_exit(0, "MOCK_DELAY=1000 MOCK_ARCHITECTURE=gfx942 MOCK_FAULT=slow-without-hints " RUN_MOCK
                   " --set run.tuning=on");
    assert_string_equal(text_at(take_result("r.json"), "cases/0/launch/shape"), "static schedule; non-temporal");
}

TEST(only_amds_gpus_time_unrolled_hops) {
    write_file("deck.ini",
               ONE_SAMPLE "[staggered.dslash]\nlattice = 2^4\n[wilson.cg]\nlattice = 2^4\nkappa = 0.05\nvectors = 2\n");
    for (int is_solver = 0; is_solver < 2; is_solver++) {
        const char *options = is_solver ? "--set run.tuning=on --only wilson" : "--set run.tuning=on --only staggered";
        const xb_error amd = tried_with("MOCK_ARCHITECTURE=gfx90a", options);
        const xb_error nvidia = tried_with("MOCK_ARCHITECTURE=sm_90", options);
        assert_contains(amd.message, "; unrolled");
        assert_lacks(nvidia.message, "unrolled");
    }
}

TEST(checked_tuning_finds_a_wrong_configuration_that_is_not_chosen) {
    write_file("deck.ini", ONE_SAMPLE COPY);
    expect_exit(0, "MOCK_DELAY=1000 MOCK_ARCHITECTURE=gfx942 MOCK_FAULT=slow-and-idle-hints " RUN_MOCK
                   " --set run.tuning=on");
    take_result("r.json");
    expect_exit(4, "MOCK_DELAY=1000 MOCK_ARCHITECTURE=gfx942 MOCK_FAULT=slow-and-idle-hints " RUN_MOCK
                   " --set run.tuning=check");
    const cJSON *entry = case_at(take_result("r.json"), 0);
    assert_contains(text_at(entry, "reason"), "static schedule; non-temporal: unwritten_after_timing is");
    assert_string_equal(text_at(entry, "launch/shape"), "static schedule; non-temporal");
    assert_no_rates(entry);
}

static bool has_case(const cJSON *result, const char *benchmark, const char *precision) {
    for (int i = 0; i < case_count(result); i++)
        if (xb_json_is(case_at(result, i), "benchmark", benchmark) &&
            (!precision || strcmp(parameter_of(case_at(result, i), "precision"), precision) == 0))
            return true;
    return false;
}

/* The architecture gives each case a second configuration to check. */
TEST(selftest_has_every_benchmark_in_every_precision) {
    expect_exit(0, "MOCK_ARCHITECTURE=xe-12.60.7 " MOCK_XBENCH " selftest --set run.transport=host --out r.json");
    assert_lacks(out, "skipped");
    const cJSON *result = take_result("r.json");
    for (const xb_benchmark *const *benchmark = xb_benchmarks; *benchmark; benchmark++) {
        const char *name = (*benchmark)->name;
        EXPECT(has_case(result, name, NULL), "setup/decks/selftest.ini lacks %s", name);
        for (const xb_key *key = (*benchmark)->keys; key->name; key++)
            for (const xb_choice *choice = key->choices; strcmp(key->name, "precision") == 0 && choice->name; choice++)
                EXPECT(has_case(result, name, choice->name), "setup/decks/selftest.ini lacks %s in %s", name,
                       choice->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_configuration_that_spills_is_passed_over_unless_all_do),
        IN_FOLDER(configurations_compile_together_and_one_that_fails_is_left_out),
        IN_FOLDER(each_architecture_has_its_own_code_options),
        IN_FOLDER(only_amds_gpus_time_unrolled_hops),
        IN_FOLDER(checked_tuning_finds_a_wrong_configuration_that_is_not_chosen),
    };
    const struct CMUnitTest sweeps[] = {IN_FOLDER(selftest_has_every_benchmark_in_every_precision)};
    return RUN_WITH_SWEEPS(tests, sweeps);
}
