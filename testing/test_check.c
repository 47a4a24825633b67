/* xbench check: limits files, rows, exit codes and templates. */
#include "support/forgery.h"
#include "support/ranks.h"

#include "analysis/check/check.h"
#include "analysis/check/judge.h"

#include <stdio.h>

#define RATED SAMPLES_FOLDER "/result-2-rated.json"
#define EACH SAMPLES_FOLDER "/result-1-each.json"
#define ANY_RATE "min_gbytes_per_second = 1e-9\n"

static void check(int status, const char *files, const char *limits) {
    write_file("l.ini", limits);
    expect_exit(status, XBENCH " check %s --require l.ini", files);
}

/* Returns the list of rows. */
static const cJSON *check_rows(int status, const char *files, const char *limits) {
    write_file("l.ini", limits);
    expect_exit(status, XBENCH " check %s --require l.ini --format json >rows.json", files);
    const cJSON *document = parse_file("rows.json");
    assert_true(number_at(document, "code") == status);
    return json_at(document, "rows");
}

static void assert_rows(int count, const char *files, const char *limits) {
    assert_int_equal(cJSON_GetArraySize(check_rows(0, files, limits)), count);
}

/* Returns the template. */
static const char *assert_passes_own_template(const char *file) {
    expect_exit(0, XBENCH " check %s --template >t.ini && " XBENCH " check %s --require t.ini", file, file);
    return read_file("t.ini");
}

static void run_on_cpu(int status, const char *deck, const char *options) {
    write_file("deck.ini", deck);
    expect_exit(status, "rm -f r.json; " XBENCH " deck.ini --backend cpu --out r.json %s", options);
}

TEST(a_bad_limits_file_is_refused_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"", "l.ini: it sets no limit"},
        {"# nothing\n", "l.ini: it sets no limit"},
        {"[stream.triad]\nsize = 2GiB\n", "l.ini:1: this section sets no limit"},
        {"[ratng]\n", "did you mean 'rating'?"},
        {"[rating]\nmin_gbyte_per_second = 1\n",
         "l.ini:2: unknown key 'min_gbyte_per_second' in [rating]; did you mean"},
        {"[rating]\n" ANY_RATE ANY_RATE, "l.ini:3: min_gbytes_per_second is repeated"},
        {"[rating]\n" ANY_RATE "[Rating]\nmax_spread = 5%\n", "l.ini:3: this section repeats the one on line 1"},
        {"[stream.dot]\nprecision = fp64\n" ANY_RATE "[stream.dot]\nprecision = double\n" ANY_RATE, "repeats"},
        {"[rating]\nmin_gbytes_per_second = 3,500\n", "could hold a decimal comma"},
        {"[rating]\nmin_gbytes_per_second = 3.500\n", "thousands separator"},
        {"[rating]\nmin_gbytes_per_second = 3.5 TB/s\n", "write the number alone, in GB/s"},
        {"[rating]\nmin_gbytes_per_second = nan\n", "is not a number"},
        {"[rating]\nmin_gbytes_per_second = -1\n", "out of range: use 0 to"},
        {"[rating]\nmin_gbytes_per_second = 1 ; 2\n", "could be a value or a comment"},
        {"[rating]\nmax_spread = 5\n", "is not a share"},
        {"[rating]\nmax_spread = 2,5%\n", "could hold a decimal comma"},
        {"[run]\n", "[run] belongs in a deck, not in a limits file"},
        {"[rating]\nrounds = 6\n", "'rounds' belongs in a deck's [run]"},
        {ANY_RATE, "before any section, such as [rating]"},
        {"{\"format\": 1}", "this is JSON, not a limits file"},
        {"[rating] # caf\xe9\n", "UTF-8"},
        {"[icon.chain2]\ngrid = torus:1x\n" ANY_RATE, "l.ini:2: grid: "},
    };
    for (size_t i = 0; i < XB_COUNT(cases); i++) {
        check(2, RATED, cases[i][0]);
        assert_contains(err, cases[i][1]);
        assert_string_equal(out, "");
    }
    expect_exit(2, "yes '#' | head -c 1100000 | " XBENCH " check " RATED " --require -");
    assert_contains(err, "at most 1");
    expect_exit(2, XBENCH " check " RATED);
    expect_exit(2, XBENCH " check --require l.ini");
    expect_exit(2, XBENCH " check " RATED " --template --require l.ini");
    expect_exit(2, XBENCH " check " RATED " " EACH " --template");
}

TEST(every_benchmark_has_a_section_with_all_its_keys) {
    for (const xb_benchmark *const *benchmark = xb_benchmarks; *benchmark; benchmark++) {
        xb_section section;
        size_t found;
        assert_ok(xb_start_section(xb_limits_section, (*benchmark)->name, &section, &last_error));
        for (const xb_key *key = (*benchmark)->keys; key->name; key++) {
            assert_ok(xb_section_find_key(&section, key->name, &found, &last_error));
            assert_int_equal(found, XB_FIRST_OWN_SELECTOR + (size_t)(key - (*benchmark)->keys));
        }
    }
}

TEST(a_limit_passes_at_its_figure_and_fails_just_beyond) {
    const cJSON *result = parse_file(RATED), *cg = case_at(result, 0);
    while (!xb_json_is(cg, "benchmark", "hpcg.cg"))
        cg = cg->next;
    const struct {
        const char *lines;
        double figure, beyond;
    } limits[] = {{"[hpcg.cg]\nmin_gbytes_per_second", number_at(cg, "gbytes_per_second"), 1e-9},
                  {"[hpcg.cg]\nmin_gflops", number_at(cg, "observables/rating_gflops"), 1e-9},
                  {"[hpcg.cg]\nmin_fraction_of_triad", number_at(cg, "fraction_of_triad"), 1e-9},
                  {"[hpcg.cg]\nmax_seconds", number_at(cg, "seconds/median"), -1e-9},
                  {"[rating]\nmin_gbytes_per_second", number_at(result, "ratings/0/gbytes_per_second") - 1e-8, 1e-9}};
    for (size_t i = 0; i < XB_COUNT(limits); i++) {
        const char *format = "%s = %.17g\nbackend = %s\n", *backend = text_at(cg, "backend");
        check(0, RATED, xb_format(format, limits[i].lines, limits[i].figure, backend).text);
        assert_contains(out, "\nPASS: 1 of 1 row passed, in 1 file\n");
        assert_contains(out, text_at(result, "system/host"));
        assert_contains(out, text_at(cg, "device"));
        check(5, RATED, xb_format(format, limits[i].lines, limits[i].figure * (1 + limits[i].beyond), backend).text);
        assert_contains(out, "\nFAIL: 0 of 1 row passed, in 1 file; 1 misses its limit\n");
    }
    const cJSON *rows = check_rows(5, RATED, "[hpcg.cg]\nmin_fraction_of_triad = 12.5 %\nmax_seconds = 250us\n");
    assert_near(number_at(rows, "0/limit"), 0.125, 1e-15);
    assert_near(number_at(rows, "1/limit"), 250e-6, 1e-18);
}

TEST(sections_narrow_by_any_spelling_and_must_match) {
    run_on_cpu(0,
               ONE_SAMPLE
               "[staggered.dslash]\nlattice = 4^4\nprecision = fp32, fp64\n[staggered.dslash Big]\nlattice = 4^3x8\n",
               "");
    assert_rows(3, "r.json", "[staggered.dslash]\n" ANY_RATE);
    assert_rows(1, "r.json", "[Staggered.Dslash big]\n" ANY_RATE);
    assert_rows(2, "r.json", "[staggered.dslash]\nlattice = 4 4 4 4\ngauge = Random\n" ANY_RATE);
    assert_rows(1, "r.json", "[staggered.dslash]\nlattice = 4^4\nprecision = double\n" ANY_RATE);
    assert_rows(3, "r.json",
                "[staggered.dslash]\nmode = coupled\nranks = all\nscaling = weak\nduration = 0\n" ANY_RATE);
    static const char *const gaps[][2] = {
        {"[staggered.dslash]\nlattice = 8^4\n", "matches nothing; the nearest has lattice = 4x4x4x4"},
        {"[staggered.dslash]\nlattice = 4^4, 8^4\n", "matches nothing with lattice = 8x8x8x8"},
        {"[staggered.dslash bug]\n", "matches nothing"},
        {"[staggered.dslash]\nmode = each\n", "the nearest has mode = coupled"},
        {"[staggered.dslash]\nranks = 2\n", "the nearest has ranks = 1"},
        {"[staggered.dslash]\nscaling = strong\n", "the nearest has scaling = weak"},
        {"[staggered.dslash]\nduration = 5s\n", "the nearest has duration = 0"},
        {"[staggered.dslash]\ngauge = /elsewhere/a.lime\n", "the nearest has gauge = random"},
        {"[staggered.dslash]\nbackend = cuda\n", "the nearest has backend = cpu"},
        {"[stream.dot]\n", "matches nothing"},
        {"[rating]\n", "there is no rating"}};
    for (size_t i = 0; i < XB_COUNT(gaps); i++) {
        check(6, "r.json", xb_format("%s" ANY_RATE, gaps[i][0]).text);
        assert_contains(out, gaps[i][1]);
    }
}

TEST(a_gap_in_ranks_names_the_nearest_number_that_ran) {
    check(6, EACH, "[stream.triad]\nranks = 8\n" ANY_RATE);
    assert_contains(out, "the nearest has ranks = 4");
    write_file("deck.ini", ONE_SAMPLE "[stream.copy]\nsize = 8KiB\nranks = 1, 2\n");
    expect_exit(0, "%s -n 2 " XBENCH " deck.ini --backend cpu --out r.json", mpirun_or_skip());
    check(6, "r.json", "[stream.copy]\nranks = 8\n" ANY_RATE);
    assert_contains(out, "the nearest has ranks = 2");
}

TEST(nothing_passes_without_a_figure) {
    run_on_cpu(0,
               ONE_SAMPLE "[stream.copy]\nsize = 8KiB\n[stream.launch]\n[icon.nabla4]\ngrid = "
                          "icosahedron:R1B1\naddressing = structured, unstructured\n",
               "");
    static const char *const cases[][2] = {{"[stream.copy]\nmin_gflops = 0", "counts no flops"},
                                           {"[stream.launch]\nmin_gbytes_per_second = 0", "counts no bytes"},
                                           {"[stream.copy]\nmin_efficiency = 0", "an efficiency needs"},
                                           {"[stream.copy]\nmin_fraction_of_triad = 0", "no ceiling"},
                                           {"[stream.copy]\nmax_spread = 100%", "a spread needs"},
                                           {"[icon.nabla4]\nmax_seconds = 100", "skipped: "}};
    for (size_t i = 0; i < XB_COUNT(cases); i++) {
        check(6, "r.json", cases[i][0]);
        assert_contains(out, cases[i][1]);
    }
    assert_contains(assert_passes_own_template("r.json"), "has no limit, as it was skipped");
    check(6, RATED, "[rating]\nmin_gflops = 0\n");
}

TEST(the_exit_code_is_that_of_the_gravest_row) {
    static const char missed[] = "[stream.copy]\nmin_gbytes_per_second = 1e9\n";
    run_on_cpu(4, ONE_SAMPLE "[stream.copy]\nsize = 8KiB\n", "--inject wrong");
    expect_exit(6, "mv r.json invalid.json; " XBENCH " check invalid.json --template");
    run_on_cpu(0, ONE_SAMPLE "[stream.copy]\nsize = 8KiB\n", "");
    const cJSON *result = parse_file("r.json");
    change(result, "complete", "false");
    write_sealed("stopped.json", result);
    change(result, "cases/0/gbytes_per_second", "1e10");
    write_sealed("forged.json", result);
    write_file("cut.json", "{\"format\": ");
    check(6, "stopped.json", "[stream.copy]\n" ANY_RATE);
    assert_contains(out, "the result is incomplete");
    check(5, "r.json", missed);
    check(6, "invalid.json r.json", missed);
    assert_contains(out, "the result has an invalid case: stream.copy on cpu");
    check(2, "cut.json invalid.json r.json", missed);
    check(7, "forged.json cut.json invalid.json r.json", missed);
    assert_contains(out, "the file fails verification: cases[0].gbytes_per_second");
    assert_lacks(out, "PASS");
    expect_exit(7, XBENCH " check forged.json --template");
}

TEST(one_host_does_not_stand_in_for_another) {
    static const char limits[] = "[rating]\n" ANY_RATE "[stream.dot]\n" ANY_RATE;
    const cJSON *rated = parse_file(RATED);
    change(rated, "system/host", "\"vm\"");
    write_sealed("same.json", rated);
    check(0, "same.json " EACH, limits);
    change(rated, "system/host", "\"=n17\\u001b[2J\"");
    write_sealed("other.json", rated);
    const cJSON *rows = check_rows(6, "same.json other.json " EACH, limits);
    const cJSON *last = cJSON_GetArrayItem(rows, cJSON_GetArraySize(rows) - 1);
    assert_contains(text_at(last, "host"), "=n17");
    assert_string_equal(text_at(last, "note"), "the section matches nothing on this host");
    expect_exit(0, XBENCH " check other.json --require l.ini --format csv | grep '^PASS,0,other.json,2,rating,'");
    assert_contains(out, ",'=n17?[2J,");
}

static double one_slow_rank(int rank, int case_index) {
    (void)case_index;
    return rank == 77 ? 1.25 : 1;
}

TEST(every_rank_is_rated_and_long_tables_keep_their_failures) {
    const cJSON *result = parse_file(RATED);
    const double rating = number_at(result, "ratings/0/gbytes_per_second");
    spread_over_ranks(result, 250, one_slow_rank);
    write_sealed("r.json", result);
    const xb_string limits = xb_format("[rating]\nbackend = %s\nmin_gbytes_per_second = %.2f\nmax_spread = 19%%\n",
                                       text_at(result, "ratings/0/backend"), 0.9 * rating);
    const cJSON *rows = check_rows(5, "r.json", limits.text);
    assert_int_equal(cJSON_GetArraySize(rows), 251);
    assert_string_equal(text_at(rows, "77/verdict"), "FAIL");
    assert_near(number_at(rows, "77/figure"), rating / 1.25, 1e-6);
    assert_near(number_at(rows, "250/figure"), 0.2, 1e-9);
    assert_true(number_at(rows, "250/rank") == 77);
    check(5, "r.json", limits.text);
    assert_contains(out, "the worst of 249 that pass");
    assert_contains(out, "\nFAIL: 249 of 251 rows passed, in 1 file; 2 miss their limits\n");
    expect_exit(0, XBENCH
                " check r.json --require l.ini >text; grep -c '^PASS ' text; grep -c '^FAIL .* 77 ' text; " XBENCH
                " check r.json --require l.ini --format csv | wc -l");
    assert_string_equal(out, "1\n2\n252\n");
}

TEST(a_template_is_five_percent_short_of_any_stored_result) {
    static const char *const files[] = {SAMPLES_FOLDER "/result-1.json", RATED_SAMPLE, EACH, RATED};
    for (size_t i = 0; i < XB_COUNT(files); i++) {
        const cJSON *row, *rows = check_rows(0, files[i], assert_passes_own_template(files[i]));
        double nearest = 0;
        cJSON_ArrayForEach (row, rows) {
            if (xb_json_is(row, "key", "min_gbytes_per_second"))
                nearest = fmax(nearest, number_at(row, "limit") / number_at(row, "figure"));
        }
        assert_near(nearest, 0.9455, 0.0045);
    }
    const cJSON *slower = parse_file(RATED);
    slow_down(slower, 1.06);
    write_sealed("slower.json", slower);
    expect_exit(5, XBENCH " check slower.json --require t.ini");
    assert_lacks(out, "PASS");
}

TEST(a_template_tells_apart_odd_labels_and_near_cases) {
    run_on_cpu(0,
               ONE_SAMPLE "[stream.dot]\nsize = 8KiB\n[stream.dot a #b; c=d,]\nsize = 8KiB\n"
                          "[stream.dot \"'q'\"]\nsize = 8KiB\n[stream.dot x\ty\u202ez \u00e9%s[]\nsize = 8KiB\n"
                          "[staggered.dslash]\nlattice = 4^4\nlinks = 12, 18\n[comm.pair]\nsize = 1KiB\n"
                          "[comm.allreduce]\n[stream.launch]\n[hpcg.cg]\nsize = 16^3\ntime = 0\n",
               "");
    const char *limits = assert_passes_own_template("r.json");
    static const char *const parts[] = {"[stream.dot a #b; c=d,]",
                                        "[stream.dot \"'q'\"]",
                                        "[stream.dot x y?z \u00e9%s[]",
                                        "links = 12\n",
                                        "links = 18\n",
                                        "min_gflops",
                                        "max_seconds"};
    for (size_t i = 0; i < XB_COUNT(parts); i++)
        assert_contains(limits, parts[i]);
    assert_lacks(limits, "has no limit");
}

typedef struct {
    size_t counts[XB_UNVERIFIED + 1];
    double last_figure;
} row_counts;

static void count_row(void *context, const xb_check_row *row) {
    ((row_counts *)context)->counts[row->status]++;
    ((row_counts *)context)->last_figure = row->figure;
}

static row_counts judge(const xb_run_view *run, const char *text) {
    xb_deck limits = {0};
    row_counts rows = {0};
    assert_ok(xb_parse_limits(&limits, "l.ini", text, &last_error));
    assert_ok(xb_judge_result(&limits, run, "", (xb_row_sink){count_row, &rows}, &last_error));
    xb_deck_free(&limits);
    return rows;
}

/* Three cases of a result are made into a study on 1, 2 and 4 ranks. */
TEST(a_strong_study_narrows_by_the_whole_problem) {
    run_on_cpu(0, ONE_SAMPLE "[staggered.dslash s]\nlattice = 4^3x16, 4^3x8, 4^4\n", "");
    xb_run_view run;
    assert_ok(xb_view_run(parse_file("r.json"), &run, &last_error));
    for (size_t i = 0; i < 3; i++) {
        xb_case_view *c = &run.cases[i];
        c->scaling = "strong", c->whole = "4x4x4x16", c->ranks = 1 << i;
        c->efficiency = i ? 1 - 0.1 * (double)i : NAN, c->baseline = i ? 0 : NAN;
    }
    row_counts rows = judge(&run, "[staggered.dslash]\nlattice = 4^3x16\nmin_efficiency = 85%\n");
    assert_true(rows.counts[XB_OK] == 1 && rows.counts[XB_SLOW] == 1 && rows.counts[XB_UNDECIDED] == 0);
    assert_near(rows.last_figure, 0.8, 1e-12);
    assert_int_equal(judge(&run, "[staggered.dslash]\nlattice = 4^4\n" ANY_RATE).counts[XB_OK], 0);
    assert_int_equal(judge(&run, "[staggered.dslash]\nranks = 1\nmin_efficiency = 0\n").counts[XB_UNDECIDED], 1);
    char *text;
    assert_ok(xb_make_limits_template(&run, &text, &last_error));
    assert_contains(text, "lattice = 4x4x4x16\nprecision = fp64\nranks = 4\nscaling = strong\n");
    rows = judge(&run, text);
    assert_true(rows.counts[XB_OK] == 5 && rows.counts[XB_SLOW] + rows.counts[XB_UNDECIDED] == 0);
    free(text);
    xb_free_run_view(&run);
}

TEST(coupled_ranks_share_their_rating) {
    const cJSON *result = parse_file(RATED);
    xb_run_view run;
    assert_ok(xb_view_run(result, &run, &last_error));
    for (size_t i = 0; i < run.case_count; i++)
        run.cases[i].ranks = 4, run.cases[i].figures.merit *= 4;
    const row_counts rows = judge(&run, xb_format("[rating]\nbackend = %s\n" ANY_RATE, run.devices->backend).text);
    assert_near(rows.last_figure, number_at(result, "ratings/0/gbytes_per_second"), 1e-6);
    xb_free_run_view(&run);
}

TEST(a_slow_rank_fails_by_its_host_and_device) {
    write_file("deck.ini", BRIEF_RUN_ALONE "mode = each\n[stream.copy]\nsize = 8KiB\n");
    expect_exit(5,
                "MOCK_GPUS=3 MOCK_DELAY=1000 %s -n 2 " MOCK_XBENCH
                " deck.ini --out r.json : -n 1 env MOCK_DELAY=150000 " MOCK_XBENCH " deck.ini --out r.json",
                mpirun_or_skip());
    const cJSON *rows = check_rows(5, "r.json", "[stream.copy]\nmode = each\nmax_seconds = 140ms\nmax_spread = 20%\n");
    assert_int_equal(cJSON_GetArraySize(rows), 4);
    for (int i = 0; i < 4; i++)
        assert_string_equal(text_at(cJSON_GetArrayItem(rows, i), "verdict"), i < 2 ? "PASS" : "FAIL");
    assert_true(number_at(rows, "2/rank") == 2 && number_at(rows, "3/rank") == 2);
    expect_exit(0, XBENCH " check r.json --require l.ini | grep '^FAIL .*<= 140 ms'");
    assert_contains(out, text_at(parse_file("r.json"), "system/ranks/2/host"));
    assert_contains(out, "Mock GPU (cuda, 0000:fc:1f.0)");
    assert_contains(assert_passes_own_template("r.json"), "max_spread");
}

TEST(a_slow_pair_fails_by_both_its_ranks) {
    write_file("deck.ini", ONE_SAMPLE "[comm.pair]\nsize = 4KiB\n");
    expect_exit(5, "MOCK_GPUS=4 MOCK_SLOW_LINK=12 %s -n 4 " MOCK_XBENCH " deck.ini --set run.samples=9 --out r.json",
                mpirun_or_skip());
    const cJSON *rows = check_rows(5, "r.json", "[comm.pair]\nmax_seconds = 39ms\nmax_spread = 10%\n");
    assert_int_equal(cJSON_GetArraySize(rows), 7);
    for (int i = 0; i < 7; i++) {
        const cJSON *row = cJSON_GetArrayItem(rows, i);
        assert_int_equal(xb_json_is(row, "verdict", "FAIL"),
                         number_at(row, "rank") == 1 && number_at(row, "other_rank") == 2);
    }
    assert_string_equal(text_at(rows, "6/other_pci_address"), "0000:fc:1f.0");
    check(6, "r.json", "[comm.pair]\npairs = between-nodes\n" ANY_RATE);
    assert_passes_own_template("r.json");
}

/* The mock's nodes share one host name, so the result is given two. */
TEST(pairs_within_and_between_nodes_have_their_own_limits) {
    write_file("deck.ini", ONE_SAMPLE "[comm.pair]\nsize = 4KiB\n");
    expect_exit(0, "MOCK_GPUS=4 MOCK_NODES=0011 %s -n 4 " MOCK_XBENCH " deck.ini --out r.json", mpirun_or_skip());
    const cJSON *result = parse_file("r.json"), *item;
    static const char *const hosts[] = {"\"a\"", "\"a\"", "\"b\"", "\"b\""};
    cJSON_ArrayForEach (item, json_at(result, "system/ranks")) {
        change(item, "host", hosts[(int)number_at(item, "rank")]);
    }
    cJSON_ArrayForEach (item, json_at(result, "cases/0/observables/pairs")) {
        change(item, "hosts/0", hosts[(int)number_at(item, "ranks/0")]);
        change(item, "hosts/1", hosts[(int)number_at(item, "ranks/1")]);
    }
    write_sealed("r.json", result);
    check(0, "r.json", "[comm.pair]\npairs = between-nodes\n" ANY_RATE);
    assert_contains(out, "  a, b  ");
    assert_rows(2, "r.json", "[comm.pair]\npairs = within-nodes\n" ANY_RATE);
    const char *limits = assert_passes_own_template("r.json");
    assert_contains(limits, "pairs = within-nodes\n");
    assert_contains(limits, "pairs = between-nodes\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_bad_limits_file_is_refused_with_its_line_and_cause),
        cmocka_unit_test(every_benchmark_has_a_section_with_all_its_keys),
        IN_FOLDER(a_limit_passes_at_its_figure_and_fails_just_beyond),
        IN_FOLDER(sections_narrow_by_any_spelling_and_must_match),
        IN_FOLDER(a_gap_in_ranks_names_the_nearest_number_that_ran),
        IN_FOLDER(nothing_passes_without_a_figure),
        IN_FOLDER(the_exit_code_is_that_of_the_gravest_row),
        IN_FOLDER(one_host_does_not_stand_in_for_another),
        IN_FOLDER(every_rank_is_rated_and_long_tables_keep_their_failures),
        IN_FOLDER(a_template_is_five_percent_short_of_any_stored_result),
        IN_FOLDER(a_template_tells_apart_odd_labels_and_near_cases),
        IN_FOLDER(a_strong_study_narrows_by_the_whole_problem),
        IN_FOLDER(coupled_ranks_share_their_rating),
        IN_FOLDER(a_slow_rank_fails_by_its_host_and_device),
        IN_FOLDER(a_slow_pair_fails_by_both_its_ranks),
        IN_FOLDER(pairs_within_and_between_nodes_have_their_own_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
