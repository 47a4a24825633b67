/* xbench report and xbench submit. */
#include "support/forgery.h"

#include "base/text.h"

#define REPORT XBENCH " report "
#define SUBMIT XBENCH " submit "
#define SAMPLE "'" RATED_SAMPLE "'"
#define SITE "[site]\nsite = Centre\nsystem = Machine\ncontact = Desk\nchanges = none\n"
#define MARKUP "\"</title></svg><img id=injected src=x onerror='alert(1)'>&amp;\\\"\""

/* Of a case on both backends, and of its section. */
static void relabel(const cJSON *result, int first_case, const char *heading, const char *label) {
    char relabelled[256];
    xb_print(relabelled, sizeof relabelled, "[%s %s]", text_at(case_at(result, first_case), "benchmark"), label);
    edit_deck(result, heading, relabelled);
    for (int i = first_case; i < first_case + 2; i++)
        xb_json_replace((cJSON *)case_at(result, i), "label", cJSON_CreateString(label));
}

static void write_hostile(const char *path) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    static const char *const texts[] = {"system/host", "system/cpu", "xbench/commit", "cases/4/flags/0"};
    change(result, "cases/4/flags", "[\"\", \"throttled\"]");
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        change(result, texts[i], MARKUP);
    relabel(result, 2, "[staggered.dslash]", text_at(result, "system/host"));
    relabel(result, 4, "[staggered.dslash batched]", "=1+1;@x");
    relabel(result, 6, "[staggered.cg]", "1-2");
    relabel(result, 8, "[hpcg.cg]", "\033[2J\rVALID");
    slow_down(result, 2);
    write_sealed(path, result);
}

TEST(ratings_are_ranked_across_files) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    slow_down(result, 1.002);
    write_sealed("b.json", result);
    expect_exit(0, "cp " SAMPLE " a.json && " REPORT "b.json a.json '" SAMPLES_FOLDER
                   "/result-1.json' | grep -A3 ^Ratings | tail -n 2 | awk '{print $1, $5, $8, $16}'");
    assert_string_equal(out, "=1 cuda 4061 2\n=1 opencl 4042 2\n");
}

static double rising_factor(int rank, int case_index) {
    (void)case_index;
    return rank < 10 ? 3 + rank : 1;
}

static void write_per_rank(const char *path, int ranks) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    spread_over_ranks(result, ranks, rising_factor);
    write_sealed(path, result);
}

TEST(like_is_ranked_with_like) {
    write_per_rank("each.json", 4);
    expect_exit(0, REPORT "each.json " SAMPLE " | grep -A2 ^Ratings | awk '{print $1, $5, $6, $7, $8, $10}'");
    assert_contains(out, "\n=1 cuda 1 ");
    assert_contains(out, "\n=1 cuda each of 4 1016\n");
    expect_exit(0, REPORT "each.json " SAMPLE " --format html; " REPORT "each.json --format csv");
    assert_contains(out, "<h3>Under rules 1, one device, hpcg.cg of revision 1</h3>");
    assert_contains(out, "<td class='n'>each of 4<");
    assert_contains(out, ",1,each,4,");
}

TEST(the_slowest_ranks_are_named_first_also_by_submit) {
    write_per_rank("r.json", 21);
    write_file("site.ini", SITE);
    expect_exit(0, SUBMIT "r.json --site site.ini");
    assert_contains(
        out, "READY, but SLOW: 16 of 16 cases valid; rank 9 on node (NVIDIA H200) is at 8% of the median; rank 8 ");
    assert_contains(out, "; rank 2 on node (NVIDIA H200) is at 20% of the median; 2 more are slow; rated ");
}

TEST(every_files_verdict_is_at_the_top_and_names_its_slowest_rank) {
    for (int i = 1; i <= 8; i++) {
        const cJSON *result = parse_file(RATED_SAMPLE);
        char path[16];
        xb_print(path, sizeof path, "%d.json", i);
        slow_down(result, i);
        write_sealed(path, result);
    }
    expect_exit(0, "cp '" SAMPLES_FOLDER "/result-1-each.json' 9.json && " REPORT ". | sed '/^==/,$d'");
    const char *text = out;
    expect_exit(0, REPORT ". --format html | sed '/<nav>/,$d'");
    for (int i = 0; i < 2; i++) {
        const char *top = i ? out : text;
        assert_contains(top, "./8.json");
        assert_contains(top, "SLOW");
        assert_contains(top,
                        "3 of 3 cases valid; rank 2 on vm (Mock GPU, 0000:fc:1f.0) is at 89% of the median; rank 0");
        assert_contains(top, "scatter too much to judge every rank; rank 0 on vm (Mock GPU, 0000:fe:1f.0) may be slow, "
                             "at 78% of the median in stream.triad");
    }
}

TEST(declared_changes_are_marked_in_every_view) {
    static const char *const views[] = {
        "verify s.json",
        "report s.json",
        "report s.json b.json | sed '1,/^Ratings/d'",
        "report s.json --format csv",
        "report s.json --format html | sed -n \"/id='ratings'/,/<.table/p\"",
        "report s.json b.json --format html | sed '/<nav>/q' | grep class=.who",
        "report s.json b.json --format html | sed \"1,/id='speeds'/d; /id='ratings'/q\"",
        "compare s.json b.json --margin 60%",
        "compare b.json s.json --format csv --margin 60%",
        "compare b.json s.json --format json --margin 60%"};
    const cJSON *result = parse_file(RATED_SAMPLE);
    slow_down(result, 1.01);
    write_sealed("b.json", result);
    write_file("site.ini", SITE);
    expect_exit(0, "sed -i s/none/None/ site.ini && " SUBMIT SAMPLE " --site site.ini --out plain.json && " REPORT
                   "plain.json b.json");
    assert_lacks(out, "declared");
    expect_exit(0, "sed -i 's/None/none but overclocked memory/' site.ini && " SUBMIT SAMPLE
                   " --site site.ini --out s.json");
    assert_contains(out, "; declared changes: none but overclocked memory;");
    for (size_t i = 0; i < XB_COUNT(views); i++)
        expect_exit(0,
                    XBENCH " %s | grep -v -e site.changes -e '\"[ab]\":' -e ' [AB]: none' | grep 'overclocked memory'",
                    views[i]);
}

TEST(a_limit_on_file_size_is_named_and_leaves_nothing) {
    static const char *const commands[] = {REPORT SAMPLE " --out d/r.html",
                                           SUBMIT SAMPLE " --site site.ini --out d/s.json"};
    write_file("site.ini", SITE);
    for (size_t i = 0; i < XB_COUNT(commands); i++) {
        expect_exit(1, "rm -rf d; mkdir d; ulimit -f 8; %s", commands[i]);
        assert_contains(err, "File too large");
        expect_exit(0, "test -z \"$(ls -A d)\" && %s", commands[i]);
    }
}

TEST(the_name_of_an_output_stays_text) {
    write_file("site.ini", SITE);
    expect_exit(0, SUBMIT SAMPLE " --site site.ini --out 'a\x1b.json' && " XBENCH " verify a?.json && " REPORT
                                 "a?.json --out 'b\x1b.csv'");
    assert_lacks(out, "\x1b");
    assert_contains(out, "report in b?.csv");
}

TEST(a_stored_result_reads_as_its_run_did) {
    write_file("deck.ini", BRIEF_RUN "[stream.dot]\nsize = 80kB\n");
    expect_exit(0, MOCK_XBENCH " deck.ini --out r.json");
    const char *live = out;
    expect_exit(0, REPORT "r.json | tail -n +2");
    assert_string_equal(out, live);
}

TEST(text_stays_text_in_a_spreadsheet_a_terminal_and_a_page) {
    write_hostile("r.json");
    expect_exit(0, REPORT "r.json --out r.csv && cat r.csv");
    assert_contains(out, ",\"'=1+1;'@x\",");
    assert_contains(out, ",'1-2,");
    assert_contains(out, "&amp;\"\"\",");
    expect_exit(0, "wc -l <r.csv; " REPORT "r.json; " XBENCH " compare r.json --margin 60%%");
    assert_true(strncmp(out, "17\n", 3) == 0);
    assert_lacks(out, "\x1b");
    assert_contains(out, "?[2J?VALID");
    expect_exit(0, REPORT "r.json --format html");
    assert_lacks(out, "<img");
    assert_contains(out, "&#60;img id=injected");
}

TEST(a_report_overwrites_nothing) {
    write_file("r.html", "mine");
    expect_exit(2, REPORT SAMPLE " --out r.html");
    assert_string_equal(read_file("r.html"), "mine");
    expect_exit(2, REPORT SAMPLE " --out r.pdf");
    expect_exit(0, REPORT SAMPLE " --out a/b && " REPORT SAMPLE " --out a/b && ls a/b/report-*.html | wc -l");
    assert_contains(out, "\n2\n");
}

TEST(a_submission_is_accepted_like_its_result) {
    write_file("site.ini", "\xEF\xBB\xBF[Site]\r\n Site: Zürich's \"A\"\r\nSYSTEM = \"Rack #3\" # a "
                           "comment\r\ncontact=a@b\r\nchanges = none\r\nnotes =\r\n");
    expect_exit(0, SUBMIT SAMPLE " --site site.ini --out s.json && " XBENCH " verify s.json && " XBENCH
                                 " compare s.json " SAMPLE " && " REPORT SAMPLE " s.json");
    assert_contains(out, "== s.json: Zürich's \"A\", Rack #3,");
    assert_contains(err, "is the same run as s.json");
    assert_string_equal(text_at(take_result("s.json"), "system/host"), "vm");
}

TEST(declared_changes_do_not_vanish) {
    write_file("none.ini", SITE);
    expect_exit(0,
                "sed 's/none/overclocked/' none.ini >site.ini && " SUBMIT SAMPLE " --site site.ini --out changed.json");
    expect_exit(2, SUBMIT "changed.json --site none.ini --out plain.json");
    assert_contains(err, "changed.json declares changes");
    expect_exit(0, SUBMIT SAMPLE " --site none.ini --out plain.json");
    expect_exit(0, XBENCH " report plain.json changed.json");
    assert_contains(out, "overclocked");
}

TEST(submit_refuses_what_it_cannot_use) {
    static const char *const sites[][2] = {
        {SITE "sytem = x\n", "site.ini:6: unknown key 'sytem'; did you mean 'system'?"},
        {SITE "site = x\n", "site is repeated; it first appears on line 2"},
        {SITE "notes = Rack #3\n", "put the value in quotes"},
        {SITE "notes = \"open\n", "a quote is not closed"},
        {SITE "[run]\n", "the only section is [site]"},
        {SITE "  and a second line\n", "on one line"},
    };
    for (size_t i = 0; i < XB_COUNT(sites); i++) {
        write_file("site.ini", sites[i][0]);
        expect_exit(2, SUBMIT SAMPLE " --site site.ini");
        assert_contains(err, sites[i][1]);
    }
    expect_exit(2, SUBMIT "--template >site.ini && " SUBMIT SAMPLE " --site site.ini");
    assert_contains(err, "need a value: site, system, contact, changes");
    expect_exit(2, "sed -i 's/=$/= x/' site.ini && " SUBMIT "'" SAMPLES_FOLDER "/result-1.json' --site site.ini");
    assert_contains(err, "is not rated");
    assert_false(exists("out"));
    expect_exit(0, SUBMIT SAMPLE " --site site.ini");
}

TEST(redaction_leaves_no_name_and_keeps_the_rating) {
    const cJSON *result = parse_file(RATED_SAMPLE);
    char deck[4096];
    xb_print(deck, sizeof deck, "%s\n[staggered.dslash secretuser on SECRETNODE]\n", text_at(result, "deck"));
    for (int backend = 0; backend < 2; backend++) {
        cJSON *extra = xb_json_add(json_at(result, "cases"), NULL, cJSON_Duplicate(case_at(result, 2 + backend), true));
        change(extra, "parameters/gauge", "\"/scratch/my secret/l48.lime\"");
        change(extra, "label", "\"secretuser on SECRETNODE\"");
    }
    for (const cJSON *key = json_at(result, "cases/16/parameters")->child; key; key = key->next)
        xb_print(deck + strlen(deck), sizeof deck - strlen(deck), "%s = %s\n", key->string, key->valuestring);
    xb_json_replace((cJSON *)result, "deck", cJSON_CreateString(deck));
    change(result, "planned_cases", "18");
    change(result, "system/host", "\"secretnode.secretdomain\"");
    change(result, "system/job_id", "\"77.secretserver\"");
    change(
        result, "system/ranks",
        "[{\"rank\": 0, \"host\": \"cuda\", \"node_rank\": 0, \"threads\": 1, \"affinity\": null, \"shares_cores\": "
        "false, \"devices\": "
        "[{\"backend\": \"cuda\", \"name\": \"x\", \"uuid\": \"secret\", \"pci_address\": null, \"shared\": false}]}]");
    change(result, "system/environment",
           "{\"CUDA_VISIBLE_DEVICES\": \"GPU-secret\", \"OCL_ICD_FILENAMES\": \"../secret/a.so\", "
           "\"SLURM_JOB_PARTITION\": \"secret\", \"OMP_NUM_THREADS\": \"16\"}");
    change(result, "xbench/flags",
           "\"-O2 -I/home/secretuser/include -isystem/secret -Wl,-rpath,/secret --sysroot=/secret -I'/a secret' "
           "-L~secret/lib -march=native\"");
    write_sealed("r.json", result);
    write_file("site.ini", SITE);
    expect_exit(0, SUBMIT "r.json --site site.ini --redact --out s.json && ! grep -i -e secret -e '%s' s.json",
                text_at(result, "system/devices/0/uuid"));
    const cJSON *redacted = take_result("s.json");
    assert_true(cJSON_Compare(json_at(redacted, "ratings"), json_at(result, "ratings"), true));
    assert_contains(text_at(redacted, "deck"), "backend = cuda, opencl\n");
    assert_contains(text_at(redacted, "deck"), "[staggered.dslash user on host-1]\n");
    assert_contains(text_at(redacted, "deck"), "gauge = /redacted/l48.lime\n");
    assert_string_equal(text_at(redacted, "system/ranks/0/host"), "host-2");
    assert_string_equal(text_at(redacted, "system/environment/OMP_NUM_THREADS"), "16");
    assert_contains(text_at(redacted, "xbench/flags"), "-march=native");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(ratings_are_ranked_across_files),
        IN_FOLDER(like_is_ranked_with_like),
        IN_FOLDER(the_slowest_ranks_are_named_first_also_by_submit),
        IN_FOLDER(every_files_verdict_is_at_the_top_and_names_its_slowest_rank),
        IN_FOLDER(declared_changes_are_marked_in_every_view),
        IN_FOLDER(a_limit_on_file_size_is_named_and_leaves_nothing),
        IN_FOLDER(the_name_of_an_output_stays_text),
        IN_FOLDER(a_stored_result_reads_as_its_run_did),
        IN_FOLDER(text_stays_text_in_a_spreadsheet_a_terminal_and_a_page),
        IN_FOLDER(a_report_overwrites_nothing),
        IN_FOLDER(a_submission_is_accepted_like_its_result),
        IN_FOLDER(declared_changes_do_not_vanish),
        IN_FOLDER(submit_refuses_what_it_cannot_use),
        IN_FOLDER(redaction_leaves_no_name_and_keeps_the_rating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
