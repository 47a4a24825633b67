/* What the HTML report finds, and how it looks in a browser. */
#include "support/forgery.h"

#include "base/text.h"

#define H200 SAMPLES_FOLDER "/result-2-rated.json"
#define EACH SAMPLES_FOLDER "/result-1-each.json"

/* Leaves the page in r.html, and in `out` its words between two of its elements, with single spaces. */
static void read_part(const char *program, const char *operands, const char *from, const char *to) {
    expect_exit(0,
                "%s report %s --format html >r.html && tr '\\n' ' ' <r.html | sed \"s/^.* id='%s'>//; "
                "s/%s.*//; s/<[^>]*>/ /g\" | tr -s ' ' | sed 's/ \\([,:]\\)/\\1/g'",
                program, operands, from, to);
}

static void read_findings(const char *operands) {
    read_part(XBENCH, operands, "findings", "<nav>");
}

static void read_speeds(const char *operands) {
    read_part(XBENCH, operands, "speeds", "<details class='section'");
}

/* The H200 under rules 1, rated 4126 GB/s, on another host and slower by a factor. */
static const cJSON *h200_on(const char *host, double slowdown) {
    const cJSON *result = parse_file(H200);
    change(result, "system/host", xb_format("\"%s\"", host).text);
    slow_down(result, slowdown);
    return result;
}

static void write_h200(const char *path, const char *host, double slowdown) {
    write_sealed(path, h200_on(host, slowdown));
}

/* Too few warm-up runs cost it its rating. */
static void write_unrated(const char *path, const char *host, double slowdown) {
    const cJSON *result = h200_on(host, slowdown);
    change(result, "settings/warmup", "\"1\"");
    edit_deck(result, "warmup = 3", "warmup = 1");
    change(result, "ratings", "[]");
    write_sealed(path, result);
}

TEST(one_file_has_its_verdict_rating_and_throttling) {
    read_findings("'" H200 "'");
    assert_contains(out, " VALID " H200 ": 8 of 8 cases valid");
    assert_contains(out, " NVIDIA H200 (cuda) is rated 4126 GB/s, 94% of its triad ");
    assert_contains(out, " Throttled in 3 of 8 cases: power cap.");
    assert_lacks(out, "fastest");
    assert_lacks(out, "could not be read");
    assert_contains(read_file("r.html"), "<span class=''>Throttled");
}

TEST(the_fastest_is_named_with_its_lead_over_the_next) {
    write_h200("c.json", "c", 3), write_h200("b.json", "b", 1.25), write_h200("a.json", "a", 1);
    read_findings("c.json b.json a.json");
    assert_contains(out, " NVIDIA H200 (cuda, a) is fastest, at 4126 GB/s: 25% faster than NVIDIA H200 (cuda, b) ");
    assert_contains(out, " NVIDIA H200 (cuda, c) 1375 GB/s 33% ");
    assert_lacks(out, " tie");
    read_findings("c.json a.json");
    assert_contains(out, ": 3.00 times as fast as NVIDIA H200 (cuda, c) ");
}

TEST(overlapping_intervals_have_no_winner) {
    write_h200("a.json", "a", 1), write_h200("b.json", "b", 1.01), write_h200("c.json", "c", 1.515);
    read_findings(".");
    assert_contains(out, " NVIDIA H200 (cuda, a) and NVIDIA H200 (cuda, b) tie for first place, at 4126 and 4085 GB/s: "
                         "50% faster than NVIDIA H200 (cuda, c) ");
    assert_lacks(out, "is fastest,");
}

TEST(repeats_are_one_machine_whose_bar_is_the_median) {
    write_h200("1.json", "a", 2), write_h200("2.json", "a", 1), write_h200("3.json", "a", 1.1);
    read_findings(".");
    assert_contains(out, " VALID 3 files of NVIDIA H200 (cuda) ./1.json: ");
    assert_lacks(out, "fastest");
    read_speeds(".");
    assert_contains(out,
                    " stream.triad, the ceiling 4002 GB/s 100% of triad QCD staggered.dslash 48^4 fp32 3981 GB/s ");
    assert_contains(read_file("r.html"), "<line class='whisker' x1='50.00%' x2='100.00%'");
    write_h200("4.json", "b", 4);
    read_speeds(".");
    assert_contains(out, " the ceiling NVIDIA H200 (cuda, a) 4002 GB/s 100% NVIDIA H200 (cuda, b) 1101 GB/s 100% ");
}

TEST(ratings_under_other_rules_are_not_compared) {
    const cJSON *result = run_tiny_rated("", "r.json");
    read_part(TINY_XBENCH, "r.json '" H200 "'", "findings", "<nav>");
    assert_contains(out, " Mock GPU (cuda, rules 2) is rated ");
    assert_contains(out, " NVIDIA H200 (cuda, rules 1) is rated 4126 GB/s");
    assert_contains(
        out, xb_format(" Small problems %s GB/s ", xb_show_rate(number_at(result, "ratings/0/small")).text).text);
    assert_contains(out, "Ratings on other terms are not compared with these.");
    assert_lacks(out, "fast");
    assert_contains(read_file("r.html"), "<h3>Small problems</h3>");
}

TEST(without_a_rating_the_shared_cases_decide) {
    write_unrated("a.json", "a", 1), write_unrated("near.json", "near", 1.002);
    write_unrated("unsure.json", "unsure", 1.03), write_unrated("slow.json", "slow", 1.5);
    read_findings("a.json");
    assert_contains(out,
                    " NVIDIA H200 (cuda) moves 4403 GB/s in the triad, and 79% to 99% of that in its 7 large cases ");
    read_findings("near.json unsure.json slow.json a.json");
    assert_contains(out, "without a rating NVIDIA H200 (cuda, a) is 50% faster than NVIDIA H200 (cuda, slow) A ratio "
                         "of 1.50, between 1.4");
    assert_contains(
        out, " in the 8 cases that they share. NVIDIA H200 (cuda, a) cannot be told from NVIDIA H200 (cuda, unsure) ");
    assert_contains(out, " NVIDIA H200 (cuda, a) is as fast as NVIDIA H200 (cuda, near) ");
    assert_null(strstr(strstr(out, "is as fast as") + 1, "is as fast as"));
    read_findings("a.json '" EACH "'");
    assert_lacks(out, "A ratio");
}

TEST(a_slow_machine_is_found_beyond_those_that_are_charted) {
    for (int i = 1; i <= 10; i++)
        write_unrated(xb_format("%d.json", i).text, xb_format("n%d", i).text, i == 10 ? 2 : 1 + 1e-4 * i);
    read_findings(".");
    assert_contains(out, " VALID 10 files of 10 machines ");
    assert_contains(out, "without a rating NVIDIA H200 (cuda, n1) is 100% faster than NVIDIA H200 (cuda, n10) ");
    assert_contains(read_file("r.html"), "The charts show the first 8 of 10 machines.");
}

TEST(faults_are_alarms_and_come_first) {
    const cJSON *result = h200_on("hot", 1.5);
    change(result, "cases/3/throttle_reasons", "[\"hardware thermal slowdown\"]");
    slow_down_case(case_at(result, 1), 4);
    change(result, "cases/1/fraction_of_triad",
           xb_format("%.17g", number_at(result, "cases/1/fraction_of_triad") / 4).text);
    rate_again(result);
    write_sealed("hot.json", result);
    read_part(XBENCH, "'" H200 "' hot.json '" EACH "'", "warnings", "<nav>");
    assert_contains(out, "Slow or throttled NVIDIA H200 (cuda, hot) Throttled in 3 of 8 cases: power cap, hardware "
                         "thermal slowdown. staggered.dslash 48^4 fp32 on 1 rank reaches only 25% of the triad.");
    assert_contains(out, " at 89% of the median rank&#39;s speed");
    assert_contains(out, "Throttling could not be read on Mock GPU (cuda, each of ");
    assert_contains(read_file("r.html"), "<span class='bad'>Throttled");
    assert_contains(read_file("r.html"), "<span class='bad'>Rank 2 on vm runs ");
    read_findings("'" SAMPLES_FOLDER "/result-1.json'");
    assert_contains(out, "Slow or throttled Nothing was found.");
}

TEST(references_stand_back_but_are_ranked) {
    expect_exit(0, "mkdir -p known/one known/two");
    write_h200("known/one/1.json", "a", 1), write_h200("known/two/1.json", "b", 1.2), write_h200("r.json", "mine", 2);
    read_part("XBENCH_REFERENCES=known " XBENCH, "r.json --references", "findings", "<nav>");
    assert_contains(out, " VALID 2 files of 2 references ");
    assert_contains(out, " NVIDIA H200 (cuda, reference, one) is fastest");
    assert_contains(out, " NVIDIA H200 (cuda, mine) Throttled in 3 of 8 cases: power cap. The references NVIDIA ");
    assert_contains(read_file("r.html"), "<div class='who own'>NVIDIA H200 (cuda, mine)<");
}

/* Loads the report in a wide and a narrow frame, unfolds it, and prints what it finds there. */
static const char inspector[] =
    "<iframe src=r.html width=1280></iframe><iframe src=r.html width=360></iframe><pre></pre><script>\n"
    "onload = () => { for (const frame of document.querySelectorAll('iframe')) {\n"
    "  const d = frame.contentDocument, all = s => [...d.querySelectorAll(s)], root = d.documentElement;\n"
    "  const box = e => e.getBoundingClientRect(), ids = s => all(s).map(e => e.id).join('+');\n"
    "  const folded = ids('.section:not([open]) h2');\n"
    "  all('details').forEach(e => e.open = true);\n"
    "  const names = all('text.ink').filter(e => box(e).width > 0);\n"
    "  document.querySelector('pre').textContent += [frame.width,\n"
    "    'overflow=' + (root.scrollWidth > root.clientWidth),\n"
    "    'foreign=' + all('img,script,link,iframe,[src],[onerror]').length,\n"
    "    'astray=' + all('[href]').filter(e => !d.getElementById(e.getAttribute('href').slice(1))).length,\n"
    "    'shown=' + d.body.innerText.includes('<img id=injected'),\n"
    "    'broken=' + /[=\" >]-?(nan|inf)\\b/.test(root.innerHTML),\n"
    "    'flat=' + all('.bars .mark').filter(e => box(e).width < 1).length,\n"
    "    'named=' + (names.length >= 8),\n"
    "    'cut=' + names.filter(e => box(e).right > box(e.closest('svg')).right).length,\n"
    "    'crowded=' + names.filter((e, i) => i > 0 && box(e).top - box(names[i - 1]).top < 10).length,\n"
    "    ids('.section h2'), folded].join(' ') + '\\n'; } };\n</script>";

TEST(the_page_works_in_a_browser_wide_and_narrow) {
    program_or_skip("chromium-headless-shell");
    const cJSON *hostile = h200_on("</title></svg><img id=injected src=x onerror='alert(1)'>&amp;\\\"", 2);
    write_sealed("hostile.json", hostile);
    write_file("deck.ini", BRIEF_RUN "[staggered.dslash <img id=injected src=x>'\"]\nlattice = 4^4, 6^4\n"
                                     "vectors = 1, 2\n[stream.launch]\n");
    write_file("inspector.html", inspector);
    expect_exit(0, MOCK_XBENCH " deck.ini --out r.json && " XBENCH " report hostile.json r.json '" H200 "' '" EACH
                               "' --out r.html");
    expect_exit(0, "chromium-headless-shell --no-sandbox --user-data-dir=profile --allow-file-access-from-files "
                   "--dump-dom \"file://$PWD/inspector.html\"");
#define SEEN                                                                                                           \
    " overflow=false foreign=0 astray=0 shown=true broken=false flat=0 named=true cut=0 crowded=0 "                    \
    "speeds+ratings+ranks+roofline+size+vectors+samples+cases+provenance size+vectors+samples+cases+provenance\n"
    assert_contains(out, "1280" SEEN "360" SEEN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(one_file_has_its_verdict_rating_and_throttling),
        IN_FOLDER(the_fastest_is_named_with_its_lead_over_the_next),
        IN_FOLDER(overlapping_intervals_have_no_winner),
        IN_FOLDER(repeats_are_one_machine_whose_bar_is_the_median),
        IN_FOLDER(ratings_under_other_rules_are_not_compared),
        IN_FOLDER(without_a_rating_the_shared_cases_decide),
        IN_FOLDER(a_slow_machine_is_found_beyond_those_that_are_charted),
        IN_FOLDER(faults_are_alarms_and_come_first),
        IN_FOLDER(references_stand_back_but_are_ranked),
        IN_FOLDER(the_page_works_in_a_browser_wide_and_narrow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
