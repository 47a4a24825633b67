/* Studies on some of a job's ranks, and the deck `node`. */
#include "support/forgery.h"
#include "support/ranks.h"

#include "base/text.h"
#include "harness/scaling.h"

static const cJSON *run_mock(int status, int ranks, const char *settings, const char *arguments) {
    expect_exit(status, "%s %s -n %d " MOCK_XBENCH " %s --backend cuda --out r.json", settings, mpirun_or_skip(), ranks,
                arguments);
    return take_result("r.json");
}

TEST(counts_of_ranks_rise_and_end_with_the_job) {
    unsigned counts[XB_MAX_RANK_COUNTS];
    assert_int_equal(xb_list_rank_counts((const uint64_t[]){3, XB_DOUBLING_RANKS, XB_ALL_RANKS}, 3, 6, counts), 5);
    assert_memory_equal(counts, ((const unsigned[]){1, 2, 3, 4, 6}), 5 * sizeof *counts);
    assert_int_equal(xb_list_rank_counts((const uint64_t[]){XB_DOUBLING_RANKS}, 1, 1, counts), 1);
}

#define STRONG_STUDIES                                                                                                 \
    ONE_SAMPLE "ranks = doubling\nscaling = strong\n"                                                                  \
               "[stream.dot]\nsize = 96000\n[particles.react]\nparticles = 1200\ncells = 60\n"                         \
               "[staggered.update]\nlattice = 4x4x4x12\n[staggered.dslash]\nlattice = 4x4x4x12\nsource = formula\n"    \
               "[hpcg.spmv]\nsize = 16x8x24\n[icon.chain2]\ngrid = torus:24x18, icosahedron:R2B1\nlevels = 3\nfill = " \
               "formula\n"

/* The ranks alternate between two nodes, so the two that share a case are 0 and 2, and are peers. */
TEST(a_strong_study_solves_one_problem_on_each_number_of_ranks) {
    static const char *const sizes[][3] = {
        {"96kB", "48kB", "32kB"},           {"1200", "600", "400"},
        {"4x4x4x12", "4x4x4x6", "4x4x4x4"}, {"4x4x4x12", "4x4x4x6", "4x4x4x4"},
        {"16x8x24", "8x8x24", "16x8x8"},    {"torus:24x18", "torus:12x18", "torus:8x18"},
        {"icosahedron:R2B1", "1/2", "1/3"}};
    write_file("deck.ini", STRONG_STUDIES);
    const cJSON *result = run_mock(0, 3, "MOCK_GPUS=3 MOCK_NODES=010", "deck.ini");
    assert_int_equal(case_count(result), 3 * XB_COUNT(sizes));
    for (int i = 0; i < case_count(result); i++) {
        const cJSON *entry = case_at(result, i), *first = case_at(result, i - i % 3);
        assert_near(xb_json_number(entry, "ranks"), i % 3 + 1, 0);
        assert_string_equal(xb_json_text(entry, "whole"), sizes[i / 3][0]);
        assert_string_equal(xb_json_text(entry, "part"), sizes[i / 3][i % 3]);
        assert_near(number_at(entry, "work/bytes"), number_at(first, "work/bytes"), 0);
        const cJSON *probe = xb_json_get(xb_json_get(first, "observables"), "probe");
        const char *path = cJSON_IsArray(probe) ? "observables/probe/0" : "observables/probe";
        if (probe)
            assert_near(number_at(entry, path), number_at(first, path), 1e-9);
        if (entry == first) {
            assert_null(xb_json_get(entry, "speedup"));
            continue;
        }
        const double speedup = number_at(first, "seconds/median") / number_at(entry, "seconds/median");
        assert_near(xb_json_number(entry, "speedup") / speedup, 1, 1e-12);
        assert_near(xb_json_number(entry, "efficiency") / speedup, 1.0 / (i % 3 + 1), 1e-12);
    }
    assert_string_equal(text_at(result, "cases/1/communication/sums"), "peer");
    assert_string_equal(text_at(result, "cases/2/communication/sums"), "host");

    static const char *const edits[][3] = {
        {"cases/1/efficiency", "1", "efficiency"},   {"cases/4/baseline", "0", "baseline"},
        {"cases/10/whole", "\"4x4x4x24\"", "whole"}, {"cases/10/part", "\"4x4x4x12\"", "part"},
        {"cases/1/mode", "\"each\"", "each"},        {"cases/0/scaling", "\"weak\"", "scaling"}};
    for (size_t i = 0; i < XB_COUNT(edits); i++) {
        cJSON *forged = cJSON_Duplicate(result, true);
        change(forged, edits[i][0], edits[i][1]);
        write_sealed("forged.json", forged);
        cJSON_Delete(forged);
        expect_exit(7, XBENCH " verify forged.json");
        assert_contains(out, edits[i][2]);
    }
}

TEST(a_weak_study_grows_the_problem_and_shares_the_ceiling) {
    write_file("deck.ini",
               ONE_SAMPLE "[hpcg.cg]\nsize = 8^3\ntime = 0\nranks = 2, 1\n[stream.copy]\nsize = 8000\nranks = 1\n"
                          "[stream.copy own]\nsize = 8000\nmode = each\n");
    const cJSON *result = run_mock(0, 2, "MOCK_GPUS=2", "deck.ini --set run.ceiling=on --set run.slow_margin=100%");
    assert_string_equal(text_at(result, "cases/2/whole"), "16x8x8");
    assert_string_equal(text_at(result, "cases/2/part"), "8x8x8");
    assert_near(number_at(result, "cases/2/efficiency") * 2 * number_at(result, "cases/1/observables/rating_gflops") /
                    number_at(result, "cases/2/observables/rating_gflops"),
                1, 1e-12);
    assert_near(number_at(result, "cases/3/fraction_of_triad") * number_at(result, "cases/0/gbytes_per_second") /
                    number_at(result, "cases/3/gbytes_per_second"),
                2, 1e-12);
    assert_int_equal(length_of(case_at(result, 4), "each"), 2);
}

TEST(a_split_that_does_not_exist_names_the_nearest) {
    write_file("deck.ini", "[run]\nscaling = strong\nranks = 1, 3\n[wilson.cg]\nlattice = 16^4\n[hpcg.cg]\nsize = 8^3\n"
                           "[icon.nabla4]\ngrid = torus:20x10\n[stream.copy]\nsize = 8000\n");
    expect_exit(0, XBENCH " deck.ini --dry-run --ranks 3 --backend cuda");
    assert_contains(out,
                    "16x16x16x16 cannot be split among 3 ranks; the nearest that can are 16x16x16x12 and 16x16x16x18");
    assert_contains(out, "8x8x8 cannot be split among 3 ranks; the nearest that can is 8x8x24");
    assert_contains(out, "the nearest that can are torus:18x10 and torus:24x10");
    assert_contains(out, "the nearest that can are 7992B and 8016B");
    write_file("deck.ini", ONE_SAMPLE "scaling = strong\nranks = doubling\n[staggered.dslash]\nlattice = 2x2x2x4\n");
    const cJSON *result = run_mock(0, 3, "", "deck.ini");
    assert_string_equal(text_at(result, "cases/2/status"), "skipped");
    assert_contains(text_at(result, "cases/2/reason"), "the nearest that can is 2x2x2x6");
}

/* The links of a Dslash on 128^4 take 96 GiB, and its two vectors 12. */
TEST(a_dry_run_says_how_many_ranks_a_strong_case_needs) {
    write_file("deck.ini", "[staggered.dslash]\nlattice = 128^4\nscaling = strong\n");
    expect_exit(0, XBENCH " deck.ini --dry-run --ranks 2 --backend cuda --device-memory 16GiB");
    assert_contains(out, "does not fit; needs at least 8 ranks of 16.0 GiB");
    expect_exit(0, XBENCH " deck.ini --dry-run --ranks 2 --backend cuda --device-memory 64GiB");
    assert_contains(out, "  needs at least 2 ranks of 64.0 GiB");
    expect_exit(2, XBENCH " deck.ini --dry-run --ranks 2 --device-memory 80");
    assert_contains(err, "give a unit");
    expect_exit(2, XBENCH " deck.ini --device-memory 80GiB");
}

TEST(ranks_that_the_job_lacks_are_refused) {
    static const char *const refused[][2] = {
        {"[stream.copy]\nranks = 1, 2\n", "deck.ini:2: ranks: 2 is more than the 1 that this job has"},
        {"[run]\nranks = doubeling\n[stream.copy]\n", "doubling"},
        {"[run]\nranks = 0\n[stream.copy]\n", "deck.ini:2: ranks: "},
        {"[stream.copy]\nscaling = weak\nScaling = strong\n", "scaling is repeated"},
    };
    for (size_t i = 0; i < XB_COUNT(refused); i++) {
        write_file("deck.ini", refused[i][0]);
        expect_exit(2, XBENCH " deck.ini --backend cpu");
        assert_contains(err, refused[i][1]);
    }
    write_file("deck.ini", "[hpcg.cg]\nranks = doubling\nprocess_grid = 2x2x1\n");
    expect_exit(2, XBENCH " deck.ini --dry-run --ranks 4");
    assert_contains(err, "process_grid: 2x2x1 has 4 ranks, and `ranks` asks for 1");
    write_file("deck.ini", "[stream.copy]\nmode = each\nranks = doubling\n");
    expect_exit(0, XBENCH " deck.ini --dry-run --backend cpu");
    assert_contains(err, "deck.ini:3: ranks = doubling is overridden by mode = each in [stream.copy]");
}

/* The third rank refuses every stream.copy, and notes each launch in a file. */
TEST(ranks_that_sit_out_launch_nothing_and_outlast_a_failure) {
    write_file("deck.ini",
               ONE_SAMPLE "backend = cuda\nranks = 1, 2\n[stream.copy]\nsize = 8000\n[stream.dot]\nsize = 8000\n");
    expect_exit(1,
                "MOCK_GPUS=3 %s -n 1 " MOCK_XBENCH
                " deck.ini --out r.json : -n 1 env MOCK_FAULT=refuse MOCK_TRACE=second " MOCK_XBENCH
                " run : -n 1 env MOCK_TRACE=third " MOCK_XBENCH " run",
                mpirun_or_skip());
    assert_true(exists("second"));
    assert_false(exists("third"));
    const cJSON *result = take_result("r.json");
    assert_string_equal(text_at(result, "cases/0/status"), "valid");
    assert_contains(text_at(result, "cases/1/reason"), "rank 1 on ");
    assert_string_equal(text_at(result, "cases/3/status"), "valid");
}

/* The sizes are cut down, and the deck gains a case in which the second rank's device is really slow. */
TEST(the_node_deck_shows_each_device_and_names_the_slow_one) {
    expect_exit(0, XBENCH
                " decks node | sed -E 's/^(lattice +=).*/\\1 4^4/; s/^(size +=).*/\\1 16x8x8/; s/^(time +=).*/\\1 0/; "
                "s/^(duration +=).*/\\1 20ms/; s/^iterations.*/iterations = 9\\nmass = 1/' >deck.ini");
    static const char slow_case[] =
        "[stream.copy alone]\nmode = alone\nsize = 8000\n[stream.copy each]\nmode = each\nsize = 8000\n";
    expect_exit(0, "printf '%s' >>deck.ini", slow_case);
    expect_exit(
        5,
        "export MOCK_GPUS=2 MOCK_THROTTLE=0 LD_LIBRARY_PATH='" BUILD_FOLDER
        "/testing/nvml'; %s -n 1 env MOCK_DELAY=1000 " MOCK_XBENCH
        " deck.ini --backend cuda --out r.json --set icon.chain2.grid=torus:8x8 --set stream.triad.size=8000 --set "
        "comm.host.size=8000 --set comm.pair.size=1024 --set run.ceiling=off --set run.tuning=off --set run.rounds=2 "
        "--set run.warmup=0 --set run.sample_time=100us --set run.slow_margin=80%% : -n 1 env "
        "MOCK_DELAY=20000 " MOCK_XBENCH " run >said",
        mpirun_or_skip());
    expect_exit(0, "tr -s ' ' <said");
    assert_contains(out, " stream triad staggered dslash hpcg cg icon chain2 comm.host stream copy\n"
                         " rank host UUID alone all alone all alone all alone all all alone all W C\n");
    assert_contains(out, "pairs of comm.pair");
    assert_contains(out, "efficiency");
    assert_contains(strstr(out, "\nSLOW: 25 of 25 cases valid"), "rank 1 on ");
    expect_exit(0, "grep -E '^ +1 .* 0000:fd:1f.0 .* slow [0-9.]+ +slow [0-9.]+ +- +[0-9-]+$' said");
    expect_exit(0, XBENCH " report r.json --format html");
    assert_contains(out, "<h2 id='devices'>");
    assert_contains(out, "colspan='2'>stream ");
    assert_contains(out, "<span class='bad'>Rank 1 on ");
    assert_contains(out, "<h3>Each rank alone</h3>");
    expect_exit(0, XBENCH " check r.json --template >limits.ini && " XBENCH " check r.json --require limits.ini");
    take_result("r.json");
}

/* The mock notes the rank of each timed sample in one file. */
TEST(ranks_that_are_timed_alone_take_turns) {
    write_file("deck.ini",
               ONE_SAMPLE "mode = alone\nslow_margin = 99%\n[stream.copy]\nsize = 8000\nduration = 100ms\n");
    const cJSON *result = run_mock(0, 3, "MOCK_GPUS=3 MOCK_DELAY=5000 MOCK_SAMPLES=samples", "deck.ini");
    assert_int_equal(length_of(case_at(result, 0), "each"), 3);
    expect_exit(0, "uniq samples | tr -d '\\n'");
    assert_string_equal(out, "012");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_of_ranks_rise_and_end_with_the_job),
        IN_FOLDER(a_strong_study_solves_one_problem_on_each_number_of_ranks),
        IN_FOLDER(a_weak_study_grows_the_problem_and_shares_the_ceiling),
        IN_FOLDER(a_split_that_does_not_exist_names_the_nearest),
        IN_FOLDER(a_dry_run_says_how_many_ranks_a_strong_case_needs),
        IN_FOLDER(ranks_that_the_job_lacks_are_refused),
        IN_FOLDER(ranks_that_sit_out_launch_nothing_and_outlast_a_failure),
        IN_FOLDER(the_node_deck_shows_each_device_and_names_the_slow_one),
        IN_FOLDER(ranks_that_are_timed_alone_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
