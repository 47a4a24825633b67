/* The rating: its rules, its arithmetic, and when a run has none. */
#include "support/forgery.h"

#include "base/text.h"
#include "result/division.h"
#include "result/rating.h"
#include "result/slow_ranks.h"

#define VERIFY XBENCH " verify "

TEST(the_rating_is_the_geometric_mean_of_the_families) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    change(result, "ratings", "[]");
    rate_again(result);
    for (int backend = 0; backend < 2; backend++) {
        double gbytes[8];
        for (int i = 0; i < 8; i++)
            gbytes[i] = number_at(case_at(result, 2 * i + backend), "gbytes_per_second");
        const double qcd = cbrt(gbytes[1] * gbytes[2] * gbytes[3]), icon = cbrt(gbytes[5] * gbytes[6] * gbytes[7]);
        const double hpcg = 4 * number_at(case_at(result, 8 + backend), "observables/rating_gflops");
        const cJSON *rating = cJSON_GetArrayItem(json_at(result, "ratings"), backend);
        assert_near(number_at(rating, "gbytes_per_second"), cbrt(qcd * hpcg * icon), 1e-8);
        assert_near(number_at(rating, "efficiency"), cbrt(qcd * hpcg * icon) / gbytes[0], 1e-12);
        assert_near(number_at(rating, "families/icon"), icon, 1e-8);
    }
}

static xb_status check_ratable(const cJSON *result) {
    xb_run_view run;
    assert_ok(xb_view_run(result, &run, &last_error));
    const xb_status status = xb_check_ratable(&run, &last_error);
    xb_free_run_view(&run);
    return status;
}

static void assert_not_rated(const cJSON *result, const char *reason) {
    assert_int_equal(check_ratable(result), XB_BAD_INPUT);
    assert_contains(last_error.message, reason);
    rate_again(result);
    assert_null(json_at(result, "ratings")->child);
}

static const cJSON *sample_in_format_2(void) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    change(result, "format_version", "2");
    return result;
}

TEST(a_rating_needs_possible_rates_and_all_the_iterations) {
    const cJSON *result = sample_in_format_2();
    change(result, "cases/0/flags", "[\"above-peak\"]");
    change(result, "cases/11/flags", "[\"cache-resident\", \"above-peak\"]");
    assert_ok(check_ratable(result));
    change(result, "cases/11/flags", "[\"above-peak\"]");
    assert_not_rated(result, "icon.nabla4 is above the memory's peak on opencl");
    result = sample_in_format_2();
    slow_down_case(case_at(result, 2), 0.5);
    assert_not_rated(result, "staggered.dslash is above the memory's peak on cuda");
    result = parse_file(RATED_SAMPLE);
    change(result, "cases/6/observables/iterations", "[1]");
    assert_not_rated(result, "staggered.cg ran 1 of its 100 iterations on cuda");
    change(result, "cases/6/observables/iterations", "100");
    assert_not_rated(result, "staggered.cg ran 0 of its 100 iterations on cuda");
}

TEST(format_1_verifies_with_a_rating_above_the_peak_but_it_is_not_quoted) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    slow_down(result, 0.5);
    assert_non_null(json_at(result, "ratings")->child);
    write_sealed("r.json", result);
    expect_exit(0, VERIFY "r.json && " XBENCH " report r.json");
    assert_contains(out, "not rated: staggered.dslash is above the memory's peak");
    assert_lacks(out, "GB/s on cuda");
    expect_exit(2, XBENCH " submit r.json --site site.ini");
    assert_contains(err, "r.json is not rated: staggered.dslash is above");
}

/* Rank 0 takes 8 times as long over HPCG, and rank 1 takes 27 times as long over ICON. */
static double uneven_factor(int rank, int case_index) {
    return rank == 0 && case_index / 2 == 4 ? 8 : rank == 1 && case_index >= 10 ? 27 : 1;
}

TEST(each_rank_is_rated_and_the_run_has_the_lower_median) {
    const double alone = number_at(parse_file(RATED_SAMPLE), "ratings/0/gbytes_per_second");
    static const int median_ranks[] = {[2] = 1, [3] = 0, [4] = 0, [5] = 2};
    static const double shares[] = {1.0 / 2, 1.0 / 3, 1};
    for (int ranks = 2; ranks <= 5; ranks++) {
        const cJSON *result = sample_in_format_2();
        spread_over_ranks(result, ranks, uneven_factor);
        const cJSON *rating = json_at(result, "ratings/0");
        assert_near(number_at(rating, "each/0"), alone / 2, 1e-8);
        assert_near(number_at(rating, "each/1"), alone / 3, 1e-8);
        assert_near(number_at(rating, "median_rank"), median_ranks[ranks], 0);
        assert_near(number_at(rating, "gbytes_per_second"), alone * shares[median_ranks[ranks]], 1e-8);
    }
    static const char *const faults[][3] = {
        {"cases/2/each/1/status", "\"skipped\"", "staggered.dslash is skipped on cuda, rank 1"},
        {"cases/2/each/1/flags", "[\"above-peak\"]", "above the memory's peak on cuda, rank 1"},
        {"cases/6/each/1/work/bytes", "1", "staggered.cg is credited with other work on cuda, rank 1"}};
    for (size_t i = 0; i < XB_COUNT(faults); i++) {
        const cJSON *result = sample_in_format_2();
        spread_over_ranks(result, 2, uneven_factor);
        change(result, faults[i][0], faults[i][1]);
        assert_not_rated(result, faults[i][2]);
    }
    const cJSON *old = parse_file(RATED_SAMPLE);
    spread_over_ranks(old, 2, uneven_factor);
    write_sealed("old.json", old);
    expect_exit(0, VERIFY "old.json");
    assert_contains(
        out,
        "rated 4065 GB/s on cuda, 4046 GB/s on opencl (rules 1, each of 2 ranks, from the median rank of each case,");
}

TEST(a_rank_is_not_slow_while_its_quartiles_reach_the_median_ranks) {
    xb_figures ranks[] = {{.gbytes_per_second = 100, .seconds = {.q1 = 0.97, .median = 1, .q3 = 1.03}},
                          {.gbytes_per_second = 94, .seconds = {.q1 = 0.96, .median = 1, .q3 = 1.04}}};
    xb_rank_test test;
    assert_ok(xb_make_rank_test(ranks, 2, 0.05, &test, &last_error));
    assert_false(xb_is_slow_rank(&ranks[1], &test));
    ranks[1].seconds.q1 = 0.99;
    assert_true(xb_is_slow_rank(&ranks[1], &test));
}

TEST(only_a_deck_near_the_rated_one_is_told_why_it_is_not_rated) {
    write_file("deck.ini", ONE_SAMPLE "[stream.copy]\nsize = 80kB\n");
    expect_exit(0, MOCK_XBENCH " deck.ini --out r.json");
    assert_contains(out, "\nVALID: 1 of 1 case valid; result in r.json\n");
    expect_exit(0, XBENCH " report r.json --format html");
    assert_lacks(out, "not rated:");
}

TEST(the_deck_rated_has_just_the_cases_and_bytes_of_the_rules) {
    for (const xb_rules *const *known = xb_known_rules; *known; known++)
        assert_true((*known)->family_count <= XB_MAX_FAMILIES && (*known)->case_count <= XB_MAX_RATED_CASES);
    const xb_rules *rules = xb_known_rules[0];
    EXPECT(rules, "there are no rules");
    expect_exit(0, MOCK_XBENCH " rated --dry-run --backend hip --ranks 1 --set run.ceiling=off");
    assert_contains(out, "it will be rated under rules");
    char expected[64];
    xb_print(expected, sizeof expected, "DRY RUN: %zu cases", rules->case_count);
    assert_contains(out, expected);
    for (const xb_rated_case *rated = rules->cases; rated < rules->cases + rules->case_count; rated++) {
        const char *row =
            strstr(out, xb_format("\n  %s %s", rated->benchmark, rated->family == XB_SMALL_FAMILY ? "small" : "").text);
        EXPECT(row, "the deck has no %s", rated->benchmark);
        char *rest;
        const double flops = strtod(strstr(row, "iB ") + 2, &rest), bytes = strtod(rest, NULL);
        assert_relative(rated->bytes + rated->bytes_per_flop * flops, bytes, 1e-14);
    }
}

static double gbytes_under_rules_2(const cJSON *result, int index) {
    const xb_rated_case *rated = &xb_rules_2.cases[index];
    return rated->bytes > 0 ? rated->bytes / number_at(case_at(result, index), "seconds/median") / 1e9
                            : rated->bytes_per_flop * number_at(case_at(result, index), "observables/rating_gflops");
}

static double mean_of_cases(const cJSON *result, int first, int count) {
    double product = 1;
    for (int i = first; i < first + count; i++)
        product *= gbytes_under_rules_2(result, i);
    return pow(product, 1.0 / count);
}

static void expect_refusal(const char *path, const char *json, const char *message) {
    const cJSON *result = parse_file("r.json");
    change(result, path, json);
    write_sealed("bad.json", result);
    expect_exit(7, TINY_XBENCH " verify bad.json");
    assert_contains(out, message);
}

TEST(rules_2_rate_three_families_and_the_small_problems_apart) {
    const cJSON *result = run_tiny_rated("", "r.json");
    assert_contains(out, " GB/s on cuda (rules 2, ");
    /* A rated case has a soak's table only if it fades, as noise may make some do. */
    int soaks = 0;
    for (const char *at = out; (at = strstr(at + 1, "\nsoak: "));)
        soaks++;
    assert_in_range(soaks, 0, 9);
    const double qcd = mean_of_cases(result, 0, 5), hpcg = mean_of_cases(result, 5, 1),
                 icon = mean_of_cases(result, 6, 4);
    assert_relative(number_at(result, "ratings/0/gbytes_per_second"), cbrt(qcd * hpcg * icon), 1e-12);
    assert_relative(number_at(result, "ratings/0/families/hpcg"), hpcg, 1e-12);
    assert_relative(number_at(result, "ratings/0/small"), mean_of_cases(result, 10, 3), 1e-12);
    assert_int_equal(cJSON_GetArraySize(json_at(result, "ratings/0/families")), 3);
    expect_exit(0, TINY_XBENCH " verify r.json");

    const cJSON *cg = case_at(result, 5);
    assert_relative(number_at(cg, "gbytes_per_second"),
                    number_at(cg, "observables/rating_gflops") * number_at(cg, "work/bytes_per_flop"), 1e-14);
    expect_refusal("cases/5/gbytes_per_second", "1e6", "but the figure of merit gives");
    expect_refusal("cases/5/work/bytes_per_flop", "4", "bytes_per_flop is 4, but the parameters give");
    expect_refusal("ratings/0/small", "1e6", "ratings[0].small is");
    expect_refusal("ratings/0/rules", "\"1\"", "the run gets none");
    expect_refusal("cases/0/checks/0", NULL, "which this case must pass");
    expect_exit(7, VERIFY "r.json");
    assert_contains(out, "the run gets none: that needs the cases of the deck `rated`");
}

/* Gives the first case of a tiny run the size of the real rules. */
static const cJSON *run_with_one_rated_case(void) {
    write_file("deck.ini", ONE_SAMPLE "duration = 1ms\n[clover.dslash]\nlattice = 4^4\n");
    expect_exit(0, MOCK_XBENCH " deck.ini --out r.json");
    const cJSON *result = parse_file("r.json");
    change(result, "cases/0/parameters/lattice", "\"40x40x40x40\"");
    return result;
}

TEST(rules_2_hold_the_duration_and_the_limits_whatever_the_build_allowed) {
    const cJSON *result = run_with_one_rated_case(), *check;
    assert_not_rated(result, "clover.dslash 40^4 fp64 has a duration of 0.001 s, and the rules need 5 s");
    change(result, "cases/0/duration", "5");
    assert_not_rated(result, "that needs the cases of the deck `rated`");
    cJSON_ArrayForEach (check, json_at(result, "cases/0/checks")) {
        if (xb_json_is(check, "name", "error_after_timing"))
            change(check, "value", "1e-4"), change(check, "limit", "1");
    }
    assert_not_rated(result, "has not passed error_after_timing at the rules' limit of 2e-12");
}

TEST(the_division_follows_from_the_kernels_and_the_declared_changes) {
    const char *released = xb_releases[0].sha256;
    xb_device_view devices[] = {{.backend = "cuda"}, {.backend = "cpu"}};
    xb_run_view run = {.rules = &xb_rules_2,
                       .changes = "",
                       .kernel_sha256 = released,
                       .cpu_kernel_sha256 = "",
                       .devices = devices,
                       .device_count = 1};
    assert_string_equal(xb_division_of(&run), "closed");
    run.device_count = 2;
    assert_string_equal(xb_division_of(&run), "open");
    run.cpu_kernel_sha256 = released;
    assert_string_equal(xb_division_of(&run), "closed");
    run.changes = "a higher clock";
    assert_string_equal(xb_why_open(&run), "it declares changes");
    run.changes = "", run.kernel_sha256 = "0";
    assert_string_equal(xb_division_of(&run), "open");
    run.rules = &xb_rules_1;
    assert_string_equal(xb_division_of(&run), "");
}

TEST(the_deck_of_a_rules_1_result_is_still_rated_under_them) {
    write_file("deck.ini", text_at(parse_file(RATED_SAMPLE), "deck"));
    expect_exit(0, XBENCH " deck.ini --dry-run --ranks 1");
    assert_contains(out, "it will be rated under rules 1");
}

TEST(a_dry_run_says_whether_it_will_be_rated) {
    static const char *const runs[][2] = {
        {"", "it will be rated under rules 2"},
        {"--set run.rounds=7 --set run.sample_time=1s --set hpcg.cg.time=30min --set run.seed=5", "it will be rated"},
        {"--set run.rounds=5", "not rated: rounds is 5, and the rules need 6"},
        {"--set run.duration=4s", "not rated: staggered.dslash 48^4 fp32 has a duration of 4 s"},
        {"--set icon.chain2.layout=vertical", "not rated: icon.chain2"},
        {"--set run.samples=4", "not rated: samples is 4"},
        {"--set run.warmup=0", "not rated: warmup is 0"},
        {"--set run.sample_time=9ms", "not rated: sample_time is 9ms"},
        {"--set hpcg.cg.time=29s", "not rated: hpcg.cg 256^3 for 30 s is missing"},
        {"--set staggered.dslash.links=8", "not rated: staggered.dslash 48^4 fp32 is missing"},
        {"--set icon.chain2.boundary=halo", "not rated: icon.chain2"},
        {"--inject nan", "not rated: --inject"},
        {"--only staggered,hisq,clover,mobius,hpcg", "not rated: icon.nabla4 torus:594x514 structured is missing"},
    };
    for (size_t i = 0; i < XB_COUNT(runs); i++) {
        expect_exit(0, MOCK_XBENCH " rated --dry-run --backend hip --ranks %zu %s", i + 1, runs[i][0]);
        assert_contains(out, runs[i][1]);
    }
    static const char *const loads[] = {"mode=each", "mode=alone", "ranks=1"};
    for (size_t i = 0; i < XB_COUNT(loads); i++) {
        expect_exit(0, MOCK_XBENCH " rated --dry-run --backend hip --ranks 2 --set run.%s", loads[i]);
        assert_contains(out, i == 0 ? "it will be rated" : "not rated: the rules need each case on all ranks at once");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_rating_is_the_geometric_mean_of_the_families),
        IN_FOLDER(a_rating_needs_possible_rates_and_all_the_iterations),
        IN_FOLDER(format_1_verifies_with_a_rating_above_the_peak_but_it_is_not_quoted),
        IN_FOLDER(each_rank_is_rated_and_the_run_has_the_lower_median),
        cmocka_unit_test(a_rank_is_not_slow_while_its_quartiles_reach_the_median_ranks),
        IN_FOLDER(only_a_deck_near_the_rated_one_is_told_why_it_is_not_rated),
        IN_FOLDER(the_deck_rated_has_just_the_cases_and_bytes_of_the_rules),
        IN_FOLDER(rules_2_rate_three_families_and_the_small_problems_apart),
        IN_FOLDER(rules_2_hold_the_duration_and_the_limits_whatever_the_build_allowed),
        cmocka_unit_test(the_division_follows_from_the_kernels_and_the_declared_changes),
        IN_FOLDER(the_deck_of_a_rules_1_result_is_still_rated_under_them),
        IN_FOLDER(a_dry_run_says_whether_it_will_be_rated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
