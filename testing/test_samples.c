/* Files that earlier versions wrote or read, in testing/samples. They are never edited. */
#include "support/forgery.h"

TEST(the_first_deck_format_runs) {
    expect_exit(0, XBENCH " '" SAMPLES_FOLDER "/deck-1.ini' --out r.json");
    assert_int_equal(case_count(take_result("r.json")), 6);
}

static void assert_keeps_fields(const cJSON *old, const cJSON *current) {
    const cJSON *field;
    assert_true(cJSON_GetArraySize(old) > 0);
    cJSON_ArrayForEach (field, old) {
        EXPECT(xb_json_get(current, field->string), "results no longer have '%s'", field->string);
    }
}

TEST(the_first_result_format_verifies_reruns_and_keeps_its_fields) {
    expect_exit(0, "cp '" SAMPLES_FOLDER "/result-1.json' old.json");
    const cJSON *old = take_result("old.json");
    write_file("deck.ini", xb_json_text(old, "deck"));
    expect_exit(0, MOCK_XBENCH " deck.ini --set staggered.dslash.lattice=4^4 --set run.sample_time=100us --out r.json");
    const cJSON *current = take_result("r.json");
    assert_keeps_fields(old, current);
    assert_keeps_fields(xb_json_get(old, "xbench"), xb_json_get(current, "xbench"));
    assert_keeps_fields(xb_json_get(old, "system"), xb_json_get(current, "system"));
    assert_keeps_fields(case_at(old, 1), case_at(current, 1));
    static const char *const parts[] = {"parameters", "work", "seconds", "launch", "untimed_seconds"};
    for (size_t i = 0; i < XB_COUNT(parts); i++)
        assert_keeps_fields(xb_json_get(case_at(old, 1), parts[i]), xb_json_get(case_at(current, 1), parts[i]));
}

TEST(stored_results_open_in_every_command) {
    expect_exit(0, XBENCH " verify '" SAMPLES_FOLDER "'");
    assert_lacks(out, "on trust");
    assert_contains(out, "rated 12.4 GB/s on cpu (rules 2, ");
    expect_exit(0, XBENCH " report '" SAMPLES_FOLDER "' --out r.html");
    expect_exit(6, XBENCH " compare '" SAMPLES_FOLDER "/result-1.json' '" SAMPLES_FOLDER "/result-1-rated.json'");
    assert_contains(out, "equivalent      stream.triad, the ceiling");
}

TEST(hpcg_from_before_it_kept_the_rules_is_told_apart) {
    write_file("deck.ini",
               BRIEF_RUN_ALONE "[hpcg.cg]\nsize = 8^3\ntime = 0\n[hpcg.mg]\nsize = 8^3\n[hpcg.spmv]\nsize = 8^3\n");
    expect_exit(0, MOCK_XBENCH " deck.ini --out new.json");
    const cJSON *old = parse_file("new.json");
    for (int i = 0; i < 3; i++)
        cJSON_DeleteItemFromObject(json_at(old, xb_format("cases/%d", i).text), "revision");
    write_sealed("old.json", old);
    expect_exit(6, XBENCH " compare old.json new.json");
    assert_contains(out, "hpcg.cg 8x8x8 (A ran revision 1, and B revision 2: revision 2 keeps HPCG's rules");
    assert_contains(out, "hpcg.mg 8x8x8 (A ran revision 1");
    assert_lacks(out, "hpcg.spmv 8x8x8 (A ran");
    assert_contains(out, "2 not comparable");
    expect_exit(0, XBENCH " report '" SAMPLES_FOLDER "/result-1-rated.json'");
    assert_contains(out, "hpcg.cg of revision 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(stored_results_open_in_every_command),
        IN_FOLDER(hpcg_from_before_it_kept_the_rules_is_told_apart),
        IN_FOLDER(the_first_deck_format_runs),
        IN_FOLDER(the_first_result_format_verifies_reruns_and_keeps_its_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
