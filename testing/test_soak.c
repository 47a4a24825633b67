#include "support/forgery.h"
#include "support/ranks.h"

#define SOAK(settings) "[run]\nceiling = off\ntuning = off\n" settings
#define COPY "[stream.copy]\nsize = 80kB\n"

/* Whatever the machine's load does to the speed is then no reason to call a run slow. */
#define LENIENT "slow_margin = 100%\n"

#define SLEEPY "OMP_NUM_THREADS=1 MOCK_DELAY=10000 MOCK_THROTTLE=0 LD_LIBRARY_PATH='" BUILD_FOLDER "/testing/nvml' "
#define RUN MOCK_XBENCH " deck.ini "

static double timed_length(const cJSON *entry) {
    const cJSON *seconds = json_at(entry, "seconds");
    return length_of(seconds, "samples") * cJSON_GetArraySize(json_at(seconds, "samples/0")) *
           number_at(seconds, "runs_per_sample") * number_at(seconds, "mean");
}

static double last_of(const cJSON *series, const char *quantity) {
    return element_of(series, quantity, length_of(series, quantity) - 1);
}

static void expect_refusal(const char *path, const char *json, const char *message) {
    const cJSON *record = parse_file("r.json");
    change(record, path, json);
    write_sealed("forged.json", record);
    expect_exit(7, XBENCH " verify forged.json");
    assert_contains(out, message);
}

TEST(a_soak_fills_its_duration_on_each_backend_in_bounded_room) {
    write_file("deck.ini", SOAK(LENIENT "duration = 300ms\nsamples = 1\nsample_time = 20us\n") COPY);
    expect_exit(0, "OMP_NUM_THREADS=1 MOCK_TRACE=trace " RUN "--backend cuda,opencl --out r.json");
    assert_contains(out, "soak: stream.copy on opencl");
    assert_string_equal(read_file("trace"), "co");
    expect_refusal("cases/0/duration", "1", "the duration is 1 s");
    expect_refusal("cases/0/series", NULL, "each has one");
    expect_refusal("cases/0/seconds/runs_per_sample", "1", "its samples add up to");
    expect_refusal("cases/0/series/0/warmed_at_seconds", "0.01", "the warm-up takes 0.06 s");
    expect_refusal("cases/0/series/0/run_seconds", "null", "outside its range");
    expect_refusal("cases/0/series/0/celsius", "[40]", "at_seconds has");
    expect_refusal("cases/0/series/0/rank", "1", "in the order of");
    const cJSON *result = take_result("r.json");
    assert_null(xb_json_get(result, "unfinished"));
    for (int backend = 0; backend < 2; backend++) {
        const cJSON *entry = case_at(result, backend), *series = json_at(entry, "series/0");
        assert_true(timed_length(entry) >= 0.3);
        assert_in_range(length_of(json_at(entry, "seconds"), "samples"), 6, 256);
        assert_in_range(length_of(series, "at_seconds"), 2, 128);
        assert_true(element_of(series, "at_seconds", 0) <= number_at(series, "warmed_at_seconds"));
    }
}

TEST(solvers_and_pairs_soak_on_ranks) {
    write_file("deck.ini", SOAK(LENIENT "duration = 100ms\nsamples = 1\nsample_time = 1us\n") //
               "[hpcg.cg]\nsize = 16^3\ntime = 0\n[hpcg.cg longer]\nsize = 16^3\ntime = 200ms\n"
               "[comm.pair]\nsize = 1KiB\n");
    const cJSON *result = run_on_ranks(0, 2, "--backend cpu");
    for (int i = 0; i < 3; i++) {
        assert_true(timed_length(case_at(result, i)) >= (i == 1 ? 0.2 : 0.1));
        assert_int_equal(length_of(case_at(result, i), "series"), 2);
    }
    const cJSON *observables = json_at(case_at(result, 0), "observables"), *pair = case_at(result, 2);
    assert_near(number_at(observables, "timed_seconds"), timed_length(case_at(result, 0)), 1e-9);
    assert_int_equal(length_of(observables, "set_residuals"), 2);
    assert_in_range(length_of(json_at(pair, "seconds"), "samples"), 6, 256);
}

TEST(a_brief_soak_does_not_judge_a_cpu) {
    write_file("deck.ini", SOAK("duration = 300ms\n") COPY);
    expect_exit(0, XBENCH " run deck.ini --backend cpu --out one.json");
    assert_contains(out, "not judged\n");
    run_on_ranks(0, 2, "--backend cpu");
    assert_contains(out, "not judged\n");
}

/* The mock mostly sleeps, so the runs go side by side. */
TEST(a_device_that_fades_is_named_and_a_wrong_one_stopped) {
    write_file("deck.ini", SOAK("duration = 5s\n") COPY);
    expect_exit(5, SLEEPY "MOCK_FADE=50 " RUN "--set run.slow_margin=90%% --out noted.json >noted & " SLEEPY
                          "MOCK_FADE=50 " RUN "--set run.duration=2s --out brief.json >brief & " SLEEPY
                          "MOCK_FAULT=wrong-when-hot " RUN "--set run.duration=1h --out wrong.json >wrong & " SLEEPY
                          "MOCK_FADE=50 " RUN "--out r.json; status=$?; wait; exit $status");
    assert_contains(out, "SLOW: fades");
    assert_contains(out, "SLOW: 1 of 1 case valid; rank 0 on ");
    assert_contains(out, "(Mock GPU, 0000:fe:1f.0) loses ");
    assert_contains(out, "to 705 MHz and its temperature from 4");
    assert_contains(read_file("noted"), "to 90 C (within slow_margin)");
    assert_contains(read_file("noted"), "\nVALID: ");
    assert_contains(read_file("brief"), "not judged\n");
    assert_contains(read_file("brief"), "\nVALID: ");
    expect_exit(0, XBENCH " report r.json --format html");
    assert_contains(out, "<h2 id='soaks'>");
    assert_contains(out, "<span class='bad'>Under sustained load, stream.copy loses ");
    assert_contains(out, "<span class='bad'>rank 0 on ");
    assert_contains(out, "temperature, \u00b0C");
    expect_exit(0, XBENCH " report r.json --format soak");
    assert_contains(out, ",warm-up,");
    assert_contains(out, ",705,2619,");
    const cJSON *series = json_at(case_at(take_result("r.json"), 0), "series/0");
    assert_near(element_of(series, "watts", 0), 250, 25);
    assert_near(last_of(series, "celsius"), 90, 0);
    const cJSON *wrong = case_at(take_result("wrong.json"), 0);
    assert_string_equal(text_at(wrong, "status"), "invalid");
    assert_true(cJSON_IsNull(json_at(wrong, "series/0/run_seconds")));
}

#define ON_THREE(options)                                                                                              \
    "%s -n 1 env " SLEEPY RUN options " : -n 1 env MOCK_FADE=50 " SLEEPY RUN options                                   \
    " : -n 1 env %s " SLEEPY RUN options

/* With mode = each, the rank that fails waits through the others' pause. */
TEST(among_ranks_the_device_that_fades_is_named) {
    const char *mpirun = mpirun_or_skip();
    write_file("deck.ini", SOAK("duration = 5s\n") COPY);
    expect_exit(
        5,
        "mkdir a b; TMPDIR=$PWD/a " ON_THREE("--set run.mode=each --out each.json") " >each & TMPDIR=$PWD/b " ON_THREE(
            "--out r.json") "; status=$?; wait; exit $status",
        mpirun, "MOCK_FAULT=refuse-later", mpirun, "");
    assert_contains(out, "valid; rank 1 on ");
    assert_contains(out, "costs all ranks ");
    const cJSON *entry = case_at(take_result("r.json"), 0);
    assert_near(last_of(json_at(entry, "series/1"), "core_mhz"), 705, 0);
    assert_near(last_of(json_at(entry, "series/2"), "core_mhz"), 1410, 0);
    assert_contains(read_file("each"), "to 705 MHz");
    assert_contains(read_file("each"), "has stream.copy failed");
    const cJSON *result = take_result("each.json");
    assert_null(xb_json_get(result, "unfinished"));
    assert_int_equal(length_of(case_at(result, 0), "series"), 2);
}

#define UNTIL_SAVED(file) "for i in $(seq 600); do grep -qs unfinished " file " && break; sleep 0.05; done; "

TEST(a_job_that_is_killed_keeps_its_series) {
    write_file("deck.ini", SOAK("") COPY "[stream.copy day]\nsize = 80kB\nduration = 1d\n");
    expect_exit(1, SLEEPY RUN "--out killed.json & killed=$!; " SLEEPY RUN "--out stopped.json & stopped=$!; " //
                UNTIL_SAVED("killed.json") UNTIL_SAVED("stopped.json") "kill -KILL $killed; sleep 0.7; "
                                                                       "kill -TERM $stopped; wait $stopped");
    assert_contains(out, "INCOMPLETE: 1 of 2 cases valid");
    assert_contains(out, "stream.copy day on cuda was cut short in its warm-up, and last passed its checks ");
    expect_exit(0, "cp killed.json r.json; " XBENCH " report r.json --format html");
    assert_contains(out, "<polyline");
    assert_contains(out, "was cut short");
    expect_refusal("unfinished/0/backend", "\"hip\"", "no such backend");
    expect_refusal("unfinished/0/series/0/checked_at_seconds", "1e6", "the series ends at");
    const cJSON *killed = take_result("killed.json"), *stopped = take_result("stopped.json");
    assert_int_equal(case_count(killed), 1);
    assert_near(number_at(killed, "unfinished/0/duration"), 86400, 0);
    assert_true(last_of(json_at(killed, "unfinished/0/series/0"), "at_seconds") >= 2);
    assert_contains(text_at(stopped, "stopped"), "SIGTERM");
    assert_true(last_of(json_at(stopped, "unfinished/0/series/0"), "at_seconds") > 2.3);
}

TEST(the_dry_run_knows_hours_and_days) {
    write_file("deck.ini", SOAK("duration = 0.5 d\n") COPY "[stream.triad]\nsize = 80kB\nduration = 2h\n");
    expect_exit(0, XBENCH " deck.ini --backend cpu --dry-run");
    assert_contains(out, "about 14.3 h");
    expect_exit(0, XBENCH " deck.ini --backend cpu --dry-run --ranks 10000 --set run.mode=each");
    expect_exit(2, XBENCH " deck.ini --dry-run --set run.duration=8d");
    assert_contains(err, "to 168.0 h");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_soak_fills_its_duration_on_each_backend_in_bounded_room),
        IN_FOLDER(solvers_and_pairs_soak_on_ranks),
        IN_FOLDER(a_brief_soak_does_not_judge_a_cpu),
        IN_FOLDER(a_device_that_fades_is_named_and_a_wrong_one_stopped),
        IN_FOLDER(among_ranks_the_device_that_fades_is_named),
        IN_FOLDER(a_job_that_is_killed_keeps_its_series),
        IN_FOLDER(the_dry_run_knows_hours_and_days),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
