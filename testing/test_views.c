/* Scaling studies, and the rows of ranks and hosts, in the tables, in report and in compare. */
#include "support/forgery.h"
#include "support/ranks.h"

#include "analysis/compare/comparison.h"
#include "analysis/report/report.h"
#include "result/record.h"

#define REPORT XBENCH " report "
#define COMPARE XBENCH " compare "

/* Prints the named columns of the CSV on its input, whose cells hold no commas. */
#define COLUMNS(names)                                                                                                 \
    " | awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; n = split(\"" names "\", want, \" \"); next } "       \
    "{ for (i = 1; i <= n; i++) printf \"%%s%%s\", $at[want[i]], i < n ? \" \" : \"\\n\" }'"

#define CPU_RUN BRIEF_RUN_ALONE "backend = cpu\n"

static void launch(int ranks, const char *deck, const char *path) {
    write_file("deck.ini", deck);
    write_sealed(path, run_on_ranks(0, ranks, ""));
}

static void rename_device(const cJSON *result) {
    change(result, "system/devices/0/name", "\"Other\"");
    for (int i = 0; i < case_count(result); i++)
        change(case_at(result, i), "device", "\"Other\"");
}

TEST(launches_join_by_their_part_or_their_whole) {
    static const char deck[] = CPU_RUN "[staggered.dslash]\nlattice = 4^4, 4x4x4x8\n[stream.copy]\nsize = 8KiB\n"
                                       "[icon.nabla4]\ngrid = torus:8x8, icosahedron:R2B1\nlevels = 2\n"
                                       "[particles.react]\nparticles = 256, 512\ncells = 4, 8\n";
    launch(1, deck, "1.json");
    launch(2, deck, "2.json");
    expect_exit(0, REPORT "1.json 2.json --format scaling" COLUMNS("study scaling ranks whole part"));
    assert_string_equal(out, "1 weak 1 4x4x4x4 4x4x4x4\n1 weak 2 4x4x4x8 4x4x4x4\n"
                             "2 weak 1 4x4x4x8 4x4x4x8\n2 weak 2 4x4x8x8 4x4x4x8\n"
                             "3 strong 1 4x4x4x8 4x4x4x8\n3 strong 2 4x4x4x8 4x4x4x4\n"
                             "4 weak 1 8KiB 8KiB\n4 weak 2 16KiB 8KiB\n"
                             "5 weak 1 torus:8x8 torus:8x8\n5 weak 2 torus:8x16 torus:8x8\n"
                             "6 strong 1 icosahedron:R2B1 icosahedron:R2B1\n6 strong 2 icosahedron:R2B1 '1/2\n"
                             "7 weak 1 '256 '256\n7 weak 2 '512 '256\n8 weak 1 '256 '256\n8 weak 2 '512 '256\n"
                             "9 weak 1 '512 '512\n9 weak 2 '1024 '512\n10 weak 1 '512 '512\n10 weak 2 '1024 '512\n"
                             "11 strong 1 '512 '512\n11 strong 2 '512 '256\n");
    const char *joined = out;

    for (int ranks = 1; ranks <= 2; ranks++) {
        const cJSON *old = parse_file(xb_format("%d.json", ranks).text);
        change(old, "format_version", "1");
        for (int i = 0; i < case_count(old); i++)
            for (const char *const *key = (const char *[]){"mode", "scaling", "whole", "part", NULL}; *key; key++)
                cJSON_DeleteItemFromObjectCaseSensitive((cJSON *)case_at(old, i), *key);
        write_sealed(xb_format("old%d.json", ranks).text, old);
    }
    expect_exit(0, REPORT "old1.json old2.json --format scaling" COLUMNS("study scaling ranks whole part"));
    assert_string_equal(out, joined);
    expect_exit(0, REPORT "old1.json 2.json --format scaling" COLUMNS("study scaling ranks whole part"));
    assert_string_equal(out, joined);

    const cJSON *unlike = parse_file("1.json");
    rename_device(unlike);
    write_sealed("unlike.json", unlike);
    expect_exit(0, REPORT "unlike.json 2.json; " REPORT "unlike.json 1.json");
    assert_lacks(out, "Across launches");
}

TEST(repeats_count_by_their_median_and_compare_points_to_report) {
    launch(1, CPU_RUN "[stream.copy]\nsize = 8KiB\n", "1.json");
    launch(2, CPU_RUN "[stream.copy]\nsize = 8KiB\n", "2.json");
    for (int factor = 2; factor <= 20; factor *= 10) {
        const cJSON *repeat = parse_file("1.json");
        slow_down(repeat, factor);
        write_sealed(xb_format("1-%d.json", factor).text, repeat);
    }
    const double speedup = number_at(parse_file("2.json"), "cases/0/gbytes_per_second") /
                           number_at(parse_file("1-2.json"), "cases/0/gbytes_per_second");
    for (int is_case = 0; is_case < 2; is_case++) {
        expect_exit(0, REPORT "1*.json 2.json --format %s" COLUMNS("speedup efficiency joined") " | tail -n 1",
                    is_case ? "csv" : "scaling");
        char *rest;
        assert_near(strtod(out, &rest) / speedup, 1, 1e-9);
        assert_near(strtod(rest, &rest) / speedup, 0.5, 1e-9);
        assert_string_equal(rest, " 1\n");
    }
    expect_exit(0, REPORT "1*.json 2.json | sed -n '/^Across/,$p' | tr -s ' '");
    assert_contains(out, "Across launches, weak scaling: stream.copy fp64, cpu on ");
    assert_contains(out, " 1.00 100% 100% 0% 0% 3\n 2 16KiB 8KiB ");
    assert_contains(out, xb_format(" %.2f %.0f%% ", speedup, 50 * speedup).text);
    expect_exit(0, REPORT "1*.json 2.json --format html");
    assert_contains(out, "joined from separate launches");
    assert_contains(out, xb_format("stream.copy: %.4g speed-up", speedup).text);

    expect_exit(6, COMPARE "1.json 2.json");
    assert_contains(out, "stream.copy 8KiB fp64 on 1 rank (only in A: B has no case on 1 rank)");
    assert_contains(out, "(only in B: A has no case on 2 ranks)");
    assert_contains(out, "`xbench report`");
    expect_exit(6, "mkdir mixed && cp 1-2.json 2.json mixed && " COMPARE "mixed 1.json");
    assert_contains(out, "the repeats differ in their ranks");
    assert_lacks(out, "`xbench report`");
}

/* A strong study on 1, 2, 3 and 4 ranks, of which 3 has no split, and then the same benchmark on each of two ranks. */
static xb_stored_result make_study(double seconds_on_four) {
    const cJSON *result = parse_file(SAMPLES_FOLDER "/result-2-rated.json");
    cJSON *cases = cJSON_CreateArray();
    for (int i = 0; i < 5; i++) {
        cJSON *c = xb_json_add(cases, NULL, cJSON_Duplicate(case_at(result, 1), true));
        const int ranks = i % 4 + 1;
        const double seconds = ranks == 4 ? seconds_on_four : 1.0 / ranks;
        slow_down_case(c, seconds / number_at(c, "seconds/median"));
        change(c, "seconds/mean", xb_format("%g", seconds).text);
        change(c, "ranks", xb_format("%d", ranks).text);
        change(c, "parameters/lattice", xb_format("\"8x8x8x%d\"", 16 / ranks).text);
        change(c, "whole", "\"8x8x8x16\""), change(c, "scaling", i < 4 ? "\"strong\"" : "\"weak\"");
        xb_json_add_text(c, "part", ranks == 3 ? "" : text_at(c, "parameters/lattice"));
        if (ranks % 2 != 0)
            continue;
        xb_json_add_number(c, "baseline", 0);
        xb_json_add_number(c, "speedup", 1 / seconds);
        xb_json_add_number(c, "efficiency", 1 / seconds / ranks);
        change(c, "communication",
               xb_format("{\"compute_seconds\": %g, \"exposed_seconds\": %g, \"reduction_seconds\": %g}", 0.7 * seconds,
                         0.2 * seconds, 0.1 * seconds)
                   .text);
    }
    change(cases, "2/status", "\"skipped\""), change(cases, "2/reason", "\"no split <among> 3\"");
    change(cases, "2/seconds", "null"), change(cases, "2/gbytes_per_second", "null");
    change(cases, "4/mode", "\"each\"");
    change(cases, "4/each",
           "[{\"rank\": 0, \"status\": \"valid\", \"fraction_of_median\": 1},"
           " {\"rank\": 1, \"status\": \"valid\", \"fraction_of_median\": 0.97}]");
    xb_json_replace((cJSON *)result, "cases", cases);
    change(result, "ratings", "[]");
    change(result, "sha256", xb_format("\"%g\"", seconds_on_four).text);
    xb_stored_result stored = {.path = "study.json", .record = (cJSON *)result};
    assert_ok(xb_view_run(result, &stored.run, &last_error));
    return stored;
}

static void write_report(xb_report_writer *writer, xb_stored_result *result) {
    xb_ranking ranking;
    const xb_collection results = {result, .count = 1};
    FILE *stream = fopen("report", "w");
    assert_non_null(stream);
    assert_ok(xb_rank_results(&results, &ranking, &last_error));
    assert_ok(writer(&ranking, stream, &last_error));
    fclose(stream);
    xb_free_ranking(&ranking);
}

TEST(a_study_has_a_row_for_each_number_of_ranks) {
    xb_stored_result study = make_study(0.4);
    write_report(xb_write_text_report, &study);
    expect_exit(0, "tr -s ' ' <report");
    assert_contains(out, ", scaling strong\n ranks whole part backend median ");
    assert_contains(out, " speed-up efficiency compute halo sums via check\n 1 8x8x8x16 8x8x8x16 cuda ");
    assert_contains(out, " 1.00 100% 100% 0% 0% - valid");
    assert_contains(out, " - - - - - - skipped no split <among> 3\n 4 8x8x8x16 8x8x8x4 cuda 400.0 ms ");
    assert_contains(out, " 2.50 62% 70% 20% 10% - valid");
    assert_contains(out, ", ranks 2, mode each\n");
    assert_contains(out, " 97% 100% valid");
    write_report(xb_write_csv_report, &study);
    expect_exit(0, "cat report" COLUMNS("mode case_ranks scaling part speedup efficiency halo_share joined"));
    assert_string_equal(out, "coupled 1 strong 8x8x8x16 1 1 0 0\ncoupled 2 strong 8x8x8x8 2 1 0.2 0\n"
                             "coupled 3 strong     0\ncoupled 4 strong 8x8x8x4 2.5 0.625 0.2 0\n"
                             "each 2 weak 8x8x8x16   0 0\n");
    write_report(xb_write_html_report, &study);
    assert_contains(read_file("report"), " scales at only 62% efficiency from 1 to 4 ranks (strong scaling).");
    assert_contains(read_file("report"), "<b class='n'>62%</b><small>1 to 4 ranks<");
    expect_exit(0, "sed -n \"/id='scaling'/,/<.table/p\" report");
    static const char *const parts[] = {": 2.5 speed-up<", ": 62.5 % efficiency<", "s0 dashed", "<title>halo: 20.0%<",
                                        "skipped: no split &#60;among&#62; 3"};
    for (size_t i = 0; i < XB_COUNT(parts); i++)
        assert_contains(out, parts[i]);
    xb_free_run_view(&study.run);
}

TEST(studies_are_compared_like_with_like) {
    xb_stored_result a = make_study(0.4), b = make_study(0.8);
    b.run.cases[1].scaling = "weak", b.run.cases[4].mode = "alone";
    const xb_collection sides[2] = {{&a, .count = 1}, {&b, .count = 1}};
    cJSON *comparison;
    assert_ok(
        xb_compare(&(xb_question){{.results = &sides[0]}, {.results = &sides[1]}, 0.03}, &comparison, &last_error));
    const cJSON *rows = json_at(comparison, "pairs/0/cases");
    assert_int_equal(cJSON_GetArraySize(rows), 7);
    assert_near(number_at(rows, "0/ratio"), 1, 1e-9);
    assert_string_equal(text_at(rows, "1/reason"), "only in A: B has no case on 2 ranks, strong");
    assert_contains(text_at(rows, "3/case"), " on 4 ranks, strong");
    assert_near(number_at(rows, "3/ratio"), 0.5, 1e-9);
    assert_string_equal(text_at(rows, "4/reason"), "only in A: B has no case on each of 2 ranks");
    assert_contains(text_at(rows, "6/case"), " alone on each of 2 ranks");
    cJSON_Delete(comparison);
    xb_free_run_view(&a.run), xb_free_run_view(&b.run);
}

enum { RANKS = 200, RANKS_ON_HOST = 4 };

/* Ranks 100 to 119 are slow, and rank 7 is the slowest of the others. */
static double with_slow_ranks(int rank, int case_index) {
    (void)case_index;
    return rank >= 100 && rank < 120 ? 2 : rank == 7 ? 1.02 : 1;
}

static double with_one_laggard(int rank, int case_index) {
    (void)case_index;
    return rank == 150 ? 1.02 : 1;
}

/* Rank r has the device r + shift, and the hosts take the devices in turn. Returns a healthy rank's GB/s. */
static double write_job(const char *path, double (*factor)(int, int), int shift) {
    const cJSON *result = parse_file("one.json");
    spread_over_ranks(result, RANKS, factor);
    int device = shift;
    for (cJSON *rank = json_at(result, "cases/0/each/0"); rank; rank = rank->next, device = (device + 1) % RANKS) {
        change(rank, "host", xb_format("\"<n%d>\"", device % (RANKS / RANKS_ON_HOST)).text);
        change(rank, "uuid", xb_format("\"GPU-%d\"", device).text);
    }
    xb_run_view run;
    assert_ok(xb_view_run(result, &run, &last_error));
    xb_json_replace((cJSON *)result, "slow_ranks", xb_list_slow_ranks(&run));
    xb_free_run_view(&run);
    write_sealed(path, result);
    return number_at(result, "cases/0/gbytes_per_second");
}

static void run_on_one_rank(void) {
    write_file("deck.ini", CPU_RUN "[stream.copy]\nsize = 8KiB\n");
    expect_exit(0, XBENCH " deck.ini --out one.json");
    const cJSON *result = parse_file("one.json");
    cJSON_DeleteItemFromObjectCaseSensitive(json_at(result, "cases/0"), "mode");
    static const char *const times[] = {"median", "mean", "min", "max", "q1", "q3"};
    slow_down_case(case_at(result, 0), 1e-6 / number_at(result, "cases/0/seconds/median"));
    for (size_t i = 0; i < XB_COUNT(times); i++) /* without scatter, so that twice the time is surely slow */
        change(json_at(result, "cases/0/seconds"), times[i], "1e-6");
    change(result, "cases/0/seconds/variance", "0"), change(result, "cases/0/flags", "[\"cache-resident\"]");
    change(result, "cases/0/seconds/samples", "[[1e-6, 1e-6], [1e-6, 1e-6]]");
    write_sealed("one.json", result);
}

TEST(every_rank_has_a_row_and_every_host_a_total) {
    run_on_one_rank();
    const double healthy = write_job("slow.json", with_slow_ranks, 0);
    write_job("well.json", with_one_laggard, 0);
    expect_exit(0, REPORT "slow.json | grep -c 'GPU-1[01][0-9] .* 50%% *slow$'");
    assert_string_equal(out, "20\n");
    expect_exit(0, REPORT "slow.json | tr -s ' '");
    assert_contains(out, xb_format(" total <n0> 4 ranks - %.1f 4 valid, 1 slow\n", 3.5 * healthy).text);
    assert_contains(out, "The slowest 20 of 200 ranks, and 20 of 50 hosts. `xbench report --format ranks`");
    expect_exit(0, REPORT "well.json");
    assert_contains(out, "GPU-150 ");
    assert_contains(out, "The slowest 16 of 200 ranks, and 16 of 50 hosts.");

    expect_exit(0, REPORT "slow.json --format ranks" COLUMNS("scope") " | uniq -c | tr -s ' '");
    assert_string_equal(out, " 200 rank\n 50 host\n");
    expect_exit(0, REPORT "slow.json --format ranks" COLUMNS("scope host gbytes_per_second") " | grep 'host <n7>'");
    assert_near(strtod(out + strlen("host <n7>"), NULL) / healthy, 2.5 + 1 / 1.02, 1e-9);
    expect_exit(0, REPORT "slow.json --format csv | wc -l");
    assert_string_equal(out, "2\n");
    expect_exit(0, REPORT "slow.json --format html >r.html && ! grep '<n0>' r.html && grep -c '<td>GPU-' r.html && "
                          "grep -c \"^<tr class='[a-z]*'><td>&#60;n\" r.html");
    assert_string_equal(out, "200\n50\n");
}

TEST(compare_pairs_devices_whatever_their_ranks) {
    run_on_one_rank();
    write_job("a.json", with_one_laggard, 0);
    write_job("b.json", with_slow_ranks, 30);
    expect_exit(0, COMPARE
                "a.json b.json --format ranks" COLUMNS("scope uuid rank ratio") " | grep -v ' 1$' | grep ^rank");
    assert_contains(out, "rank GPU-130 100 0.5\n");
    assert_contains(out, "rank GPU-150 120 1.02\n");
    assert_lacks(out, "GPU-100 ");
    expect_exit(0, COMPARE "a.json b.json | tr -s ' '");
    assert_contains(out, " 0.500 slow in B\n");
    assert_contains(out, " 0.875 1 slow in B\n");
    assert_contains(out, "The worst 20 of 200 devices, and 20 of 50 hosts.");
    expect_exit(6, COMPARE "a.json one.json");
    assert_contains(out, "1.000 us  1.000 us      1.000");
    assert_lacks(out, "not comparable");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(launches_join_by_their_part_or_their_whole),
        IN_FOLDER(repeats_count_by_their_median_and_compare_points_to_report),
        IN_FOLDER(a_study_has_a_row_for_each_number_of_ranks),
        IN_FOLDER(studies_are_compared_like_with_like),
        IN_FOLDER(every_rank_has_a_row_and_every_host_a_total),
        IN_FOLDER(compare_pairs_devices_whatever_their_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
