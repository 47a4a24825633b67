/* The benchmarks of links, and the views of pairs and transports. */
#include "support/backends.h"
#include "support/decks.h"
#include "support/forgery.h"
#include "support/ranks.h"

#include "analysis/submit/redaction.h"
#include "analysis/verify/verify.h"
#include "harness/trial.h"

#define PARTITIONED "[staggered.dslash]\nlattice = 4^4\npartition = zt\n"

/* The result stays in r.json. */
static const cJSON *run_mock(int status, int ranks, const char *variables, const char *deck, const char *options) {
    write_file("deck.ini", deck);
    expect_exit(status, "rm -f r.json; MOCK_GPUS=%d %s %s -n %d " MOCK_XBENCH " deck.ini --out r.json %s", ranks,
                variables, mpirun_or_skip(), ranks, options);
    return parse_file("r.json");
}

static xb_status verify_sealed(const cJSON *record) {
    xb_run_view run = {0};
    write_sealed("sealed.json", record);
    const xb_status status = xb_verify_result(parse_file("sealed.json"), &run, &(size_t){0}, &last_error);
    xb_free_run_view(&run);
    return status;
}

/* Each forgery is a path, its new JSON or NULL, and a part of the complaint. */
static void assert_forgeries_fail(const cJSON *result, const char *const (*forgeries)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        cJSON *forged = cJSON_Duplicate(result, true);
        change(forged, forgeries[i][0], forgeries[i][1]);
        EXPECT(verify_sealed(forged) == XB_UNVERIFIED, "a forged %s verifies", forgeries[i][0]);
        assert_contains(last_error.message, forgeries[i][2]);
        cJSON_Delete(forged);
    }
}

static void links_are_valid_at_ragged_sizes(void **state) {
    device_or_skip(*state);
    write_file("deck.ini", BRIEF_RUN_ALONE "[comm.host]\nsize = 8, 300008\ndirection = to-device, to-host, both\n"
                                           "[comm.pair]\nsize = 16, 1100016\n[comm.allreduce]\ncount = 1, 16\n");
    expect_exit(0, XBENCH " deck.ini --backend %s --out r.json", (const char *)*state);
    const cJSON *result = take_result("r.json");
    assert_near(number_at(result, "cases/5/work/bytes"), 2 * 300008, 0);
    assert_near(number_at(result, "cases/7/work/bytes"), 1100016, 0);
    assert_near(number_at(result, "cases/7/observables/pairs/0/seconds"), number_at(result, "cases/7/seconds/median"),
                0);
}

TEST(links_are_not_held_against_the_memory) {
    write_file("deck.ini", BRIEF_RUN "tuning = off\n" LINKS);
    expect_exit(0, "MOCK_FAULT=low-peak " MOCK_XBENCH " deck.ini --out r.json");
    const cJSON *result = take_result("r.json");
    assert_true(has_flag(case_at(result, 0), "above-peak") && number_at(result, "cases/0/fraction_of_triad") == 1);
    for (int i = 1; i < case_count(result); i++) {
        assert_false(has_flag(case_at(result, i), "above-peak") || has_flag(case_at(result, i), "cache-resident"));
        assert_true(cJSON_IsNull(json_at(case_at(result, i), "fraction_of_triad")));
    }
    static const char *const forgeries[][3] = {{"cases/1/fraction_of_triad", "0.1", "fraction_of_triad"},
                                               {"cases/2/observables/pairs/0/seconds", "1e-20", "the case's samples"},
                                               {"cases/2/observables/pairs", NULL, "times pairs"}};
    assert_forgeries_fail(result, forgeries, XB_COUNT(forgeries));
}

TEST(every_injection_fails_every_direction_and_transport) {
    static const char *const kinds[] = {"wrong", "nan", "unwritten", "idle", "short"};
    for (size_t i = 0; i < XB_COUNT(kinds); i++) {
        run_mock(4, 2, "",
                 BRIEF_RUN_ALONE
                 "[comm.host]\nsize = 8\ndirection = to-device, to-host, both\n"
                 "[comm.pair]\nsize = 16\ntransport = host, peer\n[comm.allreduce]\ntransport = host, peer\n",
                 xb_format("--inject %s", kinds[i]).text);
        assert_contains(out, "INVALID: 0 of 7 cases valid; 7 failed their checks");
        assert_lacks(err, "has no effect");
    }
}

TEST(no_kernel_of_a_link_can_rest_while_it_is_timed) {
    write_file("deck.ini", BRIEF_RUN_ALONE LINKS);
    expect_exit(4, "MOCK_SHORTCUT=first:pack_message " MOCK_XBENCH " deck.ini --only comm.pair --out r.json");
    assert_contains(text_at(take_result("r.json"), "cases/0/reason"), "idle_samples_after_timing is 1,");
    run_mock(4, 2, "MOCK_SHORTCUT=timed:sum_over_peers", BRIEF_RUN_ALONE "[comm.allreduce]\n", "");
    assert_contains(err, "error_after_timing");
}

static const xb_benchmark *host_copy;
static unsigned runs;

static xb_status copy_every_other(void *state, xb_error *error) {
    return runs++ % 2 ? XB_OK : host_copy->run(state, error);
}

TEST(a_sample_that_copies_too_little_is_found) {
    assert_ok(xb_find_benchmark("comm.host", &host_copy, &last_error));
    xb_benchmark lazy = *host_copy;
    lazy.run = copy_every_other;
    xb_device device;
    assert_ok(xb_device_open(&device, device_or_skip("cpu"), &last_error));
    xb_trial trial = {.job = {.benchmark = &lazy, .device = &device, .parameters = {{.number = 64}, {.number = 1}}},
                      .state = calloc(1, lazy.state_size)};
    assert_ok(lazy.set_up(trial.state, trial.job.parameters, 1, NULL, &device, &trial.output, &last_error));
    assert_ok(xb_check_before_timing(&trial, XB_INJECT_NOTHING, &last_error));
    assert_ok(xb_time_sample(&trial, 10, &(double){0}, &last_error));
    assert_ok(xb_check_after_timing(&trial, &last_error));
    assert_contains(trial.reason.message, "short_samples_after_timing is 1,");
    xb_device_close(&device);
    free(trial.state);
}

TEST(a_pair_records_that_a_rank_has_no_memory_to_share) {
    const cJSON *result = run_mock(0, 2, "MOCK_UNREACHABLE=00", BRIEF_RUN_ALONE LINKS, "");
    assert_contains(text_at(result, "cases/1/observables/pairs/0/reason"), "rank 0 cannot share its memory");
}

TEST(pairs_record_their_transports_and_why_they_fell_back) {
    const cJSON *result = run_mock(0, 3, "MOCK_UNREACHABLE=12", BRIEF_RUN_ALONE LINKS, "");
    assert_contains(out, "host+peer");
    assert_contains(out, "by MPI_Allreduce ");
    const char *line =
        strstr(out, "\nfallbacks from peer\n  2 ranks in comm.pair on cuda, first 1 with 2: rank 1 cannot map");
    EXPECT(line && !strstr(strstr(line, "cannot map") + 1, "cannot map"), "not one line of fallbacks in:\n%s", out);
    assert_ok(verify_sealed(result));
    assert_near(number_at(result, "cases/1/work/bytes"), 3 * 2 * 20496, 0);
    assert_string_equal(text_at(result, "cases/1/observables/pairs/1/transport"), "peer");
    assert_string_equal(text_at(result, "cases/1/observables/pairs/2/transport"), "host");
    assert_contains(text_at(result, "cases/1/observables/pairs/2/reason"), "the mock sees no such device");
    assert_true(number_at(result, "cases/2/observables/host_sum_seconds") > 0);

    expect_exit(0, XBENCH " report r.json --format csv; " XBENCH " report r.json --format pairs; " XBENCH
                          " report r.json --format html");
    assert_contains(out, ",host,,rank 1 cannot map");
    assert_contains(out, xb_format(",1,2,%s,%s,host,rank 1 cannot map", text_at(result, "system/host"),
                                   text_at(result, "system/host"))
                             .text);
    assert_contains(out, "Fallback from peer: 2 ranks");

    static const char *const forgeries[][3] = {
        {"cases/1/communication/halo_bytes", "5", "the transports add up to"},
        {"cases/1/parameters/transport", "\"host\"", "transports.peer is an object, but the case asked for host"},
        {"settings/transport", "\"peer\"", "transports.host is an object, but the case asked for peer"},
        {"cases/2/parameters/transport", "\"peer\"", "sums is \"host\""},
        {"cases/2/parameters/transport", "\"host\"", "never falls back"},
        {"cases/1/observables/pairs/2/transport", "\"peer\"", "the pairs give"},
        {"cases/1/observables/pairs/2", NULL, "messages is 6"},
        {"cases/1/observables/pairs/1/ranks", "[0, 1]", "listed once"},
        {"cases/1/observables/pairs/2/ranks", "[1, 3]", "no pair of the case's ranks"},
        {"cases/1/observables/pairs/2/hosts/1", "\"elsewhere\"", "rank 2 was on"},
        {"cases/1/observables/pairs/0/seconds", "1e6", "a run of all pairs"},
        {"cases/1/observables/pairs/0/quartiles", "[1e6, 1e6]", "enclose"},
        {"cases/1/observables/pairs/0/gbytes_per_second", "1e6", "its seconds give"},
        {"system/ranks/2/node_rank", "3", "3 of the 4 pairs"}};
    assert_forgeries_fail(result, forgeries, XB_COUNT(forgeries));

    change(result, "system/ranks/2/host", "\"secret-2\"");
    for (int pair = 1; pair < 3; pair++)
        change(result, xb_format("cases/1/observables/pairs/%d/hosts/1", pair).text, "\"secret-2\"");
    change(result, "cases/1/observables/pairs/2/reason", "\"no /home/secret/lib.so on secret-2\"");
    change(result, "cases/1/communication/fallbacks/0/reason", "\"no /home/secret/lib.so on secret-2\"");
    assert_ok(xb_redact((cJSON *)result, &last_error));
    write_sealed("redacted.json", result);
    assert_lacks(read_file("redacted.json"), "secret");
    assert_string_equal(text_at(result, "cases/1/observables/pairs/2/hosts/0"), "host-1");
    assert_string_equal(text_at(result, "cases/1/observables/pairs/2/hosts/1"), "host-2");
}

/* The mock holds that pair up by 40 ms. Its neighbour in the step, ranks 0 and 3, has a clock of its own. */
TEST(a_slow_link_is_named_in_every_view) {
    const cJSON *result =
        run_mock(5, 4, "MOCK_SLOW_LINK=12", ONE_SAMPLE "[comm.pair]\nsize = 4KiB\n", "--set run.samples=9");
    const xb_string pair = xb_format("ranks 1 and 2 on %s", text_at(result, "system/host"));
    assert_contains(out, xb_format("SLOW: 1 of 1 case valid; the pair of %s, by peer, is at ", pair.text).text);
    assert_contains(strstr(out, "\nslow pairs\n") ? strstr(out, "\nslow pairs\n") : "", pair.text);
    assert_contains(out, "; * is slow");
    assert_true(number_at(result, "cases/0/observables/pairs/3/seconds") >= 0.04);
    assert_true(number_at(result, "cases/0/observables/pairs/2/seconds") < 0.04);
    assert_true(number_at(result, "cases/0/observables/pairs/2/step") ==
                number_at(result, "cases/0/observables/pairs/3/step"));
    expect_exit(0, XBENCH " report r.json --format html");
    assert_contains(out, xb_format("<td class='t bad'>%s<td>peer", pair.text).text);
    assert_contains(out, "<td class='n bad' style=");
    assert_contains(out, xb_format("<span class='bad'>The link between %s is at ", pair.text).text);
    expect_exit(0, XBENCH " report r.json --format pairs | grep ',1,2,.*,peer,.*,1$'");
}

TEST(with_mode_each_a_rank_is_its_own_neighbour) {
    const cJSON *result = run_mock(0, 2, "", ONE_SAMPLE "mode = each\nslow_margin = 100%\n" LINKS, "");
    assert_ok(verify_sealed(result));
    assert_int_equal(length_of(json_at(result, "cases/1/observables"), "pairs"), 1);
    assert_near(number_at(result, "cases/1/observables/pairs/0/ranks/0"),
                number_at(result, "cases/1/observables/pairs/0/ranks/1"), 0);
}

static void run_partitioned(const char *transports, const char *path) {
    write_file("deck.ini", xb_format(ONE_SAMPLE PARTITIONED "transport = %s\n", transports).text);
    expect_exit(0, MOCK_XBENCH " deck.ini --out %s", path);
}

static const cJSON *compare(const char *a, const char *b) {
    expect_exit(0, XBENCH " compare %s %s --format json >c.json; [ $? != 2 ]", a, b);
    return json_at(parse_file("c.json"), "pairs/0/cases");
}

TEST(cases_match_whatever_their_transport_but_one_run_tells_them_apart) {
    run_partitioned("host, peer", "a.json");
    assert_contains(out, "sums  via   check");
    assert_contains(out, "%  peer  valid");
    run_partitioned("peer, auto", "b.json");
    run_partitioned("host", "host.json");
    run_partitioned("auto", "auto.json");
    const cJSON *rows = compare("a.json", "b.json");
    assert_int_equal(cJSON_GetArraySize(rows), 2);
    assert_contains(text_at(rows, "0/case"), "partition=zt transport=host");
    assert_contains(text_at(rows, "1/case"), "partition=zt transport=peer");
    assert_near(number_at(rows, "1/b/seconds") / number_at(parse_file("b.json"), "cases/0/seconds/median"), 1, 1e-9);
    rows = compare("host.json", "auto.json");
    assert_int_equal(cJSON_GetArraySize(rows), 1);
    assert_lacks(text_at(rows, "0/case"), "transport");
    expect_exit(0, XBENCH " report a.json --format html");
    assert_contains(out, "<td class='t'>staggered.dslash 4x4x4x4 fp64 partition=zt transport=peer <small>");
}

TEST(a_result_without_the_newer_keys_matches_their_defaults) {
    write_file("deck.ini", ONE_SAMPLE "[staggered.dslash]\nlattice = 4^4\n");
    expect_exit(0, MOCK_XBENCH " deck.ini --out new.json");
    const cJSON *old = parse_file("new.json");
    change(old, "cases/0/parameters/partition", NULL);
    change(old, "cases/0/parameters/transport", NULL);
    edit_deck(old, "partition = none\ntransport = auto\n", "");
    write_sealed("old.json", old);
    const cJSON *rows = compare("old.json", "new.json");
    assert_int_equal(cJSON_GetArraySize(rows), 1);
    assert_near(number_at(rows, "0/ratio"), 1, 1e-12);
}

TEST(a_backend_without_peers_is_no_news) {
    write_file("deck.ini", ONE_SAMPLE PARTITIONED);
    expect_exit(0, XBENCH " deck.ini --backend cpu --out r.json");
    assert_lacks(out, "fallback");
    assert_int_equal(length_of(json_at(take_result("r.json"), "cases/0/communication"), "fallbacks"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_EACH_BACKEND(links_are_valid_at_ragged_sizes, enter_empty_folder, leave_folder),
        IN_FOLDER(links_are_not_held_against_the_memory),
        IN_FOLDER(every_injection_fails_every_direction_and_transport),
        IN_FOLDER(no_kernel_of_a_link_can_rest_while_it_is_timed),
        cmocka_unit_test(a_sample_that_copies_too_little_is_found),
        IN_FOLDER(a_pair_records_that_a_rank_has_no_memory_to_share),
        IN_FOLDER(pairs_record_their_transports_and_why_they_fell_back),
        IN_FOLDER(a_slow_link_is_named_in_every_view),
        IN_FOLDER(with_mode_each_a_rank_is_its_own_neighbour),
        IN_FOLDER(cases_match_whatever_their_transport_but_one_run_tells_them_apart),
        IN_FOLDER(a_result_without_the_newer_keys_matches_their_defaults),
        IN_FOLDER(a_backend_without_peers_is_no_news),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
