/* xhpcg in the place of HPCG's own executable. */
#include "support/forgery.h"

#include "cli/xhpcg/report.h"

#define XHPCG "'" BUILD_FOLDER "/xhpcg' --backend cpu"
#define TITLES "title\nsite\n"

TEST(decks_are_read_as_people_write_them) {
    static const char *const decks[] = {
        TITLES "32 24 16\n0\n",
        TITLES "32 24 16\n0\n1 1 1\n",
        TITLES "32\n24\n16\n0\n",
        TITLES "  32  24\t16  # size\n0 # seconds",
        TITLES "32 24 16 nx ny nz\n\n# the time\n0 seconds\n0 0 0",
        "\n\n32 24 16\n0\n",
        "a\rtitle\nsite\n32 24 16\n0\n",
        "title\rsite\r32 24 16\r0\n",
        "title\r\nsite\r\n32 24 16\r\n0\r\n",
        "\xef\xbb\xbftitle\rsite\r32 24 16\r0\r",
        "Universit\xe9 \x1b[1m\x01\n\x93\xff\xfe\r\n32 24 16 # \xc3\xa9\n0\n",
    };
    for (size_t i = 0; i < XB_COUNT(decks); i++) {
        write_file("hpcg.dat", decks[i]);
        expect_exit(0, XHPCG " --dry-run");
        assert_contains(out, "hpcg.cg 32x24x16 0s ");
        assert_string_equal(err, "");
    }
}

TEST(only_the_titles_may_be_in_another_encoding) {
    expect_exit(0, "printf 'a\\000b\\n\\000\\n32 24 16\\n0\\n' > hpcg.dat; " XHPCG " --dry-run");
    assert_contains(out, "32x24x16 0s");
    write_file("plain", TITLES "32 24 16\n0\n");
    static const char *const encodings[] = {"UTF-16", "UTF-16BE"};
    for (size_t i = 0; i < XB_COUNT(encodings); i++) {
        expect_exit(2, "iconv -t %s plain > hpcg.dat; " XHPCG, encodings[i]);
        assert_contains(err, "hpcg.dat: line 3 ");
        assert_contains(err, "iconv -f UTF-16");
    }
}

TEST(a_lone_number_after_the_time_gets_a_warning) {
    static const char *const table[][2] = {
        {TITLES "32 24 16\n1\n\n1\n", "hpcg.dat:6: ignoring the lone number 1 "},
        {TITLES "32 24 16\r\n1\r\n128 ranks # on 4 nodes\r\n", "hpcg.dat:5: ignoring the lone number 128 "},
        {TITLES "32 24 16\n1\n0.5", "hpcg.dat:5: ignoring the lone number 0.5 "},
        {TITLES "32 24 16\n1 4\n", "hpcg.dat:4: ignoring the lone number 4 "},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        write_file("hpcg.dat", table[i][0]);
        expect_exit(0, XHPCG " --dry-run --ranks 2");
        assert_contains(out, "hpcg.cg 32x24x16 1s ");
        assert_contains(err, table[i][1]);
    }
    expect_exit(0, XHPCG " --nx=32 --rt=1 800 --dry-run");
    assert_contains(err, "ignoring the positional number 800, since --nx is given");
}

TEST(intels_flags_count_where_nothing_else_gives_the_size_or_time) {
    static const char *const table[][3] = {
        {"-n32 -t1", "32x32x32 1s", NULL},
        {"-t 5 -n 24", "24x24x24 5s", NULL},
        {"--nx=104 -t2", "104x104x104 2s", NULL},
        {"-t2 32 24 16", "32x24x16 2s", NULL},
        {"-n32 --rt=3", "32x32x32 3s", NULL},
        {"untimed.dat -t7", "40x24x16 7s", NULL},
        {"-n7 --ny=24", "24x24x24 0s", "ignoring -n"},
        {"32 24 16 0 -t9", "32x24x16 0s", "ignoring -t"},
        {"other.dat -n32 -t1", "40x24x16 60s", "the deck gives the size; use --nx"},
    };
    write_file("other.dat", TITLES "40 24 16\n60\n");
    write_file("untimed.dat", TITLES "40 24 16\n");
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        expect_exit(0, XHPCG " %s --dry-run", table[i][0]);
        assert_contains(out, table[i][1]);
        EXPECT(table[i][2] ? strstr(err, table[i][2]) != NULL : !*err, "%s: %s", table[i][0], err);
    }
    expect_exit(2, XHPCG " -n100");
    assert_contains(err, "-n: nx: 100 is not a multiple of 8");
    expect_exit(2, XHPCG " -n -t1");
    assert_contains(err, "-n needs a value");
}

TEST(a_bad_deck_exits_2_with_line_and_cause) {
    static const char *const table[][2] = {
        {"", "hpcg.dat:1: the file ends before nx"},
        {TITLES "1 1 1\n24 24 24\n60\n", "hpcg.dat:3: nx: 1 is out of range"},
        {TITLES "1O4 104 104\n60\n", "hpcg.dat:3: nx: '1O4' is not a whole number"},
        {"176 176 176\n120\n1 1 1\n1\n", "title, title, nx ny nz"},
        {TITLES "430 430 430\n1200\n", "hpcg.dat:3: nx: 430 is not a multiple of 8"},
        {TITLES "32 430 32\n1200\n", "use 424 or 432"},
        {TITLES "${N} ${N} ${N}\n${SECONDS}\n", "hpcg.dat:3: nx: '${N}'"},
        {TITLES "32 24 16\n", "the file ends before rt"},
        {TITLES "32 24 16 60\n", "hpcg.dat:3: another number follows nz"},
        {TITLES "32 24 16\n30 minutes\n", "hpcg.dat:4: rt is in seconds"},
        {TITLES "32 24 16\n-5\n", "hpcg.dat:4: rt: -5 is out of range"},
        {TITLES "16 16 136\n0\n", "hpcg.dat:3: the size 16x16x136 is invalid because the ratio"},
        {TITLES "32 24 16\n0\n2 2 1\n", "hpcg.dat:5: the process grid 2x2x1"},
        {TITLES "32 24 16\n0\n1 1", "the file ends before npz"},
        {TITLES "32 24 16\n0\n2 x 2 x 1", "npy: 'x' is not"},
        {TITLES "32 24 16\n0\n2\n2\n1\n", "the process grid 2x2x1"},
        {TITLES "32 24 16\n1 800\n", "another number follows rt"},
        {TITLES "32 24 16\n16 16 16\n60\n", "another number follows rt"},
        {TITLES "32 24 16\n0 # dur\xe9\n", "line 4 is not UTF-8"},
        {TITLES "\x01", "line 3 holds the control character"},
    };
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        write_file("hpcg.dat", table[i][0]);
        expect_exit(2, XHPCG);
        assert_contains(err, table[i][1]);
        expect_exit(0, "ls");
        assert_string_equal(out, "hpcg.dat\nstderr\nstdout\n");
    }
}

TEST(arguments_do_what_they_say) {
    static const char *const table[][3] = {
        {"", "16x16x16 1920s", ""},
        {"--nx=32", "32x32x32 0s", "hpcg.dat is not read"},
        {"--nx=32 --ny=64", "32x64x64 0s", ""},
        {"--nx 32 --ny 24 --nz 16", "32x24x16 0s", ""},
        {"--nx=24 --nx=32 --rt 3", "32x32x32 3s", ""},
        {"--rt=7", "16x16x16 7s", ""},
        {"--rt=0", "16x16x16 0s", ""},
        {"32 24 16 5", "32x24x16 5s", ""},
        {"32 24 16 10 --ny=40", "32x40x16 10s", ""},
        {"--nx=24 --ny=24 --nz=24 -v2", "24x24x24 0s", "warning: ignoring the unknown flag '-v2'"},
        {"-v2 32 24 16", "32x24x16 0s", "'-v2'"},
        {"-n32 -t1", "16x16x16 1920s", "ignoring -n"},
        {"--wt 30 --b=1 --nx 32", "32x32x32 0s", "'--wt 30'"},
        {"--devise 0", "16x16x16 1920s", "did you mean '--device'?"},
        {"-- 32 24 16", "32x24x16 0s", ""},
        {"-nx=64", "16x16x16 1920s", "did you mean '--nx'?"},
        {"other.dat", "40x24x16 60s", ""},
        {"other.dat --nx=32 --npx=1 --npy=1 --npz=1", "32x24x16 60s", ""},
        {"grid.dat --npx=1", "16x16x16 0s", ""},
    };
    write_file("hpcg.dat", TITLES "16 16 16\n1920\n");
    write_file("other.dat", TITLES "40 24 16\n60\n");
    write_file("grid.dat", TITLES "16 16 16\n0\n2 2 1\n");
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        expect_exit(0, XHPCG " %s --dry-run", table[i][0]);
        assert_contains(out, table[i][1]);
        assert_contains(err, table[i][2]);
    }
    expect_exit(0, "rm hpcg.dat; " XBENCH " hpcg --dry-run --backend=cpu");
    assert_contains(out, "16x16x16 0s");
    expect_exit(0, XHPCG " --help; " XBENCH " hpcg -h | grep -c npx");
    assert_contains(out, "--rt=SECONDS");
    assert_contains(out, "\n1\n");
}

TEST(bad_arguments_exit_2) {
    static const char *const table[][2] = {
        {"430 430 430", "use 424 or 432"},
        {"8 8 8", "use 16 to"},
        {"--verbose 64 32 16", "could be its value or a positional"},
        {"--nx=32x", "not a whole number"},
        {"--nx", "--nx needs a value"},
        {"--nx=16 --rt=-5", "rt: -5 is out"},
        {"--rt=0.5", "not a whole number"},
        {"--npx=4", "process grid 4x1x1"},
        {"--pz=1", "no zones"},
        {"16 16 136", "because the ratio"},
        {"absent.dat", "No such file"},
        {"/dev/zero", "at most 1.00 MiB"},
        {"--backend cpu", "given twice"},
    };
    write_file("hpcg.dat", TITLES "16 16 16\n0\n1 1 1\n");
    for (size_t i = 0; i < XB_COUNT(table); i++) {
        expect_exit(2, XHPCG " %s", table[i][0]);
        assert_contains(err, table[i][1]);
    }
    expect_exit(2, XBENCH " hpcg --backend all");
    assert_contains(err, "name one backend");
    assert_false(exists("out"));
}

static double value_of(const char *report, const char *key) {
    const char *line = strstr(report, key);
    EXPECT(line && line[strlen(key)] == '=', "no %s in:\n%s", key, report);
    return strtod(line + strlen(key) + 1, NULL);
}

/* What ReFrame, Ramble, Phoronix and VirtualClient look for. */
TEST(the_files_hold_what_parsers_need) {
    static const char *const decimals[] = {"HPCG result is VALID with a GFLOP/s rating of",
                                           "HPCG 2.4 rating for historical reasons is",
                                           "Results are valid but execution time \\(sec\\) is"};
    expect_exit(0, XHPCG " --nx=32 --ny=24 --nz=16 --rt=1 -t2 && mv out/*.json r.json && cat HPCG*.txt > report");
    assert_contains(out, "not an official HPCG run: it is timed for 1 s, so give --rt=1800; it fills under 0.1% of");
    write_file("printed", out);
    expect_exit(0, "sed -n 's|^Final Summary::\\(%s\\)=|\\1 |p' report | grep -xFf - printed", decimals[0]);
    expect_exit(0, "ls | grep -cE '^HPCG-Benchmark_3.1_[0-9-]{10}_[0-9-]{8}.txt$|^hpcg[0-9]{8}T[0-9]{6}.txt$'");
    assert_string_equal(out, "2\n");
    expect_exit(0, "grep -c PASSED report; grep -c '^Final Summary::Reference version of Compute.* used=' report");
    assert_string_equal(out, "4\n4\n");
    for (size_t i = 0; i < XB_COUNT(decimals); i++)
        expect_exit(0, "grep -E '^Final Summary::%s=[0-9]+\\.[0-9]+$' report", decimals[i]);

    const char *report = read_file("report");
    const cJSON *observables = xb_json_get(case_at(take_result("r.json"), 0), "observables");
    const double sets = cJSON_GetArraySize(xb_json_get(observables, "set_residuals"));
    const double seconds = value_of(report, "Benchmark Time Summary::Total"), setup = value_of(report, "Setup Time");
    const double flops = value_of(report, "Operations Summary::Total with convergence overhead");
    const double overhead = setup + value_of(report, "Summary::Optimization phase");
    const double rating = value_of(report, decimals[0]);
    assert_near(rating / xb_json_number(observables, "rating_gflops"), 1, 1e-5);
    assert_near(rating / (flops / (seconds + sets * overhead / 10) / 1e9), 1, 3e-5);
    assert_near(value_of(report, decimals[1]) / (flops / (seconds + sets * (overhead - setup) / 10) / 1e9), 1, 3e-5);
    const double share = sets * value_of(report, "Optimized CG iterations per set") / 50 / seconds / 1e9;
    assert_near(value_of(report, "Raw Read B/W") / (1288618080 * share), 1, 2e-3);
    assert_near(value_of(report, "Raw Write B/W") / (297961016 * share), 1, 2e-3);
    assert_near(flops / sets / 208655312, 1, 1e-3);
    assert_near(value_of(report, "Total number of reference iterations"), 50 * sets, 0);
    assert_near(value_of(report, "Information::Number of Nonzero Terms"), 302680, 0);
    assert_near(value_of(report, "Number of Equations)"), 715, 1);
    expect_exit(0, "grep -c '^Call .[0-9]*. Scaled Residual' hpcg2*.txt");
    assert_near(strtod(out, NULL), sets, 0);
}

/* The sample is from a build with MPI, which has one more section. */
TEST(the_keys_are_those_of_the_reference_in_its_order) {
    const char *samples = data_or_skip("hpcg");
    expect_exit(0, XHPCG " 16 16 16 1 && cut -d= -f1 HPCG*.txt | grep -v ::Implementation > ours");
    expect_exit(0, "cut -d= -f1 '%s'/HPCG-Benchmark*.txt | grep -v '^DDOT Timing' | diff - ours", samples);
    expect_exit(0,
                "mask() { head -n 11 \"$1\" | sed -E 's/[0-9][-+.e0-9]*/N/g'; }; mask hpcg2*.txt > ours; "
                "mask '%s'/hpcg2*.txt | diff - ours",
                samples);
}

TEST(an_invalid_run_exits_4_and_its_file_has_no_rating) {
    expect_exit(4, XHPCG " 16 --inject wrong");
    assert_lacks(out, "HPCG result is VALID");
    expect_exit(0, "cat HPCG*.txt");
    assert_contains(out, "\nFinal Summary::HPCG result is=INVALID.\n");
    assert_contains(out, "::Result=FAILED\n");
    assert_lacks(out, "rating");
    assert_lacks(out, "nan");
}

static const char *report_after(const cJSON *record, double seconds, double memory_share) {
    static char last_lines[1024];
    cJSON *observables = json_at(record, "cases/0/observables");
    cJSON_ReplaceItemInObject(observables, "timed_seconds", cJSON_CreateNumber(seconds));
    cJSON_ReplaceItemInObject(observables, "memory_share", cJSON_CreateNumber(memory_share));
    xb_text report = {0};
    xb_run_view run;
    assert_ok(xb_view_run(record, &run, &last_error));
    xb_print_hpcg_report(&run, &report);
    xb_free_run_view(&run);
    xb_print(last_lines, sizeof last_lines, "%s", strstr(report.data, "Final Summary::Results are valid"));
    free(report.data);
    return last_lines;
}

TEST(the_file_says_whether_the_run_could_be_official) {
    expect_exit(0, XHPCG " 16 16 16 1 --out r.json");
    const cJSON *record = take_result("r.json");
    assert_contains(report_after(record, 1800, 0.25), "meets the conditions of an official one (1800 s, 25.0% of");
    assert_contains(report_after(record, 1799.9, 0.25), "run: it is timed for 1799 s, so give --rt=1800\n");
    assert_contains(report_after(record, 1801, 0.2499),
                    "run: it fills 24.9% of the memory, and a quarter takes --nx=24 --ny=24 --nz=24\n");
    assert_contains(report_after(record, 1801, 1e-9), "a quarter takes more ranks on each device\n");
}

/* The mock GPU has 64 MiB, of which a quarter lies between 32^3 and 40^3. */
TEST(the_size_that_a_dry_run_names_is_the_least_that_fills_a_quarter) {
    expect_exit(0, MOCK_XBENCH " hpcg 32 32 32 1800 --dry-run");
    assert_contains(out, "% of the memory, and a quarter takes --nx=40 --ny=40 --nz=40\n");
    expect_exit(0, MOCK_XBENCH " hpcg 40 40 40 1800 --dry-run");
    assert_contains(out, "This run meets the conditions");
    expect_exit(0, MOCK_XBENCH " hpcg 48 48 48 1800 --dry-run --ranks 1");
    assert_contains(out, "This size does not fit; a quarter of the memory takes --nx=40");
    expect_exit(0, XHPCG " 104 104 104 60 --dry-run --ranks 8 --device-memory 140GiB");
    assert_contains(out, "it fills 0.3% of the memory, and a quarter takes --nx=440 --ny=440 --nz=440");
    expect_exit(0, MOCK_XBENCH " hpcg 32 --out r.json");
    assert_near(number_at(take_result("r.json"), "cases/0/observables/memory_share"), 440.0 * 32768 / (64 << 20),
                0.005);
}

TEST(runs_in_one_folder_keep_their_own_files) {
    expect_exit(0, "for run in 1 2 3; do " XHPCG " 16 >/dev/null || exit; done; ls HPCG*.txt hpcg2*.txt out/* | wc -l");
    assert_string_equal(out, "9\n");
    expect_exit(0, "cat HPCG*.txt | grep -c 'You have selected the QuickPath option='");
    assert_string_equal(out, "3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(decks_are_read_as_people_write_them),
        IN_FOLDER(only_the_titles_may_be_in_another_encoding),
        IN_FOLDER(a_lone_number_after_the_time_gets_a_warning),
        IN_FOLDER(intels_flags_count_where_nothing_else_gives_the_size_or_time),
        IN_FOLDER(the_file_says_whether_the_run_could_be_official),
        IN_FOLDER(the_size_that_a_dry_run_names_is_the_least_that_fills_a_quarter),
        IN_FOLDER(a_bad_deck_exits_2_with_line_and_cause),
        IN_FOLDER(arguments_do_what_they_say),
        IN_FOLDER(bad_arguments_exit_2),
        IN_FOLDER(the_files_hold_what_parsers_need),
        IN_FOLDER(the_keys_are_those_of_the_reference_in_its_order),
        IN_FOLDER(an_invalid_run_exits_4_and_its_file_has_no_rating),
        IN_FOLDER(runs_in_one_folder_keep_their_own_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
