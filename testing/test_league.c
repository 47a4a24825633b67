/* The league table, and the references that are found by name. */
#include "support/forgery.h"

#include "analysis/report/report.h"
#include "base/integer.h"
#include "result/division.h"

#include <stdlib.h>

#define H200_SAMPLE SAMPLES_FOLDER "/result-2-rated.json"
#define SHIPPED "'" SOURCE_FOLDER "/references'"
#define WITH_REFERENCES "XBENCH_REFERENCES=machines " TINY_XBENCH
#define CHECK_REFERENCES "'" SOURCE_FOLDER "/testing/check-references' " XBENCH " machines"

static void set_text(const cJSON *result, const char *path, const char *text) {
    change(result, path, xb_format("\"%s\"", text).text);
}

/* As if a stored run had been made on another host, and had taken longer by a factor. */
static const cJSON *vary(const char *path, const char *host, double slowdown) {
    const cJSON *result = parse_file(path);
    set_text(result, "system/host", host);
    slow_down(result, slowdown);
    return result;
}

static void divide(const cJSON *result, const char *path, double divisor) {
    cJSON_SetNumberValue(json_at(result, path), number_at(result, path) / divisor);
}

/* The same for r.json, which only the mock's tiny rules can rate. */
static const cJSON *vary_tiny(const char *host, double slowdown, double small_slowdown) {
    static const char *const figures[] = {"gbytes_per_second", "families/qcd", "families/hpcg", "families/icon"};
    const cJSON *result = parse_file("r.json");
    set_text(result, "system/host", host);
    for (int i = 0; i < case_count(result); i++)
        slow_down_case(case_at(result, i), xb_rules_2.cases[i].family == XB_SMALL_FAMILY ? small_slowdown : slowdown);
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        divide(json_at(result, "ratings/0"), figures[i], slowdown);
    divide(result, "ratings/0/small", small_slowdown);
    return result;
}

static void write_reference(const char *name, int repeats, double slowdown) {
    expect_exit(0, "mkdir -p machines/%s", name);
    for (int i = 0; i < repeats; i++)
        write_sealed(xb_format("machines/%s/%d.json", name, i).text,
                     vary(H200_SAMPLE, xb_format("%s-%d", name, i).text, slowdown * (1 + 0.004 * i)));
}

TEST(repeats_are_joined_and_overlapping_entries_tie) {
    static const struct {
        const char *host;
        double slowdown;
    } runs[] = {{"e", 2}, {"c", 1.03}, {"a", 1}, {"d", 1.1}, {"b", 1.015}, {"e", 8}};
    for (size_t i = 0; i < XB_COUNT(runs); i++)
        write_sealed(xb_format("%zu.json", i).text, vary(H200_SAMPLE, runs[i].host, runs[i].slowdown));
    expect_exit(0, XBENCH " report . --format league | cut -d , -f 2,3,5,23 | xargs");
    assert_string_equal(out, "place,tied,runs,system 1,1,1,a 1,1,1,b 1,1,1,c 4,0,1,d 5,0,2,e\n");
    expect_exit(0, XBENCH " report . --format league | tail -n 1 | cut -d , -f 6-8 | tr , ' '");
    const double rating = number_at(parse_file(H200_SAMPLE), "ratings/0/gbytes_per_second");
    char *rest;
    const double mean = strtod(out, &rest), low = strtod(rest, &rest), high = strtod(rest, &rest);
    assert_relative(mean, rating / 4, 1e-5);
    assert_relative(low, rating / 8 / 1.01, 0.005);
    assert_relative(high, rating / 2 * 1.01, 0.005);
    expect_exit(0, XBENCH " report . | grep -A2 ^Ratings | tr -s ' '");
    assert_contains(out, "Ratings: rules 1, one device, hpcg.cg of revision 1\n"
                         " place vendor device backend ranks date rating interval QCD HPCG ICON per device runs system "
                         "file\n =1 NVIDIA NVIDIA H200 cuda 1 2026-12-29 4126 ");
}

/* As if every case had coupled so many ranks, each as fast as the one that ran, at 2 GB a joule. */
static const cJSON *couple(const char *node_ranks, int ranks) {
    const cJSON *result = parse_file(H200_SAMPLE), *entry;
    change(result, "system/ranks", node_ranks);
    cJSON_ArrayForEach (entry, json_at(result, "cases")) {
        change(entry, "ranks", xb_format("%d", ranks).text);
        change(entry, "energy", "{\"gbytes_per_joule\": 2}");
    }
    change(result, "ratings/0/gbytes_per_second", xb_format("%d", 1000 * ranks).text);
    return result;
}

#define FIRST "{\"node_rank\": 0}"
#define SECOND "{\"node_rank\": 1}"
#define SHARING "{\"node_rank\": 1, \"devices\": [{\"shared\": true}]}"

TEST(a_device_a_node_and_a_system_are_ranked_apart) {
    const cJSON *records[] = {couple("[" FIRST "," FIRST "]", 2), couple("[" FIRST "," SECOND "]", 2),
                              couple("[" FIRST "," SECOND "," SHARING "]", 3), parse_file(H200_SAMPLE)};
    xb_stored_result results[XB_COUNT(records)];
    for (size_t i = 0; i < XB_COUNT(records); i++) {
        results[i] = (xb_stored_result){0};
        assert_ok(xb_view_run(records[i], &results[i].run, &last_error));
    }
    xb_league league = {0};
    assert_ok(xb_make_league(&(xb_collection){results, .count = XB_COUNT(records)}, &league, &last_error));
    assert_int_equal(league.count, 4);
    static const xb_scope scopes[] = {XB_ONE_DEVICE, XB_ONE_NODE, XB_ONE_NODE, XB_A_SYSTEM};
    for (size_t i = 0; i < league.count; i++) {
        assert_int_equal(league.entries[i].scope, scopes[i]);
        assert_int_equal(league.entries[i].place, i == 2 ? 2 : 1);
    }
    assert_true(isnan(league.entries[0].gbytes_per_joule) && isnan(league.entries[1].per_device));
    assert_relative(league.entries[2].per_device, 1000, 1e-12);
    assert_relative(league.entries[2].gbytes_per_joule, 2, 1e-12);
    free(league.entries);
    for (size_t i = 0; i < XB_COUNT(records); i++)
        xb_free_run_view(&results[i].run);
}

TEST(energy_counts_from_the_repeats_that_measured_it) {
    static const char *const energies[] = {"null", "{\"gbytes_per_joule\": 2}", "null", "{\"gbytes_per_joule\": 8}"};
    xb_stored_result results[XB_COUNT(energies)] = {0};
    for (size_t i = 0; i < XB_COUNT(energies); i++) {
        const cJSON *record = parse_file(H200_SAMPLE), *entry;
        cJSON_ArrayForEach (entry, json_at(record, "cases"))
            change(entry, "energy", energies[i]);
        assert_ok(xb_view_run(record, &results[i].run, &last_error));
    }
    xb_league league = {0};
    assert_ok(xb_make_league(&(xb_collection){results, .count = XB_COUNT(results)}, &league, &last_error));
    assert_int_equal(league.count, 1);
    assert_relative(league.entries[0].gbytes_per_joule, 4, 1e-12);
    free(league.entries);
    for (size_t i = 0; i < XB_COUNT(results); i++)
        xb_free_run_view(&results[i].run);
}

TEST(rules_and_divisions_are_kept_apart) {
    const cJSON *result = run_tiny_rated("", "r.json");
    set_text(result, "xbench/kernel_sha256", "other");
    write_sealed("open.json", result);
    set_text(result, "xbench/kernel_sha256", xb_releases[0].sha256);
    write_sealed("r.json", result);
    write_sealed("tuned.json", vary_tiny("tuned", 30, 1));
    write_file("site.ini", "site = a\nsystem = b\ncontact = c\nchanges = clocks\nvendor = Acme\n");
    expect_exit(0, TINY_XBENCH " submit tuned.json --site site.ini --out entry.json && rm tuned.json");
    expect_exit(0, TINY_XBENCH " report '" H200_SAMPLE "' . --format league | cut -d , -f 1,2,16-19");
    assert_string_equal(out, "rules,place,division,scope,vendor,device\n2,1,closed,one device,,Mock GPU\n"
                             "2,1,open,one device,,Mock GPU\n2,2,open,one device,Acme,Mock GPU\n"
                             "1,1,,one device,NVIDIA,NVIDIA H200\n");
    expect_exit(6, TINY_XBENCH " compare '" H200_SAMPLE "' r.json");
    assert_contains(out, "; B is rated under other rules (r.json)");
}

TEST(references_are_found_by_name_unless_a_path_has_it) {
    expect_exit(2, WITH_REFERENCES " report --references");
    assert_contains(err, "--references: machines holds none");
    write_reference("fast", 3, 1);
    write_reference("slow", 2, 2);
    write_sealed("mine.json", vary(H200_SAMPLE, "mine", 1.5));
    expect_exit(5, WITH_REFERENCES " compare fast mine.json");
    assert_contains(out, "3 launches of the reference fast");
    expect_exit(2, WITH_REFERENCES " compare fats mine.json");
    assert_contains(err, "fats is no file, folder or reference; the references are fast, slow");
    expect_exit(0, WITH_REFERENCES " report mine.json slow --references --format league | cut -d , -f 2,5,23 | xargs");
    assert_contains(out, " 1,3,reference fast 2,1,mine 3,2,reference slow\n");
    expect_exit(0, WITH_REFERENCES " report mine.json --references | grep -c '^==\\|^VALID'");
    assert_string_equal(out, "3\n");
    expect_exit(0, "mkdir fast && cp mine.json fast && " WITH_REFERENCES " compare fast mine.json");
    assert_contains(out, "fast/mine.json");
}

TEST(a_build_finds_the_references_of_its_source_tree) {
    expect_exit(0, "test '" BUILD_FOLDER "/references' -ef '" SOURCE_FOLDER "/references'");
    expect_exit(0, "mkdir -p references/own && cp '" H200_SAMPLE "' references/own && cp " XBENCH " xbench && "
                   "env -u XBENCH_REFERENCES LD_LIBRARY_PATH=\"$(dirname \"$(ldd " XBENCH
                   " | awk '/cjson/ {print $3}')\")\" ./xbench report own");
    assert_contains(out, "reference own");
}

TEST(one_launch_is_equivalent_to_its_reference_whatever_its_host) {
    run_tiny_rated("", "r.json");
    expect_exit(0, "mkdir -p machines/gpu");
    for (int i = 0; i < 5; i++)
        write_sealed(xb_format("machines/gpu/%d.json", i).text, vary_tiny("theirs", 1 + 0.004 * i, 1 + 0.004 * i));
    write_sealed("healthy.json", vary_tiny("mine", 1.04, 1.3));
    expect_exit(0, WITH_REFERENCES " compare gpu healthy.json");
    assert_contains(out, "\nEQUIVALENT: at a margin of 7%, 10 equivalent\n");
    expect_exit(5, WITH_REFERENCES " compare machines/gpu healthy.json --margin 7%%");
    expect_exit(6, WITH_REFERENCES " compare gpu healthy.json --margin 3%%");
    write_sealed("slow.json", vary_tiny("mine", 1.15, 1));
    expect_exit(5, WITH_REFERENCES " compare gpu slow.json");
    write_sealed("late.json", vary_tiny("mine", 1, 2));
    expect_exit(5, WITH_REFERENCES " compare gpu late.json");
    assert_contains(out, "10 equivalent, 3 slower");
}

TEST(each_launch_of_the_shipped_h200_is_equivalent_to_the_others) {
    for (int i = 1; i <= 4; i++) {
        expect_exit(0, "XBENCH_REFERENCES=" SHIPPED " " XBENCH " compare h200 " SHIPPED "/h200/%d.json", i);
        assert_contains(out, "3 launches of the reference h200");
        assert_contains(out, "\nEQUIVALENT: at a margin of 7%, 11 equivalent\n");
        assert_contains(out, "geometric mean of 11\n");
    }
}

TEST(a_cpu_is_shown_with_its_threads) {
    expect_exit(0, XBENCH " report " SHIPPED "/xeon " SHIPPED "/h200 --format html");
    assert_contains(out, "Intel Xeon (cpu, 16 threads)");
    assert_contains(out, "<td class=''>cpu, 16 threads");
    assert_contains(out, ", but only where it is throttled");
    expect_exit(0, XBENCH " report " SHIPPED "/xeon --format league");
    assert_contains(out, ",16\n");
}

TEST(a_launch_on_another_device_keeps_its_allowance) {
    expect_exit(5, XBENCH " compare " SHIPPED "/h200 '" SAMPLES_FOLDER "/result-2-rules-2.json' --format json");
    const cJSON *row = json_at(parse_file("stdout"), "pairs/0/cases/1");
    assert_string_equal(text_at(row, "scope"), "one against another device's repeats");
    assert_true(number_at(row, "interval/1") > 1.5 * number_at(row, "ratio"));
    assert_contains(out, "site.system");
}

TEST(what_only_one_side_tells_is_no_difference) {
    write_sealed("mine.json", vary(H200_SAMPLE, "mine", 1));
    expect_exit(6, XBENCH " compare " SHIPPED "/h200 mine.json");
    assert_contains(out, "xbench.commit");
    assert_null(strstr(out, "site.contact"));
    assert_null(strstr(out, "system.host"));
}

TEST(an_entry_in_the_repository_must_be_rated_repeats_of_one_machine) {
    expect_exit(0, "mkdir -p machines/good && cp '" H200_SAMPLE "' machines/good/1.json");
    write_sealed("machines/good/2.json", vary(H200_SAMPLE, "other", 1.01));
    expect_exit(0, CHECK_REFERENCES);
    static const char *const faults[][2] = {
        {"cp machines/good/1.json machines/bad/2.json", "its 2 files must be rated repeats"},
        {"cp '" RATED_SAMPLE "' machines/bad/1.json", "have 1 1 runs"},
        {"cp '" SAMPLES_FOLDER "/result-1.json' machines/bad/1.json", "have no runs"},
        {"sed -i s/H200/H300/ machines/bad/1.json", "it does not verify"},
        {"mv machines/bad machines/bad.one", "a folder whose name has only"}};
    for (size_t i = 0; i < XB_COUNT(faults); i++) {
        expect_exit(1,
                    "rm -rf machines/bad* && mkdir machines/bad && cp machines/good/1.json machines/bad && %s "
                    "&& " CHECK_REFERENCES,
                    faults[i][0]);
        assert_contains(out, faults[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(repeats_are_joined_and_overlapping_entries_tie),
        IN_FOLDER(a_device_a_node_and_a_system_are_ranked_apart),
        IN_FOLDER(energy_counts_from_the_repeats_that_measured_it),
        IN_FOLDER(rules_and_divisions_are_kept_apart),
        IN_FOLDER(references_are_found_by_name_unless_a_path_has_it),
        IN_FOLDER(a_build_finds_the_references_of_its_source_tree),
        IN_FOLDER(one_launch_is_equivalent_to_its_reference_whatever_its_host),
        IN_FOLDER(each_launch_of_the_shipped_h200_is_equivalent_to_the_others),
        IN_FOLDER(a_cpu_is_shown_with_its_threads),
        IN_FOLDER(a_launch_on_another_device_keeps_its_allowance),
        IN_FOLDER(what_only_one_side_tells_is_no_difference),
        IN_FOLDER(an_entry_in_the_repository_must_be_rated_repeats_of_one_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
