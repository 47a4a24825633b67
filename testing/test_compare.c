#include "support/forgery.h"

#include "base/random.h"
#include "base/text.h"
#include "compare/interval.h"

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
    for (size_t launches = 2; launches <= 6; launches += 2) {
        int misses = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            xb_speeds sides[2] = {0};
            for (size_t i = 0; i < 2 * launches; i++) {
                double noise = 0;
                for (int term = 0; term < 6; term++)
                    noise += xb_random_signed(xb_random_key(1, 0), index++);
                xb_add_launch(&sides[i % 2], i % 2 ? 0.1 + 0.02 * noise : 0.01 * noise, NAN, NAN);
            }
            const xb_contrast contrast = xb_contrast_launches(&sides[0], &sides[1], 0.05);
            misses += contrast.low > 0.1 || contrast.high < 0.1;
        }
        assert_in_range(misses, TRIALS / 200, TRIALS * 6 / 100);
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

TEST(what_b_lacks_and_its_slow_ranks_fail_the_gate) {
    write_repeats("a", 1, 0.002);
    write_repeats("b", 1, 0.001);
    const cJSON *cut = parse_file("b/0.json");
    change(cut, "complete", "false"), change(cut, "ratings", "[]"), change(cut, "cases/15", NULL);
    write_sealed("b/0.json", cut);
    expect_exit(6, COMPARE "a b");
    assert_contains(out, "in only 2 of the 3 launches of B");
    expect_exit(0, COMPARE "a b --backends cuda");
    expect_exit(2, COMPARE "a --backends cuda");
    expect_exit(6, COMPARE SAMPLE " '" SAMPLES_FOLDER "/result-1.json'");
    assert_contains(out, "nothing in B goes with A's opencl");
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
    expect_exit(2, "mkdir mixed && cp a.json " SAMPLE " mixed && " COMPARE "mixed a.json");
    assert_contains(err, "one kind of device");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_t_is_as_in_the_tables),
        cmocka_unit_test(the_interval_over_launches_covers_the_truth),
        IN_FOLDER(repeats_give_each_verdict_and_its_exit_code),
        IN_FOLDER(single_launches_get_an_allowance_and_copies_are_no_repeats),
        IN_FOLDER(what_b_lacks_and_its_slow_ranks_fail_the_gate),
        IN_FOLDER(one_file_compares_its_backends),
        IN_FOLDER(cases_match_across_devices_labels_and_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
