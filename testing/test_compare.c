#include "support/forgery.h"
#include "support/ranks.h"

#include "analysis/compare/interval.h"
#include "base/random.h"
#include "base/text.h"

#define COMPARE XBENCH " compare "
#define SAMPLE "'" RATED_SAMPLE "'"

static const cJSON *compare_as_json(int status, const char *arguments) {
    expect_exit(status, COMPARE "%s --format json", arguments);
    return parse_file("stdout");
}

static void write_slower(const char *path, double factor) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    slow_down(result, factor);
    write_sealed(path, result);
}

static void write_repeats(const char *folder, double factor, double scatter) {
    expect_exit(0, "mkdir %s", folder);
    for (int i = -1; i <= 1; i++) {
        char path[64];
        xb_print(path, sizeof path, "%s/%d.json", folder, i + 1);
        write_slower(path, factor * exp(i * scatter));
    }
}

TEST(students_t_is_as_in_the_tables) {
    static const double points[][3] = {{1, 0.05, 12.706}, {2, 0.05, 4.303},   {3.9, 0.05, 3.182}, {10, 0.05, 2.228},
                                       {5, 0.01, 4.032},  {30, 0.001, 3.646}, {120, 0.05, 1.980}};
    for (size_t i = 0; i < XB_COUNT(points); i++)
        assert_near(xb_student_point(points[i][0], points[i][1]), points[i][2], 1e-3);
}

TEST(the_interval_over_launches_covers_the_truth) {
    enum { TRIALS = 2000 };
    uint64_t index = 0;
    static const size_t launches[][2] = {{2, 2}, {4, 4}, {6, 6}, {5, 1}, {1, 2}};
    for (size_t row = 0; row < XB_COUNT(launches); row++) {
        const double scatter_of_b = launches[row][0] == launches[row][1] ? 0.02 : 0.01;
        int misses = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            xb_speeds sides[2] = {0};
            for (size_t i = 0; i < launches[row][0] + launches[row][1]; i++) {
                double noise = 0;
                for (int term = 0; term < 6; term++)
                    noise += xb_random_signed(xb_random_key(1, 0), index++);
                const bool is_b = i >= launches[row][0];
                xb_add_launch(&sides[is_b], is_b ? 0.1 + scatter_of_b * noise : 0.01 * noise, NAN, NAN);
            }
            const xb_contrast contrast = xb_contrast_launches(&sides[0], &sides[1], 0.05);
            misses += contrast.low > 0.1 || contrast.high < 0.1;
        }
        assert_in_range(misses, TRIALS / 200, TRIALS * 7 / 100);
    }
}

TEST(repeats_give_each_verdict_and_its_exit_code) {
    write_repeats("a", 1, 0.002);
    write_repeats("same", 1.001, 0.002);
    write_repeats("slow", 1.1, 0.002);
    write_repeats("noisy", 1.1, 0.1);
    const cJSON *slow = compare_as_json(5, "a slow"), *row = json_at(slow, "pairs/1/cases/4");
    assert_string_equal(text_at(row, "case"), "hpcg.cg 256x256x256");
    assert_string_equal(text_at(row, "scope"), "over launches");
    assert_near(number_at(row, "ratio"), 1 / 1.1, 1e-9);
    assert_near(log(number_at(row, "interval/1") * 1.1), 2.776 * 0.002 * sqrt(2.0 / 3), 1e-6);
    assert_near(number_at(slow, "pairs/0/geometric_mean/ratio"), 1 / 1.1, 1e-9);
    assert_near(number_at(slow, "tally/slower"), 16, 0);
    assert_string_equal(text_at(compare_as_json(0, "slow a"), "verdict"), "faster");
    assert_string_equal(text_at(compare_as_json(0, "a same"), "verdict"), "equivalent");
    assert_string_equal(text_at(compare_as_json(0, "a slow --margin 15%"), "verdict"), "equivalent");
    assert_string_equal(text_at(compare_as_json(6, "a noisy"), "verdict"), "inconclusive");
    write_repeats("doubtful", 1.07, 0.015);
    expect_exit(6, COMPARE "a doubtful --margin 1%%");
    assert_contains(out, "it may be chance");
    expect_exit(5, COMPARE "a slow --format csv");
    assert_contains(out, "\ngeometric mean,,cuda,NVIDIA H200,,,,cuda,NVIDIA H200,,,,0.9090909");
}

TEST(single_launches_get_an_allowance_and_copies_are_no_repeats) {
    write_slower("b.json", 1.035);
    expect_exit(6, COMPARE SAMPLE " b.json");
    expect_exit(6, "mkdir a b && cp " SAMPLE " a/1.json && cp " SAMPLE
                   " a/2.json && cp b.json b/1.json && cp b.json b/2.json && " COMPARE "a b");
    assert_contains(err, "a/2.json is left out, as it is the same run as a/1.json");
    write_slower("b.json", 1.1);
    expect_exit(5, COMPARE SAMPLE " b.json");
    expect_exit(0, COMPARE SAMPLE " " SAMPLE);
}

/* The sample's rounds scatter by up to 39%, as a GPU's at its power cap do, though its launches agree. */
TEST(one_launch_is_judged_by_the_scatter_of_the_repeats) {
    write_repeats("a", 1, 0.001);
    static const struct {
        double factor;
        int status;
        const char *verdict;
    } launches[] = {{1.003, 0, "equivalent"},  {1.02, 0, "equivalent"}, {0.98, 0, "equivalent"},
                    {1.03, 6, "inconclusive"}, {1.1, 5, "slower"},      {0.9, 0, "faster"}};
    for (size_t i = 0; i < XB_COUNT(launches); i++) {
        write_slower("b.json", launches[i].factor);
        assert_string_equal(text_at(compare_as_json(launches[i].status, "a b.json"), "verdict"), launches[i].verdict);
    }
    const cJSON *row = json_at(compare_as_json(5, "b.json a"), "pairs/0/cases/1");
    assert_string_equal(text_at(row, "scope"), "one against repeats");
    assert_near(log(number_at(row, "interval/1") / 0.9), 4.303 * 0.001 * sqrt(1 + 1.0 / 3), 1e-6);
    write_repeats("noisy", 1, 0.05);
    write_slower("b.json", 1.003);
    expect_exit(6, COMPARE "noisy b.json");
}

static void write_cuda_only(const char *path, const char *backend) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    for (int i = 15; i > 0; i -= 2) {
        cJSON_DeleteItemFromArray(json_at(result, "cases"), i);
        change(case_at(result, i - 1), "backend", backend);
    }
    change(result, "system/devices/1", NULL), change(result, "system/devices/0/backend", backend);
    change(result, "planned_cases", "8");
    edit_deck(result, "cuda, opencl", text_at(result, "system/devices/0/backend"));
    slow_down(result, 1.003);
    write_sealed(path, result);
}

TEST(a_further_backend_is_left_out_if_the_sides_share_one) {
    write_repeats("both", 1, 0.001);
    write_cuda_only("cuda.json", "\"cuda\"");
    write_cuda_only("hip.json", "\"hip\"");
    expect_exit(0, COMPARE "both cuda.json");
    assert_contains(out, "EQUIVALENT: at a margin of 3%, 8 equivalent; A's opencl is left out\n");
    expect_exit(0, COMPARE "cuda.json both");
    assert_contains(out, "; B's opencl is left out\n");
    expect_exit(6, COMPARE "both hip.json");
    assert_contains(out, "nothing in B goes with A's opencl");
}

static void write_with_last_case(const char *path, const char *status, double factor) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    slow_down(result, factor);
    static const char *const figures[] = {"seconds", "gflops", "gbytes_per_second", "fraction_of_triad",
                                          "conventional_gbytes_per_second"};
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        change(case_at(result, 15), figures[i], "null");
    change(result, status ? "cases/15/status" : "cases/15", status);
    change(result, "ratings", "[]");
    change(result, "complete", status && strstr(status, "invalid") ? "true" : "false");
    write_sealed(path, result);
}

TEST(an_incomplete_or_invalid_side_gets_no_verdict) {
    write_repeats("good", 1, 0.001);
    write_with_last_case("cut.json", NULL, 1.001);
    write_with_last_case("failed.json", "\"failed\"", 1.001);
    write_with_last_case("invalid.json", "\"invalid\"", 1.001);
    write_with_last_case("slow.json", "\"invalid\"", 2);
    static const char *const questions[][2] = {
        {"cut.json invalid.json --margin 60%", "; A is incomplete (cut.json); B is invalid (invalid.json)\n"},
        {"cut.json good", "; A is incomplete (cut.json)\n"},
        {"good cut.json --backends cuda", "; B is incomplete (cut.json)\n"},
        {"good failed.json", "; B is incomplete (failed.json)\n"},
        {"good slow.json", "; B is invalid (slow.json)\n"},
        {"cut.json good --format csv", ",A is incomplete (cut.json)"},
    };
    for (size_t i = 0; i < XB_COUNT(questions); i++) {
        expect_exit(6, COMPARE "%s", questions[i][0]);
        assert_contains(out, questions[i][1]);
    }
    expect_exit(0, COMPARE "good failed.json --backends cuda && " COMPARE "good invalid.json --backends cuda");
}

TEST(what_b_lacks_and_its_slow_ranks_fail_the_gate) {
    write_repeats("a", 1, 0.002);
    write_repeats("b", 1, 0.001);
    const cJSON *cut = parse_file("b/0.json");
    change(cut, "complete", "false"), change(cut, "ratings", "[]"), change(cut, "cases/15", NULL);
    write_sealed("b/0.json", cut);
    expect_exit(6, COMPARE "a b");
    assert_contains(out, "in only 2 of the 3 launches of B");
    expect_exit(2, COMPARE "a --backends cuda");
    expect_exit(6, COMPARE SAMPLE " '" SAMPLES_FOLDER "/result-1.json'");
    assert_contains(out, "only in A");
    expect_exit(5, "ln -s '" SAMPLES_FOLDER "/result-1-each.json' each.json && " COMPARE "each.json each.json");
    assert_contains(out, "B has a slow rank under cuda");
}

TEST(one_file_compares_its_backends) {
    const cJSON *pair = json_at(compare_as_json(0, SAMPLE " --margin 60%"), "pairs/0"),
                *result = parse_file(RATED_SAMPLE);
    assert_string_equal(text_at(pair, "b/backend"), "opencl");
    assert_string_equal(text_at(pair, "cases/1/scope"), "within one process");
    assert_near(number_at(pair, "cases/1/ratio"),
                number_at(result, "cases/2/seconds/median") / number_at(result, "cases/3/seconds/median"), 1e-12);
    assert_contains(out, "device.kernel_compiler");
    assert_lacks(out, "system.cpu");
    assert_string_equal(text_at(compare_as_json(6, SAMPLE " --backends opencl,cuda"), "pairs/0/b/backend"), "cuda");
    expect_exit(2, COMPARE SAMPLE " --backends cuda,hip");
    assert_contains(err, "has no backend 'hip'");
    expect_exit(2, COMPARE "'" SAMPLES_FOLDER "/result-1.json'");
    assert_contains(err, "only one backend");
}

TEST(cases_match_across_devices_labels_and_order) {
    write_file("a.ini", BRIEF_RUN "[stream.dot first]\nsize = 80kB\n[stream.copy]\nsize = 80kB\n[stream.launch]\n");
    write_file("b.ini", BRIEF_RUN "[stream.copy]\nsize = 80kB\n[stream.dot second]\nsize = 80kB, 160kB\n");
    expect_exit(0, MOCK_XBENCH " a.ini --backend cuda --out a.json");
    expect_exit(4, "MOCK_FAULT=ignore " MOCK_XBENCH " b.ini --backend opencl --out b.json");
    const cJSON *rows = json_at(compare_as_json(6, "a.json b.json"), "pairs/0/cases");
    static const char *const reasons[] = {"six rounds", "six rounds", "invalid in B", "only in A", "only in B"};
    assert_int_equal(cJSON_GetArraySize(rows), XB_COUNT(reasons));
    for (size_t i = 0; i < XB_COUNT(reasons); i++)
        assert_contains(text_at(cJSON_GetArrayItem(rows, (int)i), "reason"), reasons[i]);
    assert_true(number_at(rows, "1/ratio") > 0);
    assert_string_equal(text_at(rows, "2/verdict"), "not comparable");
    expect_exit(2, "mkdir mixed && cp a.json " SAMPLE " mixed && " COMPARE "mixed mixed");
    assert_contains(err, "one kind of device");
}

static const char *reason_of(const char *arguments, int row) {
    const cJSON *rows = json_at(compare_as_json(6, arguments), "pairs/0/cases");
    return text_at(cJSON_GetArrayItem(rows, row), "reason");
}

/* Runs NAME/deck.ini on a copy of a file, and writes NAME.json and, as format 1 had no digests, NAME-1.json. */
static void run_on_copy(const char *name, const char *section, const char *source, const char *copy) {
    expect_exit(0,
                "mkdir %s && cp '%s' %s/%s && printf '%s%s%s\\n' >%s/deck.ini && " XBENCH
                " %s/deck.ini --backend cpu --out %s.json",
                name, data_or_skip(source), name, copy, ONE_SAMPLE, section, copy, name, name, name);
    char path[64];
    xb_print(path, sizeof path, "%s.json", name);
    const cJSON *result = parse_file(path);
    expect_exit(0, "sha256sum %s/%s", name, copy);
    assert_memory_equal(json_at(result, "cases/0/input_sha256")->child->valuestring, out, 64);
    change(result, "cases/0/input_sha256", NULL);
    xb_print(path, sizeof path, "%s-1.json", name);
    write_sealed(path, result);
    expect_exit(7, XBENCH " verify %s", path);
    change(result, "format_version", "1");
    write_sealed(path, result);
}

TEST(grid_files_match_by_content_or_without_a_digest_by_name_and_work) {
    static const char section[] = "[icon.nabla4]\nlevels = 2\nordering = native\ngrid = ";
    netcdf_or_skip();
    run_on_copy("small", section, "grids/torus_4x3.nc", "grid.nc");
    run_on_copy("large", section, "grids/torus_16x13.nc", "grid.nc");
    run_on_copy("renamed", section, "grids/torus_4x3.nc", "other.nc");
    assert_string_equal(reason_of("large.json small.json", 0), "only in A: the inputs differ");
    assert_contains(out, "ordering=native [sha256 ");
    assert_string_equal(reason_of("large-1.json small.json", 0), "only in A: the inputs differ");
    assert_string_equal(reason_of("large-1.json small-1.json", 1), "only in B: the inputs differ");
    assert_contains(reason_of("small.json renamed.json", 0), "six rounds");
    assert_contains(reason_of("small-1.json small.json", 0), "six rounds");
    const cJSON *result = parse_file("small.json");
    slow_down(result, 2);
    change(result, "cases/0/work/conventional_bytes", "1e9");
    xb_json_add_number(json_at(result, "cases/0"), "conventional_gbytes_per_second",
                       1 / number_at(result, "cases/0/seconds/median"));
    write_sealed("odd.json", result);
    assert_string_equal(reason_of("small.json odd.json", 0), "the work differs");
}

TEST(gauge_files_of_one_name_and_size_do_not_match_on_any_rank) {
    static const char section[] = "[staggered.dslash]\ngauge = ";
    run_on_copy("a", section, "gauge/lat.sample.l4448", "lat");
    run_on_copy("b", section, "gauge/lat.sample.l4448.gf", "lat");
    assert_string_equal(reason_of("a.json b.json", 0), "only in A: the inputs differ");
    /* Rank 0 hashes the file but skips the fp64 case, so the entry is rank 1's. */
#define EACH                                                                                                           \
    MOCK_XBENCH " a/deck.ini --set run.mode=each --set run.slow_margin=100%% --set "                                   \
                "staggered.dslash.precision=fp64,fp32 --out each.json"
    expect_exit(0, "%s -n 1 env MOCK_FAULT=no-fp64 " EACH " : -n 1 " EACH, mpirun_or_skip());
    assert_string_equal(text_at(take_result("each.json"), "cases/0/input_sha256/gauge"),
                        text_at(parse_file("a.json"), "cases/0/input_sha256/gauge"));
}

TEST(solves_match_by_their_problem_and_the_keys_that_applied) {
    write_file("deck.ini", ONE_SAMPLE "[staggered.cg]\nlattice = 4^4\n");
    for (int seed = 1; seed <= 2; seed++)
        expect_exit(0, XBENCH " deck.ini --backend cpu --set run.seed=%d --out %d.json", seed, seed);
    assert_string_equal(reason_of("1.json 2.json", 0), "the work differs");
    for (int digits = 4; digits <= 5; digits++)
        expect_exit(0,
                    XBENCH " deck.ini --backend cpu --set staggered.cg.mass=0.5 --set staggered.cg.iterations=9 --set "
                           "staggered.cg.tolerance=1e-%d --out %d.json",
                    digits, digits);
    assert_contains(reason_of("4.json 5.json", 0), "six rounds");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_t_is_as_in_the_tables),
        cmocka_unit_test(the_interval_over_launches_covers_the_truth),
        IN_FOLDER(repeats_give_each_verdict_and_its_exit_code),
        IN_FOLDER(single_launches_get_an_allowance_and_copies_are_no_repeats),
        IN_FOLDER(one_launch_is_judged_by_the_scatter_of_the_repeats),
        IN_FOLDER(a_further_backend_is_left_out_if_the_sides_share_one),
        IN_FOLDER(an_incomplete_or_invalid_side_gets_no_verdict),
        IN_FOLDER(what_b_lacks_and_its_slow_ranks_fail_the_gate),
        IN_FOLDER(grid_files_match_by_content_or_without_a_digest_by_name_and_work),
        IN_FOLDER(gauge_files_of_one_name_and_size_do_not_match_on_any_rank),
        IN_FOLDER(solves_match_by_their_problem_and_the_keys_that_applied),
        IN_FOLDER(one_file_compares_its_backends),
        IN_FOLDER(cases_match_across_devices_labels_and_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
