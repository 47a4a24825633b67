/* What the harness does with several ranks: binding, failures, sweeps and plans. */
#include "support/decks.h"
#include "support/ranks.h"

#include "base/text.h"
#include "harness/statistics.h"
#include "workloads/hpcg/process_grid.h"

#define SMALL_COPY "[stream.copy]\nsize = 80kB\n"

/* Each rank adds its exit code to the file `codes`. */
#define NOTING_MOCK "sh -c \"" MOCK_XBENCH " deck.ini --out r.json; echo \\$? >>codes\""

static const cJSON *rank_at(const cJSON *result, int rank) {
    return cJSON_GetArrayItem(xb_json_get(xb_json_get(result, "system"), "ranks"), rank);
}

static const cJSON *device_of(const cJSON *result, int rank, int backend) {
    return cJSON_GetArrayItem(xb_json_get(rank_at(result, rank), "devices"), backend);
}

TEST(a_build_without_mpi_refuses_to_be_one_of_several) {
    expect_exit(2, "%s -n 2 '" BUILD_FOLDER "/testing/xbench-without-mpi' run", mpirun_or_skip());
    assert_contains(err, "built without MPI");
    assert_false(exists("out"));
    expect_exit(2, "%s -n 1 env OMPI_COMM_WORLD_SIZE=2 " XBENCH " run", mpirun_or_skip());
    assert_contains(err, "but MPI sees only one");
    expect_exit(2, "PALS_RANKID=3 '" BUILD_FOLDER "/testing/xbench-without-mpi' run");
    assert_contains(err, "one of several ranks (PALS_RANKID=3)");
}

TEST(ranks_bind_whether_they_see_one_gpu_or_all) {
    write_file("deck.ini", ONE_SAMPLE "backend = cuda, opencl\n" SMALL_COPY);
    expect_exit(0, "MOCK_GPUS=3 %s -n 3 " MOCK_XBENCH " deck.ini --out all.json", mpirun_or_skip());
    assert_lacks(out, "share a GPU");
    expect_exit(0,
                "MOCK_GPUS=3 %s -n 1 env MOCK_VISIBLE=0 " NOTING_MOCK " : -n 1 env MOCK_VISIBLE=1 " NOTING_MOCK
                " : -n 1 env MOCK_VISIBLE=2 " NOTING_MOCK,
                mpirun_or_skip());
    assert_lacks(out, "share a GPU");
    const cJSON *results[] = {take_result("all.json"), take_result("r.json")};
    for (int i = 0; i < 12; i++) {
        const cJSON *device = device_of(results[i / 6], i % 3, i / 3 % 2);
        assert_int_equal(xb_json_text(device, "pci_address")[6], "edc"[i % 3]);
        assert_true(cJSON_IsFalse(xb_json_get(device, "shared")));
    }
}

TEST(ranks_that_share_a_gpu_or_cores_are_reported) {
    write_file("deck.ini", ONE_SAMPLE SMALL_COPY);
    expect_exit(0,
                "MOCK_GPUS=2 %s -n 3 env OMP_NUM_THREADS=$(env -u OMP_NUM_THREADS nproc) " MOCK_XBENCH
                " - --out r.json <deck.ini",
                mpirun_or_skip());
    assert_contains(err, "warning: ranks 0, 2 share a GPU");
    assert_contains(out, "; ranks 0, 2 share a GPU; ranks 0, 1, 2 have threads that share cores;");
    const cJSON *result = take_result("r.json");
    assert_true(cJSON_IsTrue(xb_json_get(device_of(result, 2, 0), "shared")));
    assert_true(cJSON_IsTrue(xb_json_get(rank_at(result, 1), "shares_cores")));
    assert_int_equal(case_count(result), 1);
    expect_exit(3, "%s -n 2 " MOCK_XBENCH " deck.ini --set stream.copy.size=20MiB", mpirun_or_skip());
    assert_contains(err, "32.0 MiB is free for this rank");
}

TEST(ranks_with_other_backends_are_refused) {
    write_file("deck.ini", ONE_SAMPLE SMALL_COPY);
    expect_exit(0, "%s -n 1 " NOTING_MOCK " : -n 1 env MOCK_FAULT=no-cuda " NOTING_MOCK, mpirun_or_skip());
    assert_string_equal(read_file("codes"), "3\n3\n");
    assert_contains(err, "would run on cuda, but rank 1 on ");
}

TEST(a_set_up_that_fails_on_one_rank_ends_all_with_its_message) {
    write_file("deck.ini", ONE_SAMPLE "[hpcg.cg]\nsize = 24^3\ntime = 0\n");
    expect_exit(0, "MOCK_GPUS=3 %s -n 2 " NOTING_MOCK " : -n 1 env MOCK_FAULT=memory-taken " NOTING_MOCK,
                mpirun_or_skip());
    assert_string_equal(read_file("codes"), "3\n3\n3\n");
    assert_contains(err, ": rank 2 on ");
    assert_contains(xb_json_text(case_at(take_result("r.json"), 0), "reason"), "the mock is out of memory");
}

/* The failing call moves through set-up, checks, exchanges and sums, from one case to the next. */
TEST(a_failure_at_any_point_fails_only_its_case) {
    static const char *const sections[] = {"hpcg.cg %d]\nsize = 8^3\ntime = 0",
                                           "staggered.cg %d]\nlattice = 4^4\nmass = 2",
                                           "icon.chain2 %d]\ngrid = torus:64x64\nlevels = 40"};
    enum { CASES = 60 };
    char deck[8192] = ONE_SAMPLE, section[128];
    for (int i = 0; i < CASES; i++) {
        xb_print(section, sizeof section, sections[i % 3], i);
        xb_list_add(deck, sizeof deck, "\n[", section);
    }
    write_file("deck.ini", deck);
    expect_exit(
        0, "MOCK_GPUS=3 %s -n 1 " NOTING_MOCK " : -n 1 env MOCK_FAULT=wandering " NOTING_MOCK " : -n 1 " NOTING_MOCK,
        mpirun_or_skip());
    assert_string_equal(read_file("codes"), "3\n3\n3\n");
    const cJSON *result = take_result("r.json");
    int failed = 0;
    for (int i = 0; i < CASES; i++) {
        if (strcmp(xb_json_text(case_at(result, i), "status"), "valid") == 0)
            continue;
        assert_contains(xb_json_text(case_at(result, i), "reason"), "rank 1 on ");
        assert_contains(xb_json_text(case_at(result, i), "reason"), "the mock fails this call");
        failed++;
    }
    assert_in_range(failed, CASES / 2, CASES - 5);
}

TEST(a_config_that_one_rank_refuses_is_dropped_by_all) {
    write_file("deck.ini", ONE_SAMPLE "[icon.nabla4]\ngrid = torus:64x64\naddressing = structured\nlevels = 4");
    expect_exit(0,
                "MOCK_GPUS=2 %s -n 1 " MOCK_XBENCH
                " deck.ini --set run.tuning=on : -n 1 env MOCK_FAULT=refuse-shape " MOCK_XBENCH " run",
                mpirun_or_skip());
    assert_contains(out, "VALID: 1 of 1");
}

TEST(a_signal_to_one_rank_stops_all_and_keeps_the_finished_cases) {
    write_file("deck.ini", ONE_SAMPLE "[stream.dot]\nsize = 80kB\n" SMALL_COPY "[stream.launch]");
    expect_exit(0, "%s -n 1 " NOTING_MOCK " : -n 1 env MOCK_FAULT=sigterm " NOTING_MOCK, mpirun_or_skip());
    assert_string_equal(read_file("codes"), "1\n1\n");
    assert_contains(out, "INCOMPLETE: 1 of 3 cases valid");
    assert_contains(xb_json_text(take_result("r.json"), "stopped"), "interrupted by SIGTERM");
}

TEST(damage_on_the_last_rank_fails_every_benchmark) {
    write_file("deck.ini", ONE_SAMPLE FIRST_BENCHMARKS OTHER_QCD
               "[hisq.links]\nlattice = 4^4\n[hisq.multishift]\nlattice = 4^4\nmass = 1\nshifts = "
               "2\n[clover.bicgstab]\nlattice = 2^4\n[mobius.dslash]\nlattice = 2^4\n"
               "[hpcg.cg]\nsize = 8^3\ntime = 0\n" HPCG_OPERATORS
               "[icon.chain2]\ngrid = icosahedron:R2B0\n[icon.chain3]\ngrid = torus:10x9\nboundary = halo\n");
    const cJSON *result = run_on_ranks(4, 3, "--backend cpu --inject wrong");
    assert_contains(out, "INVALID: 0 of 19");
    assert_contains(xb_json_text(case_at(result, 0), "reason"), "rank 2: error_before_timing");
}

TEST(a_process_grid_must_fit_the_ranks) {
    write_file("deck.ini", "[hpcg.spmv]\nprocess_grid = 2x2x1");
    expect_exit(2, "%s -n 3 " XBENCH " deck.ini", mpirun_or_skip());
    assert_contains(err, "xbench: deck.ini:2: process_grid: 2x2x1 has 4 ranks, and this run has 3");
    assert_false(exists("out"));
}

static const cJSON *run_per_rank(int status, const char *fault) {
    write_file("deck.ini", BRIEF_RUN_ALONE "mode = each\nslow_margin = 50%\n" SMALL_COPY "[stream.launch]");
    expect_exit(0,
                "rm -f codes; MOCK_GPUS=4 MOCK_DELAY=10000 %s -n 2 " NOTING_MOCK " : -n 1 env %s " NOTING_MOCK
                " : -n 1 " NOTING_MOCK,
                mpirun_or_skip(), fault);
    char codes[16];
    xb_print(codes, sizeof codes, "%d\n%d\n%d\n%d\n", status, status, status, status);
    assert_string_equal(read_file("codes"), codes);
    return take_result("r.json");
}

static const cJSON *figures_of(const cJSON *result, int rank) {
    return cJSON_GetArrayItem(xb_json_get(case_at(result, 0), "each"), rank);
}

TEST(a_run_per_rank_names_the_slow_rank) {
    const cJSON *result = run_per_rank(5, "MOCK_DELAY=100000");
    assert_contains(out, "SLOW: 2 of 2 cases valid; rank 2 on ");
    assert_contains(out, " (Mock GPU, 0000:fc:1f.0) is at ");
    assert_int_equal(cJSON_GetArraySize(xb_json_get(result, "slow_ranks")), 1);
    for (int rank = 0; rank < 4; rank++) {
        assert_int_equal(cJSON_IsTrue(xb_json_get(figures_of(result, rank), "slow")), rank == 2);
        assert_true(xb_json_number(xb_json_get(figures_of(result, rank), "seconds"), "median") >
                    (rank == 2 ? 0.1 : 0.01));
    }
    assert_true(xb_json_number(xb_json_get(case_at(result, 0), "seconds"), "median") < 0.1);
    assert_int_equal(length_of(run_per_rank(0, "MOCK_FAULT=none"), "slow_ranks"), 0);
}

TEST(a_run_per_rank_keeps_the_figures_of_the_ranks_that_work) {
    const cJSON *result = run_per_rank(4, "MOCK_FAULT=ignore-later");
    assert_contains(err, ": rank 2 on ");
    assert_contains(out, " (Mock GPU, 0000:fc:1f.0) has stream.copy invalid");
    assert_contains(xb_json_text(case_at(result, 0), "reason"), "rank 2 on ");
    assert_no_rates(case_at(result, 0));
    assert_string_equal(xb_json_text(figures_of(result, 2), "status"), "invalid");
    assert_true(xb_json_number(figures_of(result, 3), "gbytes_per_second") > 0);
    assert_string_equal(xb_json_text(case_at(run_per_rank(1, "MOCK_FAULT=refuse"), 1), "status"), "valid");
    run_per_rank(0, "MOCK_FAULT=no-fp64");
    assert_contains(out, " (Mock GPU, 0000:fc:1f.0) has stream.copy skipped");
}

TEST(slow_is_beyond_both_the_scatter_and_the_margin) {
    assert_near(xb_find_pace((double[]){100, 100.1, 99.9, 96, 100}, 5, 0.05).slow, 95, 1e-12);
    assert_near(xb_find_pace((double[]){100, 110, 90, 120, 80}, 5, 0.05).slow, 100 - 30 * 1.4826, 1e-12);
    assert_near(xb_find_pace((double[]){90, 100}, 2, 0.05).slow, 95, 1e-12);
}

TEST(hpcgs_process_grids_are_the_references) {
    const cJSON *grids = parse_file(data_or_skip("hpcg/process_grids.json")), *expected;
    assert_true(cJSON_GetArraySize(grids) > 0);
    cJSON_ArrayForEach (expected, grids) {
        uint32_t grid[3];
        xb_hpcg_process_grid((uint32_t)strtoul(expected->string, NULL, 10), grid);
        for (int axis = 0; axis < 3; axis++)
            EXPECT(grid[axis] == cJSON_GetNumberValue(cJSON_GetArrayItem(expected, axis)), "%s ranks",
                   expected->string);
    }
}

TEST(a_job_is_planned_where_there_is_no_gpu) {
    write_file("deck.ini", "[run]\nprocess_grid = 64x8x8\n[hpcg.spmv]\nsize = "
                           "512^3\n[staggered.dslash]\n[icon.nabla4]\ngrid = torus:1188x1028");
    expect_exit(0, "MOCK_FAULT=no-cuda " MOCK_XBENCH " deck.ini --backend cuda --dry-run --ranks 4096");
    assert_contains(out, "a stand-in");
    assert_contains(out, "hpcg.spmv 512x512x512 process_grid=64x8x8 ");
    assert_contains(out, "process_grid=8x8x8x8 ");
    assert_contains(out, " 1224065679360    1855425871872    6.00 MiB\n");
    assert_contains(out, "process_grid=64x64 ");
    expect_exit(0, XBENCH " deck.ini --backend cpu,hip,opencl --dry-run --ranks 4096");
    assert_null(strstr(err, "rsmi"));
    assert_contains(out, "DRY RUN: 12 cases");
    expect_exit(0, XBENCH " hpcg --nx=256 --npz=2 --dry-run --ranks 64");
    assert_contains(out, "process_grid=4x8x2 ");
    expect_exit(2, XBENCH " deck.ini --ranks 4096");
    assert_contains(err, "--ranks is for --dry-run");
    expect_exit(2, XBENCH " deck.ini --dry-run --ranks 4096 --only icon");
    assert_contains(err, "64x8x8 suits no benchmark of the deck: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_build_without_mpi_refuses_to_be_one_of_several),
        IN_FOLDER(ranks_bind_whether_they_see_one_gpu_or_all),
        IN_FOLDER(ranks_that_share_a_gpu_or_cores_are_reported),
        IN_FOLDER(ranks_with_other_backends_are_refused),
        IN_FOLDER(a_set_up_that_fails_on_one_rank_ends_all_with_its_message),
        IN_FOLDER(a_config_that_one_rank_refuses_is_dropped_by_all),
        IN_FOLDER(a_signal_to_one_rank_stops_all_and_keeps_the_finished_cases),
        IN_FOLDER(damage_on_the_last_rank_fails_every_benchmark),
        IN_FOLDER(a_process_grid_must_fit_the_ranks),
        IN_FOLDER(a_run_per_rank_names_the_slow_rank),
        cmocka_unit_test(slow_is_beyond_both_the_scatter_and_the_margin),
        IN_FOLDER(hpcgs_process_grids_are_the_references),
        IN_FOLDER(a_job_is_planned_where_there_is_no_gpu),
    };
    const struct CMUnitTest sweeps[] = {
        IN_FOLDER(a_run_per_rank_keeps_the_figures_of_the_ranks_that_work),
        IN_FOLDER(a_failure_at_any_point_fails_only_its_case),
    };
    return RUN_WITH_SWEEPS(tests, sweeps);
}
