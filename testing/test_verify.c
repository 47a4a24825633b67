/* xbench verify and the reader. Every other test's results are verified too, by take_result. */
#include "support/decks.h"
#include "support/forgery.h"

#include "base/embedded.h"
#include "base/text.h"

#define VERIFY XBENCH " verify "

TEST(a_changed_field_is_named_even_under_a_right_digest) {
    static const char *const forgeries[][3] = {
        {"cases/2/seconds/median", "2e-4", "cases[2].seconds.median is 0.0002, but the samples give 0.000265"},
        {"cases/2/seconds/variance", "1e-12", "cases[2].seconds.variance"},
        {"cases/2/seconds/ci95/1", "0.0003", "cases[2].seconds.ci95[1]"},
        {"cases/2/seconds/samples/0/0", "1", "cases[2].seconds.me"},
        {"cases/2/seconds/samples/5", NULL, "cases[2].seconds.samples is a list of 5"},
        {"cases/2/seconds/samples/1/4", NULL, "cases[2].seconds.samples[1] is a list of 4"},
        {"cases/2/seconds", "null", "cases[2].seconds.samples is missing"},
        {"cases/3/gflops", "9000", "cases[3].gflops"},
        {"cases/3/gbytes_per_second", "9000", "cases[3].gbytes_per_second"},
        {"cases/3/conventional_gbytes_per_second", "9000", "cases[3].conventional_gbytes_per_second"},
        {"cases/3/fraction_of_triad", "1", "cases[3].fraction_of_triad"},
        {"cases/3/work/bytes", "2146617856", "cases[3].work.bytes is 2146617856, but the parameters give 1146617856"},
        {"cases/3/parameters/lattice", "\"32x32x32x32\"", "cases[3].work.flops"},
        {"cases/3/parameters/lattice", "\"15^4\"", "cases[3].parameters.lattice"},
        {"cases/3/parameters/process_grid", "\"1x1x1x2\"", "cases[3].parameters.process_grid"},
        {"cases/3/ranks", "2", "cases[3].ranks"},
        {"cases/3/each", "[]", "cases[3].each is a list of 0, but the run is on 1 rank"},
        {"cases/3/device", "\"Faster GPU\"", "cases[3].device"},
        {"cases/3/flags", "[]", "cases[3].flags"},
        {"cases/3/flags", "[\"cache-resident\", \"throttled\"]", "it should not hold \"cache-resident\""},
        {"cases/6/observables/true_residual", "[5]", "true_residual[0] is 5, but the limit of its check is 0.999"},
        {"cases/8/observables/true_residual", "5", "true_residual would have failed"},
        {"cases/8/observables/spectral_iterations", "[11, 3]", "spectral_iterations or"},
        {"settings/seed", "\"2\"", "deck is a text of several lines, but the settings have seed = 2"},
        {"cases/3/checks/2/value", "1", "cases[3].checks[2].passed"},
        {"cases/3/checks", "[]", "cases[3].status"},
        {"cases/3/status", "\"invalid\"", "cases[3].seconds is an object"},
        {"cases/6/observables/iterations", "[200]", "cases[6].work.flops"},
        {"cases/6/observables/seconds_per_iteration", "1e-3", "cases[6].observables.seconds_per_iteration"},
        {"cases/8/observables/rating_gflops", "1100", "cases[8].observables.rating_gflops"},
        {"cases/8/observables/setup_seconds", "0", "cases[8].observables.rating_gflops"},
        {"cases/8/parameters/note", "\"x\"", "a case of the rating has no keys"},
        {"system/devices/1/backend", "\"cuda\"", "an earlier device has that backend"},
        {"cases/15", NULL, "planned_cases is 16"},
        {"ratings/1/gbytes_per_second", "4100", "ratings[1].gbytes_per_second is 4100, but the cases give 4046.01"},
        {"ratings/0/families/icon", "4100", "ratings[0].families.icon"},
        {"ratings/0/efficiency", "1", "ratings[0].efficiency"},
        {"settings/warmup", "\"0\"", "ratings is a list of 2, but the run gets none: warmup is 0"},
        {"complete", "false", "the run gets none"},
        {"system/devices/0", "7", "system.devices[0] is 7, but the format has the type object"},
        {"cases/0/parameters", "[\"x\"]", "cases[0].parameters is a list of 1"},
        {"cases/3/checks/2/limit", "1", "cases[3].checks[2].limit is 1, but that of error_before_timing is 1e-05"},
        {"cases/8/checks/5", NULL, "cases[8].checks is a list of 21, but it lacks mg_error_before_timing"},
        {"cases/15/checks/5/name", "\"other\"", "it lacks error_after_timing"},
        {"cases/3/checks/2/value", "-1", "no check has a negative value"},
        {"format_version", "2", "it lacks idle_samples_after_timing"},
        {"cases/15/label", "\"other\"", "cases[15] is no case of its section [icon.chain2]"},
        {"deck", "\"\"", "begins with [run]"},
        {"xbench", NULL, "xbench is missing"},
    };
    for (size_t i = 0; i < XB_COUNT(forgeries); i++) {
        const cJSON *result = parse_file(RATED_SAMPLE);
        change(result, forgeries[i][0], forgeries[i][1]);
        write_sealed("r.json", result);
        expect_exit(7, VERIFY "r.json");
        assert_contains(out, forgeries[i][2]);
    }
}

TEST(the_deck_is_held_against_the_settings_and_the_cases) {
    static const char *const edits[][3] = {
        {"48x48x48x48", "8x8x8x8", "cases[2] has lattice = 48x48x48x48, and not 8x8x8x8"},
        {"\niterations = 100", "\niterations = auto", "cases[6] has iterations = 100, and not auto"},
        {"48x48x48x48", "auto", "cases[2] has lattice = 48x48x48x48, and not auto"},
        {"seed = 1", "seed = 1\nseed = 7", "its [run] has seed twice"},
        {"precision = fp32", "precision = fp32, fp64", "cases[4] is no case of its section"},
        {"seed = 1", "seed = 1\nnew = 7", "the settings lack new"},
        {"seed = 1", "seed = 1\n# the fastest machine", "the settings lack # the fastest machine"},
        {"rounds = 6", "rounds = 60", "the settings have rounds = 6"},
        {"cuda, opencl", "cuda", "the run was on opencl"},
        {"cuda, opencl", "cuda, opencl, hip", "the run was not on hip"},
        {"[icon.chain2]", "[icon.chain3]", "cases[14] is no case of its section [icon.chain3]"},
        {"[hpcg.cg]", "[hpcg.cg]\nnew = 1", "cases[8] is no case"},
        {"fusion = fused", "fusion = fused, separate", "planned_cases is 16, but the deck gives 18"},
    };
    for (size_t i = 0; i < XB_COUNT(edits); i++) {
        const cJSON *result = parse_file(RATED_SAMPLE);
        edit_deck(result, edits[i][0], edits[i][1]);
        write_sealed("r.json", result);
        expect_exit(7, VERIFY "r.json");
        assert_contains(out, edits[i][2]);
    }
}

TEST(a_solver_must_have_made_its_count_and_filled_its_time) {
    write_file("deck.ini", ONE_SAMPLE
               "[staggered.cg]\nlattice = 4^4\nmass = 0.5\niterations = 9\n[hpcg.cg]\nsize = 8^3\ntime = 20ms\n");
    expect_exit(0, MOCK_XBENCH " deck.ini --out ok.json");
    const cJSON *result = parse_file("ok.json");
    assert_true(number_at(result, "cases/1/observables/timed_seconds") >= 0.02);
    change(result, "cases/1/parameters/time", "\"1800s\"");
    write_sealed("r.json", result);
    expect_exit(7, VERIFY "r.json");
    assert_contains(out, "less than the 1800 s that were asked for");
    change(result, "cases/0/parameters/iterations", "\"100\"");
    write_sealed("r.json", result);
    expect_exit(7, VERIFY "r.json");
    assert_contains(out, "the 100 iterations that were asked for");
}

TEST(a_limit_is_not_raised_through_a_tolerance_that_the_deck_left_open) {
    write_file("deck.ini", ONE_SAMPLE "[staggered.cg]\nlattice = 4^4\nmass = 0.5\ntolerance = 0.1\n");
    expect_exit(0, MOCK_XBENCH " deck.ini --out ok.json");
    const cJSON *result = parse_file("ok.json");
    edit_deck(result, "tolerance = 0.1", "tolerance = auto");
    write_sealed("r.json", result);
    expect_exit(7, VERIFY "r.json");
    assert_contains(out, "has tolerance = 0.1, and not auto");
}

TEST(an_invalid_case_does_not_pass_for_skipped) {
    write_file("deck.ini", ONE_SAMPLE "[stream.launch]\n");
    expect_exit(4, MOCK_XBENCH " deck.ini --inject wrong --out bad.json");
    const cJSON *result = parse_file("bad.json");
    change(result, "cases/0/status", "\"skipped\"");
    write_sealed("r.json", result);
    expect_exit(7, VERIFY "r.json");
    assert_contains(out, "the case has checks, so it ran");
}

TEST(the_digest_covers_the_rest) {
    expect_exit(7, "sed 's/\"vm\"/\"other\"/' '" RATED_SAMPLE "' >r.json && " VERIFY "'" RATED_SAMPLE "' r.json");
    assert_contains(out, "rated 4065 GB/s on cuda, 4046 GB/s on opencl (rules 1, 1 rank, hpcg.cg of revision "
                         "1)\nFAILED: r.json: sha256 is");
    assert_contains(out, "\nFAILED: 1 of 2 files verify\n");
    static const char *const others[] = {"compare r.json", "report r.json", "submit r.json --site s.ini"};
    for (size_t i = 0; i < XB_COUNT(others); i++) {
        expect_exit(7, XBENCH " %s", others[i]);
        assert_contains(err, "r.json fails verification: sha256");
    }
}

TEST(a_file_saved_otherwise_gives_the_same_answer) {
    static const char *const filters[] = {
        "tr -d '\\t\\n'",
        "sed 's/$/\\r/'",
        "(printf '\\357\\273\\277'; cat)",
        "sed 's|/|\\\\/|g; s/vm/\\\\u0076m/'",
    };
    expect_exit(0, "cp '" RATED_SAMPLE "' r.json && " XBENCH " report r.json --format csv");
    const char *expected = out;
    for (size_t i = 0; i < XB_COUNT(filters); i++) {
        expect_exit(0, "%s <'" RATED_SAMPLE "' >r.json && " XBENCH " report r.json --format csv", filters[i]);
        assert_string_equal(out, expected);
    }
}

TEST(what_is_no_result_is_refused_with_the_cause) {
    static const char *const inputs[][2] = {
        {": >r.json", "it is empty"},
        {"head -c 5000 ok.json >r.json", "cut short"},
        {"echo '[run]' >r.json", "no xbench result"},
        {"echo '{\"a\": 1}' >r.json", "no xbench result"},
        {"echo '{\"a\" 1}' >r.json", "not JSON at line 1"},
        {"yes '{\"a\":' | head -n 100000 >r.json", "nested more than 32 deep"},
        {"cat ok.json ok.json >r.json", "more text follows"},
        {"sed 's/\"format_version\":\t1/\"format_version\": 3/' ok.json >r.json", "format_version is 3"},
        {"sed 's/\"started\"/\"complete\"/' ok.json >r.json", "\"complete\" appears twice"},
        {"sed 's/\"planned_cases\":\t16/&e999/' ok.json >r.json", "planned_cases is too large"},
        {"sed 's/\"vm\"/\"vm\\\\u0000x\"/' ok.json >r.json", "is not UTF-8 text"},
        {"sed 's/\"vm\"/\"\\xff\"/' ok.json >r.json", "is not UTF-8 text"},
        {"iconv -t UTF-16 ok.json >r.json", "is not UTF-8 text"},
        {"truncate -s 257M r.json", "larger than 256 MiB"},
        {"rm r.json", "No such file"},
        {"mkdir r.json", "holds no .json file"},
    };
    expect_exit(0, "cp '" RATED_SAMPLE "' ok.json");
    for (size_t i = 0; i < XB_COUNT(inputs); i++) {
        expect_exit(2, "%s; " VERIFY "r.json", inputs[i][0]);
        assert_contains(err, inputs[i][1]);
        expect_exit(2, XBENCH " report ok.json r.json");
        assert_contains(err, inputs[i][1]);
        assert_string_equal(out, "");
    }
}

TEST(files_that_a_result_names_are_not_opened) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    change(result, "ratings", "[]");
    edit_deck(result, "gauge = random", "gauge = /no/such/gauge");
    edit_deck(result, "grid = torus:594x514", "grid = /no/such/grid");
    for (int backend = 0; backend < 2; backend++) {
        change(case_at(result, 2 + backend), "parameters/gauge", "\"/no/such/gauge\"");
        change(case_at(result, 10 + backend), "parameters/grid", "\"/no/such/grid\"");
    }
    write_sealed("r.json", result);
    expect_exit(0, VERIFY "r.json");
    assert_contains(out, "of 2 cases are taken on trust");
    change(result, "cases/2/parameters/gauge", "\"r.json\"");
    write_sealed("r.json", result);
    expect_exit(7, VERIFY "r.json");
    assert_contains(out, "r.json is not read");
}

TEST(every_built_in_deck_verifies) {
    static const char *const smaller[][2] = {
        {"[staggered.dslash", "staggered.dslash.lattice=4^4"},
        {"[staggered.cg", "staggered.cg.lattice=4^4 --set staggered.cg.mass=0.5 --set staggered.cg.iterations=9"},
        {"[hisq.links", "hisq.links.lattice=2^4 --set hisq.cg.lattice=2^4 --set hisq.multishift.lattice=2^4"},
        {"[hisq.dslash", "hisq.dslash.lattice=2^4"},
        {"[clover.dslash", "clover.dslash.lattice=2^4"},
        {"[clover.bicgstab", "clover.bicgstab.lattice=2^4"},
        {"[mobius.dslash", "mobius.dslash.lattice=2^4"},
        {"[mobius.cg", "mobius.cg.lattice=2^4"},
        {"[run]\nduration", "run.duration=0"},
        {"[hpcg.cg", "hpcg.cg.size=8^3 --set hpcg.cg.time=0"},
        {"[icon.nabla4", "icon.nabla4.grid=torus:8x8"},
        {"[icon.interpolate", "icon.interpolate.grid=torus:8x8"},
        {"[icon.verts2cells", "icon.verts2cells.grid=torus:8x8"},
        {"[icon.chain2", "icon.chain2.grid=torus:8x8"},
        {"[icon.chain3", "icon.chain3.grid=torus:8x8"},
        {"[icon.vertical_solve", "icon.vertical_solve.grid=torus:8x8"},
        {"[stream.triad alone", "alone.duration=0 --set each.duration=0"},
        {"[particles", "particles.react.particles=999"},
    };
    for (const xb_embedded_file *deck = xb_deck_files; deck->name; deck++) {
        char options[1024] = "--set run.rounds=1 --set run.samples=2 --set run.warmup=0 --set run.sample_time=1us";
        for (size_t i = 0; i < XB_COUNT(smaller); i++)
            if (strstr(deck->text, smaller[i][0]))
                xb_list_add(options, sizeof options, " --set ", smaller[i][1]);
        expect_exit(0, MOCK_XBENCH " %s --backend cuda %s && " VERIFY "out", deck->name, options);
    }
    assert_contains(out, "VERIFIED: 8 of 8 files verify");
}

TEST(results_follow_the_published_schema) {
    program_or_skip("jsonschema");
    write_file("deck.ini", ONE_SAMPLE EVERY_BENCHMARK);
    write_file("site.ini", "site = a\nsystem = b\ncontact = c\nchanges = none\n");
    expect_exit(0, XBENCH " deck.ini --backend cpu --out valid.json && " XBENCH " submit '" RATED_SAMPLE
                          "' --site site.ini --redact --out s.json");
    expect_exit(4, XBENCH " deck.ini --backend cpu --inject nan --out invalid.json");
    expect_exit(0, VERIFY "--schema >schema && cmp schema '" SOURCE_FOLDER "/docs/result.schema.json' && "
                          "jsonschema -i valid.json -i invalid.json -i s.json -i '" RATED_SAMPLE "' -i '" SAMPLES_FOLDER
                          "/result-1.json' schema");
    expect_exit(1, "sed 's/\"valid\"/\"fine\"/' valid.json >odd.json && jsonschema -i odd.json schema");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_changed_field_is_named_even_under_a_right_digest),
        IN_FOLDER(the_deck_is_held_against_the_settings_and_the_cases),
        IN_FOLDER(a_solver_must_have_made_its_count_and_filled_its_time),
        IN_FOLDER(a_limit_is_not_raised_through_a_tolerance_that_the_deck_left_open),
        IN_FOLDER(an_invalid_case_does_not_pass_for_skipped),
        IN_FOLDER(the_digest_covers_the_rest),
        IN_FOLDER(a_file_saved_otherwise_gives_the_same_answer),
        IN_FOLDER(what_is_no_result_is_refused_with_the_cause),
        IN_FOLDER(files_that_a_result_names_are_not_opened),
        IN_FOLDER(every_built_in_deck_verifies),
        IN_FOLDER(results_follow_the_published_schema),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
