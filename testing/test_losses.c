/* Limits, signals and stopped ranks lose no finished work, and leave nothing that cannot be read. */
#include "support/backends.h"
#include "support/decks.h"
#include "support/forgery.h"
#include "support/ranks.h"

#include "analysis/submit/redaction.h"
#include "base/clock.h"
#include "base/text.h"
#include "harness/benchmark.h"
#include "result/checkpoint.h"
#include "result/reader.h"
#include "result/size.h"

#define SAMPLE "'" RATED_SAMPLE "'"

TEST(a_limit_on_file_size_fails_the_command_and_leaves_nothing) {
    static const char *const commands[] = {"report " SAMPLE " --out new/er/r.html", "report " SAMPLE " --out new",
                                           "submit " SAMPLE " --site site.ini --out new/s.json"};
    write_file("site.ini", "site = a\nsystem = b\ncontact = c\nchanges = none\n");
    for (size_t i = 0; i < XB_COUNT(commands); i++) {
        expect_exit(1, "ulimit -f 1; " XBENCH " %s", commands[i]);
        assert_contains(err, "File too large");
        assert_false(exists("new"));
    }
    expect_exit(1, "mkdir new; ulimit -f 1; " XBENCH " %s", commands[0]);
    expect_exit(0, "rmdir new && " XBENCH " %s", commands[0]);
    expect_exit(1, "ulimit -f 1; " XBENCH " report " SAMPLE " --format html >page");
    assert_contains(err, "cannot write to standard output");
}

TEST(a_run_whose_result_could_not_be_read_never_starts) {
    static const char *const refused[][2] = {
        {"[run]\nrounds = 1000\nsamples = 1000\n[stream.copy]\nsize = $(seq -s ', ' 32000 8 32088)", ""},
        {"[run]\nrounds = 1000\nsamples = 1000\n[stream.copy]\nsize = $(seq -s ', ' 32000 8 32088)", "--dry-run"},
        {"$(for i in $(seq 100); do echo [stream.copy $i]; echo size = $(seq -s ', ' 8 8 7000); done)", "--dry-run"},
        {"[hpcg.cg]\nsize = 8^3\ntime = 86400s", "--dry-run"},
        {"[staggered.cg]\nlattice = 2x2x2x65536\nsource = point\nprocess_grid = 1x1x1x200", "--dry-run --ranks 200"},
        {"[run]\nmode = each\n[stream.copy]\nsize = $(seq -s ', ' 8 8 96)", "--dry-run --ranks 20000"},
    };
    for (size_t i = 0; i < XB_COUNT(refused); i++) {
        expect_exit(2, "echo \"%s\" | " XBENCH " - --backend cpu %s", refused[i][0], refused[i][1]);
        assert_contains(err, "the result could reach");
        assert_false(exists("out"));
    }
    expect_exit(0, XBENCH " quick --backend cpu --set run.mode=each --dry-run --ranks 4096");
    expect_exit(0, XBENCH " rated --backend cuda --dry-run --ranks 65536");
    expect_exit(0, XBENCH " hpcg --nx=16 --rt=3600 --backend cpu --dry-run");
}

TEST(the_writer_and_the_reader_count_values_alike) {
    xb_text text = {0};
    xb_text_printf(&text, "{\"a,[{\\\"\\\\\": [");
    for (int i = 2; i < XB_MAX_RESULT_VALUES; i++)
        xb_text_append(&text, ",", 1);
    for (int excess = 0; excess < 2; excess++) {
        cJSON *record;
        assert_int_equal(xb_json_check_size(xb_json_size_of(text.data), &last_error), excess ? XB_BAD_INPUT : XB_OK);
        xb_parse_result(text.data, text.length, &record, &last_error);
        assert_contains(last_error.message, excess ? "values" : "cut short");
        xb_text_append(&text, ",", 1);
    }
    free(text.data);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a result */
static void lengthen_numbers(cJSON *item) {
    if (cJSON_IsNumber(item) || cJSON_IsNull(item))
        item->type = cJSON_Number, item->valuedouble = -1.2345678901234567e-300;
    for (cJSON *child = item->child; child; child = child->next)
        lengthen_numbers(child);
}

static xb_json_size size_of(const cJSON *result) {
    char *text;
    assert_ok(xb_json_print(result, &text, &last_error));
    const xb_json_size size = xb_json_size_of(text);
    free(text);
    return size;
}

static void plan_on_cpu(const char *text, xb_deck *deck, xb_plan *plan) {
    *plan = (xb_plan){0};
    assert_ok(xb_deck_parse(deck, xb_benchmark_section, "deck", text, strlen(text), &last_error));
    assert_ok(xb_plan_run(plan, deck, &(xb_selection){{device_or_skip("cpu")}, .count = 1}, &last_error));
}

/* Holds what each case adds to the result against what it adds to the bound. */
static void assert_bounded(const cJSON *result, unsigned ranks) {
    xb_deck deck;
    xb_plan plan;
    plan_on_cpu(xb_json_text(result, "deck"), &deck, &plan);
    cJSON *record = cJSON_Duplicate(result, true);
    xb_json_replace(record, "cases", cJSON_CreateArray());
    xb_json_size bound, earlier_bound;
    assert_int_equal(plan.case_count, case_count(result));
    plan.case_count = 0;
    assert_ok(xb_bound_result(record, &plan, ranks, &earlier_bound, &last_error));
    for (int i = 0; i < case_count(result); i++, earlier_bound = bound) {
        plan.case_count++;
        assert_ok(xb_bound_result(record, &plan, ranks, &bound, &last_error));
        const xb_json_size without = size_of(record);
        lengthen_numbers(xb_json_add(xb_json_get(record, "cases"), NULL, cJSON_Duplicate(case_at(result, i), true)));
        const xb_json_size with = size_of(record);
        EXPECT(with.bytes - without.bytes <= bound.bytes - earlier_bound.bytes &&
                   with.values - without.values <= bound.values - earlier_bound.values,
               "case %d takes %g bytes and %g values", i, with.bytes - without.bytes, with.values - without.values);
        xb_json_replace(record, "cases", cJSON_CreateArray());
    }
    cJSON_Delete(record);
    xb_plan_free(&plan);
    xb_deck_free(&deck);
}

TEST(no_case_is_larger_than_its_bound) {
    write_file("deck.ini", ONE_SAMPLE EVERY_BENCHMARK
               "[staggered.cg long]\nlattice = 2x2x2x1024\niterations = 9\nmass = 2\nsource = point\n");
    expect_exit(0, XBENCH " deck.ini --backend cpu --out r.json");
    assert_lacks(out, "skipped");
    assert_bounded(take_result("r.json"), 1);

    write_file("deck.ini", ONE_SAMPLE "mode = each\n[stream.dot]\nsize = 80kB\n");
    expect_exit(0, XBENCH " deck.ini --backend cpu --out r.json --set run.rounds=30 --set run.samples=100");
    const cJSON *result = take_result("r.json");
    assert_bounded(result, 1);
    expect_exit(0, "%s -n 2 " XBENCH " deck.ini --backend cpu --out r.json || [ $? = 5 ]", mpirun_or_skip());
    result = take_result("r.json");
    cJSON *each = json_at(result, "cases/0/each");
    for (int rank = 2; rank < 500; rank++)
        xb_json_add(each, NULL, cJSON_Duplicate(each->child, true));
    assert_bounded(result, 500);

    char log[2048] = "";
    memset(log, '\1', sizeof log - 1);
    for (cJSON *figures = each->child; figures; figures = figures->next) {
        xb_json_replace(figures, "seconds", cJSON_CreateNull());
        xb_json_add_text(figures, "reason", log);
    }
    xb_shorten_reasons(json_at(result, "cases/0"));
    assert_bounded(result, 500);
}

TEST(the_pairs_of_full_nodes_are_bounded_and_those_of_ten_thousand_ranks_fit) {
    write_file("deck.ini", ONE_SAMPLE "[comm.pair]\nsize = 16\n");
    expect_exit(0, XBENCH " deck.ini --backend cpu --out r.json");
    const cJSON *result = take_result("r.json");
    change(result, "system/host", "\"nid001234\"");
    xb_deck deck;
    xb_plan plan;
    xb_json_size bound;
    plan_on_cpu(xb_json_text(result, "deck"), &deck, &plan);
    plan.cases->ranks = 10000, plan.largest_node = 128;
    assert_ok(xb_bound_result(result, &plan, plan.cases->ranks, &bound, &last_error));
    assert_ok(xb_json_check_size(bound, &last_error));
    plan.cases->ranks = 128;
    assert_ok(xb_bound_result(result, &plan, 1, &bound, &last_error));
    cJSON *pairs = json_at(result, "cases/0/observables/pairs");
    lengthen_numbers(pairs);
    change(pairs, "0/ranks", "[999998, 999999]");
    change(pairs, "0/step", "130");
    change(pairs, "0/hosts", "[\"nid001234\", \"nid001234\"]");
    for (int pair = 1; pair < 128 * 127 / 2; pair++)
        xb_json_add(pairs, NULL, cJSON_Duplicate(pairs->child, true));
    const xb_json_size size = size_of(result);
    EXPECT(size.bytes <= bound.bytes && size.values <= bound.values, "%g bytes and %g values", size.bytes, size.values);
    xb_plan_free(&plan);
    xb_deck_free(&deck);
}

/* The first cases make the record slow to save. */
TEST(finished_cases_outlive_a_kill_in_the_next) {
    write_file("deck.ini", ONE_SAMPLE "[stream.dot]\nsize = 8, 16, 24, 32, 40\n[stream.copy]\nsize = 80kB\n");
    expect_exit(0, "OMP_NUM_THREADS=1 MOCK_FAULT=sigkill " MOCK_XBENCH
                   " deck.ini --set run.rounds=25 --set run.samples=1000 --out r.json; [ $? = 137 ]");
    assert_int_equal(case_count(take_result("r.json")), 5);
}

TEST(saving_waits_only_for_cases_like_those_that_were_short) {
    xb_deck deck;
    xb_plan plan;
    plan_on_cpu(ONE_SAMPLE "[stream.copy]\nsize = 8000, 8008, 8016, 64MB\n", &deck, &plan);
    xb_result_file file = {.path = "r.json"};
    xb_checkpoint checkpoint = {.file = &file, .record = (cJSON *)parse_file(RATED_SAMPLE), .plan = &plan};
    for (size_t c = 0; c < 3; c++) {
        file.saving_seconds = 1000;
        file.saved_at = xb_now();
        checkpoint.case_started_at = xb_now() + 1000; /* short, however slow this machine is */
        assert_ok(xb_checkpoint_after_case(&checkpoint, c, &last_error));
        assert_int_equal(exists("r.json"), c == 2);
        checkpoint.case_started_at -= 1000;
        xb_checkpoint_if_overdue(&checkpoint);
        expect_exit(0, "rm r.json");
    }
    xb_plan_free(&plan);
    xb_deck_free(&deck);
}

/* Three jobs at once, since they mostly sleep. Each stops a rank in its second case. */
TEST(a_stopped_rank_is_named_and_only_a_signal_ends_the_job) {
    write_file("deck.ini",
               ONE_SAMPLE "mode = each\nslow_margin = 99%\n[stream.dot]\nsize = 80kB\n[stream.copy]\nsize = 80kB\n");
    write_file("rank", "echo $$ >pid${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; exec " MOCK_XBENCH
                       " ../deck.ini --out r.json \"$@\"\n");
    char script[2048];
    xb_print(script, sizeof script,
             "await() { until grep -qs \"$1\" err; do [ -e code ] && return; sleep 0.05; done; }\n"
             "start() {\n"
             "    mkdir $1 && cd $1\n"
             "    (MOCK_GPUS=3 MOCK_DELAY=400000 %s -n 3 sh ../rank $3 >out 2>err; echo $? >code) &\n"
             "    await '2/2'; kill -STOP $(cat pid$2)\n"
             "}\n"
             "(start resumed 2; await 'no answer'; kill -CONT $(cat pid2); wait) &\n"
             "(start coupled 1 '--set run.mode=coupled'; kill -TERM $(cat pid2); wait) &\n"
             "(start root 0; kill -TERM $(cat pid1); wait) &\n"
             "wait\n",
             mpirun_or_skip());
    write_file("jobs", script);
    expect_exit(0, "sh jobs");
    assert_contains(read_file("resumed/err"), "warning: no answer from rank 2 on ");
    assert_true(cJSON_IsTrue(xb_json_get(take_result("resumed/r.json"), "complete")));

    assert_string_equal(read_file("coupled/code"), "1\n");
    assert_contains(read_file("coupled/out"), "INCOMPLETE: 1 of 2 cases valid");
    const cJSON *result = take_result("coupled/r.json");
    assert_contains(text_at(result, "stopped"), "interrupted by SIGTERM, with no answer from rank 1 on ");
    assert_contains(text_at(result, "stopped"), text_at(result, "system/host"));

    assert_string_equal(read_file("root/code"), "1\n");
    assert_contains(read_file("root/err"), "interrupted by SIGTERM, with no answer from rank 0 on ");
    assert_int_equal(case_count(take_result("root/r.json")), 1);
}

TEST(redaction_leaves_nothing_of_a_path_with_spaces) {
    static const char *const texts[][3] = {
        {"flags", "-I/a/my\\ secret/b -O2", "-I/redacted -O2"},
        {"flags", "-I/a/my secret -O2", "-I/redacted -O2"},
        {"flags", "\"-I/a -secret\" -L'/b -secret'/c -O2", "\"-I/redacted\" -L'/redacted' -O2"},
        {"flags", "-I/a/\"my -secret\"/b -I/c/d\\ -secret -g", "-I/redacted -I/redacted -g"},
        {"flags", "-isystem /a - secret (x86)/b; cpu kernels: -mavx", "-isystem /redacted; cpu kernels: -mavx"},
        {"flags", "-DDIR=\"\\\"/a secret\\\"\" -g", "-DDIR=\"\\\"/redacted\" -g"},
        {"reason", "cannot open /a/my own secret/b.so for reading", "cannot open /redacted for reading"},
        {"reason", "no \"/a/o'secret\" here", "no \"/redacted\" here"},
    };
    for (size_t i = 0; i < XB_COUNT(texts); i++) {
        cJSON *record = cJSON_CreateObject();
        xb_json_add_text(record, texts[i][0], texts[i][1]);
        assert_ok(xb_redact(record, &last_error));
        assert_string_equal(xb_json_text(record, texts[i][0]), texts[i][2]);
        cJSON_Delete(record);
    }
}

TEST(redaction_tells_thousands_of_hosts_apart) {
    cJSON *ranks = cJSON_CreateArray(), *rank;
    char text[64];
    for (int i = 1; i <= 20000; i++) {
        rank = xb_json_add(ranks, NULL, cJSON_CreateObject());
        xb_print(text, sizeof text, "node-%d.site", i);
        xb_json_add_text(rank, "host", text);
        xb_print(text, sizeof text, "NODE-%d and node-%d.site", i, i);
        xb_json_add_text(rank, "reason", text);
    }
    assert_ok(xb_redact(ranks, &last_error));
    int number = 0;
    cJSON_ArrayForEach (rank, ranks) {
        number++;
        xb_print(text, sizeof text, "host-%d and host-%d", number, number);
        assert_string_equal(xb_json_text(rank, "reason"), text);
        assert_string_equal(xb_json_text(rank, "host"), strrchr(text, ' ') + 1);
    }
    assert_int_equal(number, 20000);
    cJSON_Delete(ranks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_limit_on_file_size_fails_the_command_and_leaves_nothing),
        IN_FOLDER(a_run_whose_result_could_not_be_read_never_starts),
        cmocka_unit_test(the_writer_and_the_reader_count_values_alike),
        IN_FOLDER(no_case_is_larger_than_its_bound),
        IN_FOLDER(the_pairs_of_full_nodes_are_bounded_and_those_of_ten_thousand_ranks_fit),
        IN_FOLDER(finished_cases_outlive_a_kill_in_the_next),
        IN_FOLDER(saving_waits_only_for_cases_like_those_that_were_short),
        cmocka_unit_test(redaction_leaves_nothing_of_a_path_with_spaces),
        cmocka_unit_test(redaction_tells_thousands_of_hosts_apart),
    };
    const struct CMUnitTest sweeps[] = {
        IN_FOLDER(a_stopped_rank_is_named_and_only_a_signal_ends_the_job),
    };
    return RUN_WITH_SWEEPS(tests, sweeps);
}
