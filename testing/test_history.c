/* The history in xbench report, and the rule for a lasting drop. */
#include "support/forgery.h"
#include "support/ranks.h"

#include "analysis/history/drops.h"
#include "base/random.h"

#define REPORT XBENCH " report "
#define WITH_NVML "LD_LIBRARY_PATH='" BUILD_FOLDER "/testing/nvml' MOCK_THROTTLE=0 "

enum { MAX_DAYS = 365 };

typedef struct {
    const char *name;
    double deviation;
    double memory;   /* the correlation of a day with the one before */
    double bad_days; /* the share of days that lose up to half their speed */
} noise;

static double uniform(void) {
    static uint64_t draws;
    return (xb_random_signed(xb_random_key(18, 0), draws++) + 1) / 2;
}

static double normal(void) {
    const double radius = sqrt(-2 * log(1 - uniform()));
    return radius * cos(2 * M_PI * uniform());
}

static void draw_series(noise n, size_t days, double *speeds) {
    double offset = normal();
    for (size_t day = 0; day < days; day++) {
        offset = n.memory * offset + sqrt(1 - n.memory * n.memory) * normal();
        speeds[day] = 1000 * exp(n.deviation * offset);
        if (uniform() < n.bad_days)
            speeds[day] *= 1 - uniform() / 2;
    }
}

static xb_drop drops[MAX_DAYS / XB_LASTING_DAYS];

static size_t find_drops(const double *speeds, size_t days, size_t series) {
    size_t count;
    assert_ok(xb_find_drops(speeds, days, series, drops, &count, &last_error));
    return count;
}

TEST(healthy_series_raise_no_alarm_in_19_of_20_trials) {
    static const noise noises[] = {{"quiet", 0.003, 0, 0},
                                   {"noisy", 0.02, 0, 0},
                                   {"wild", 0.1, 0, 0},
                                   {"bad days", 0.01, 0, 0.01},
                                   {"correlated", 0.01, 0.5, 0}};
    static const struct {
        size_t days, series, trials;
    } folders[] = {{6, 1, 1000}, {6, 64, 200}, {10, 64, 200}, {21, 1, 400}, {21, 64, 100}, {90, 16, 60}, {365, 2, 40}};
    double speeds[MAX_DAYS];
    for (const noise *n = noises; n < noises + XB_COUNT(noises); n++)
        for (size_t f = 0; f < XB_COUNT(folders); f++) {
            size_t alarms = 0;
            for (size_t trial = 0; trial < folders[f].trials; trial++) {
                size_t found = 0;
                for (size_t i = 0; i < folders[f].series; i++) {
                    draw_series(*n, folders[f].days, speeds);
                    found += find_drops(speeds, folders[f].days, folders[f].series);
                }
                alarms += found > 0;
            }
            EXPECT(alarms * 20 <= folders[f].trials, "%zu alarms in %zu trials of %zu %s series of %zu days", alarms,
                   folders[f].trials, folders[f].series, n->name, folders[f].days);
        }
}

TEST(a_drop_of_five_times_the_noise_is_dated_in_9_of_10_trials) {
    static const double sizes[] = {0.05, 0.1, 0.3};
    double speeds[21];
    for (const double *size = sizes; size < sizes + XB_COUNT(sizes); size++) {
        int found = 0, dated = 0;
        for (int trial = 0; trial < 200; trial++) {
            draw_series((noise){.deviation = *size / 5, .bad_days = 0.01}, 21, speeds);
            for (size_t day = 14; day < 21; day++)
                speeds[day] *= 1 - *size;
            const bool is_found = find_drops(speeds, 21, 64) == 1 && drops->end == 21 &&
                                  fabs(1 - drops->after / drops->before - *size) < *size / 3;
            found += is_found;
            dated += is_found && drops->first == 14;
        }
        EXPECT(dated >= 180, "of 200 drops by %g, %d were found and %d dated", *size, found, dated);
    }
}

/* A digit stands for a day's speed in tenths, and '-' for full speed. */
static size_t find_in_pattern(const char *pattern) {
    double speeds[MAX_DAYS];
    draw_series((noise){.deviation = 0.003}, strlen(pattern), speeds);
    for (size_t day = 0; pattern[day]; day++)
        speeds[day] *= pattern[day] == '-' ? 1 : (pattern[day] - '0') / 10.0;
    return find_drops(speeds, strlen(pattern), 8);
}

TEST(only_what_lasts_is_a_drop) {
    static const char *const healthy[] = {"-----5-----", "----------5", "---------55", "----55-----",
                                          "------5-5-5", "55555------", "--555",       "5---------"};
    for (size_t i = 0; i < XB_COUNT(healthy); i++)
        EXPECT(find_in_pattern(healthy[i]) == 0, "a drop in %s", healthy[i]);
    static const struct {
        const char *pattern;
        size_t count, first, end; /* of the last drop */
    } sick[] = {{"---888", 1, 3, 6},           {"-----5-88888", 1, 7, 12},     {"------888-888", 1, 6, 13},
                {"-----888-----", 1, 5, 8},    {"-----8888866666", 2, 10, 15}, {"-----6666688888", 1, 5, 15},
                {"----888----777", 2, 11, 14}, {"8888-----8888", 1, 9, 13}};
    for (size_t i = 0; i < XB_COUNT(sick); i++) {
        const size_t count = find_in_pattern(sick[i].pattern);
        EXPECT(count == sick[i].count && drops[count - 1].first == sick[i].first && drops[count - 1].end == sick[i].end,
               "%s has %zu drops, the first from %zu to %zu", sick[i].pattern, count, drops->first, drops->end);
    }
    double fading[40];
    for (size_t day = 0; day < XB_COUNT(fading); day++)
        fading[day] = 1000 - 3 * (double)day + 3 * normal();
    assert_true(find_drops(fading, XB_COUNT(fading), 8) > 0);
}

static void write_on_day(const cJSON *record, int day, int hour) {
    change(record, "started", xb_format("\"2026-03-%02dT%02d:00:00Z\"", day, hour).text);
    write_sealed(xb_format("%d-%d.json", 40 - day, hour).text, record); /* the names' order is not the dates' */
}

TEST(a_mock_that_slows_in_week_three_is_dated_and_explained) {
    write_file("deck.ini", ONE_SAMPLE "[stream.copy]\nsize = 80kB\n");
    for (int day = 1; day <= 21; day++) {
        expect_exit(0, WITH_NVML "%s " MOCK_XBENCH " deck.ini --set run.samples=3 --out r.json",
                    day < 15 ? "MOCK_DELAY=8000" : "MOCK_DELAY=40000 MOCK_WATTS=250 MOCK_LANES=8");
        write_on_day(take_result("r.json"), day, 3);
    }
    expect_exit(0, REPORT ". | grep ^DROP");
    assert_contains(out, "0000:fe:1f.0 (Mock GPU, cuda): ");
    assert_contains(out, "% slower since 2026-03-15 in stream.copy");
    assert_contains(out, ". Changed then: power limit 400 W -> 250 W; PCIe width x16 -> x8\n");
    expect_exit(0, REPORT ". --format history | grep ',drop,' | cut -c 1-10");
    assert_contains(out, "2026-03-15\n2026-03-16\n");
    expect_exit(0, REPORT ". --format html");
    assert_contains(out, "power limit 400 W -&#62; 250 W");
    assert_contains(out, "stroke-dasharray='3 3'");
    expect_exit(0, REPORT ". --format html | sed '/<nav>/q' | grep '%% slower since 2026-03-15 in stream.copy'");
}

static void assert_setup(const cJSON *device, const char *expected) {
    static const char *const keys[] = {"driver_version", "ecc",       "power_limit_watts", "pcie_max_generation",
                                       "pcie_max_width", "pcie_width"};
    char found[256] = "";
    for (size_t i = 0; i < XB_COUNT(keys); i++) {
        char *value = cJSON_PrintUnformatted(json_at(device, keys[i]));
        xb_list_add(found, sizeof found, " ", value);
        cJSON_free(value);
    }
    assert_string_equal(found, expected);
}

TEST(the_setup_is_recorded_as_far_as_a_library_tells_it) {
    static const char *const runs[][2] = {
        {WITH_NVML, "\"580.65.06\" \"on\" 400 5 16 16"},
        {WITH_NVML "MOCK_ECC=-1", "\"580.65.06\" null 400 5 16 16"},
        {"", "null null null null null null"},
        {"LD_LIBRARY_PATH='" BUILD_FOLDER "/testing/rocm'", "\"6.8.5\" \"on\" 560 null null 8"}};
    write_file("deck.ini", ONE_SAMPLE "[stream.copy]\nsize = 80kB\n");
    for (size_t i = 0; i < XB_COUNT(runs); i++) {
        if (strstr(runs[i][0], "/testing/rocm") && !exists(BUILD_FOLDER "/testing/rocm/librocm_smi64.so.1"))
            skip_without("ROCm SMI's header", "the mock was not built");
        expect_exit(0, "%s " MOCK_XBENCH " deck.ini --out r.json", runs[i][0]);
        assert_setup(json_at(take_result("r.json"), "system/devices/0"), runs[i][1]);
    }
}

TEST(ranks_record_their_own_setup_and_a_shared_problem_has_a_history) {
    write_file("deck.ini", BRIEF_RUN_ALONE "[stream.copy]\nsize = 80kB\n");
    write_file("rank.sh",
               "[ \"${OMPI_COMM_WORLD_RANK:-$PMI_RANK}\" = 1 ] && export MOCK_ECC=0 MOCK_DRIVER=1.2\n" WITH_NVML
               "exec " MOCK_XBENCH " deck.ini --out r.json\n");
    expect_exit(0, "%s -n 2 sh rank.sh", mpirun_or_skip());
    const cJSON *record = take_result("r.json");
    assert_setup(json_at(record, "system/ranks/0/devices/0"), "\"580.65.06\" \"on\" 400 5 16 16");
    assert_setup(json_at(record, "system/ranks/1/devices/0"), "\"1.2\" \"off\" 400 5 16 16");
    for (int day = 1; day <= 6; day++) {
        if (day == 4) {
            slow_down_case(case_at(record, 0), 2);
            cJSON *part;
            cJSON_ArrayForEach (part, xb_json_get(case_at(record, 0), "communication")) {
                part->valuedouble *= strstr(part->string, "seconds") ? 2 : 1;
            }
            change(record, "system/ranks/1/devices/0/ecc", "\"on\"");
        }
        write_on_day(record, day, 3);
    }
    expect_exit(0, REPORT ". | grep ^DROP");
    assert_contains(out, "DROP: 2 ranks together on ");
    assert_contains(out, "50.0% slower since 2026-03-04");
    assert_contains(out, "Changed then: ECC off -> on on ");
}

#define H200_SAMPLE SAMPLES_FOLDER "/result-2-rated.json"

static const cJSON *rated_result(double slowdown) {
    const cJSON *record = parse_file(H200_SAMPLE);
    slow_down(record, slowdown);
    return record;
}

TEST(history_is_shown_from_three_days_on) {
    write_on_day(rated_result(1), 1, 3);
    write_on_day(rated_result(1), 1, 4);
    expect_exit(0, REPORT ". && " REPORT ". --format html && rm ./*.json");
    assert_lacks(out, "History");
    for (int day = 1; day <= 2; day++)
        write_on_day(rated_result(1), day, 3);
    expect_exit(0, REPORT ".");
    assert_lacks(out, "History");
    expect_exit(0, REPORT ". --format history | grep -c stream.triad");
    assert_string_equal(out, "2\n");
    write_on_day(rated_result(1), 9, 3);
    const cJSON *undated = rated_result(1);
    change(undated, "started", "\"yesterday\"");
    write_sealed("undated.json", undated);
    write_file("site.ini", "site = a\nsystem = b\ncontact = c\nchanges = none\n");
    expect_exit(0, XBENCH " submit '" H200_SAMPLE "' --site site.ini --redact --out s.json");
    expect_exit(0, REPORT ". | tail -n 1");
    assert_string_equal(out, "History from 2026-03-01 to 2026-03-09: too short to tell a lasting drop, which takes 6 "
                             "days; 2 redacted or undated results left out\n");
}

TEST(a_bad_day_is_passed_over_and_a_recovery_is_told) {
    for (int day = 1; day <= 16; day++) {
        const bool is_slow = day >= 9 && day <= 12;
        const cJSON *record = rated_result(day == 3 ? 2 : is_slow ? 1.25 : 1);
        if (is_slow)
            change(record, "xbench/commit", "\"<b>\"");
        if (day >= 9)
            change(record, "system/devices/0/driver_version", "\"580.65.06\"");
        for (int hour = 0; hour < (day == 3 ? 4 : 1); hour++)
            write_on_day(record, day, hour);
    }
    expect_exit(0, REPORT ". | tail -n 2");
    assert_contains(out, "RECOVERED: vm 0000:00:06.0 (NVIDIA H200, cuda, f7d1d058");
    assert_contains(out, "20.0% slower from 2026-03-09 until its recovery on 2026-03-13");
    assert_contains(out, "7 more cases. Changed then: commit 75a1f34de20b -> <b>. Not recorded: driver, ECC");
    assert_contains(out, "Changed at the recovery: commit <b> -> 75a1f34de20b\n");
    assert_contains(out, "no lasting drop in 8 series; 1 recovered\n");
    expect_exit(0, REPORT ". --format html");
    assert_contains(out, "commit 75a1f34de20b -&#62; &#60;b&#62;");
}

static int slow_rank;

static double slow_one_case(int rank, int case_index) {
    return rank == slow_rank && case_index == 1 ? 1.25 : 1;
}

static void seat(const cJSON *record, int rank, int slot, const char *uuid) {
    change(record, xb_format("system/ranks/%d/devices", rank).text,
           xb_format("[{\"backend\": \"cuda\", \"name\": \"H200\", \"uuid\": %s, \"pci_address\": \"0000:0%d:00.0\", "
                     "\"shared\": false}]",
                     uuid, slot)
               .text);
}

/* The devices move on by a rank each day. That in slot 1 has no UUID, and slot 2 gets another card. */
TEST(a_device_is_followed_over_ranks_and_a_swap_is_no_drop) {
    for (int day = 1; day <= 8; day++) {
        const cJSON *record = rated_result(1);
        const char *const uuids[] = {"\"a\"", "null", day < 4 ? "\"old\"" : "\"new\"", "\"d\""};
        slow_rank = day < 4 ? -1 : (day + (day == 4 ? 2 : 1)) % 4;
        spread_over_ranks(record, 4, slow_one_case);
        for (int slot = 0; slot < 4; slot++)
            seat(record, (day + slot) % 4, slot, uuids[slot]);
        write_on_day(record, day, 3);
    }
    expect_exit(0, REPORT ". | tail -n 3");
    assert_contains(out, "DROP: node 0000:01:00.0 (H200, cuda): 20.0% slower since 2026-03-05 in staggered.dslash");
    assert_contains(out, "GB/s). Nothing recorded changed then");
    assert_contains(out, "SWAPPED: node 0000:02:00.0 (cuda) has another card on 2026-03-04: H200 old -> H200 new\n");
    assert_contains(out, "1 lasting drop in 24 series; 1 swapped card; 16 series too short to tell\n");
}

static double scatter(int rank, int case_index) {
    return rank == 333 && case_index == 1 ? 1.25 : 1 + uniform() / 100;
}

TEST(a_page_of_many_ranks_has_few_dots_and_keeps_the_slow_one) {
    const cJSON *record = rated_result(1);
    spread_over_ranks(record, 500, scatter);
    write_sealed("r.json", record);
    expect_exit(0, REPORT "r.json --out r.html && test $(grep -o '<title>rank ' r.html | wc -l) -lt 1000");
    assert_contains(read_file("r.html"), "<title>rank 333 on node: 80.");
}

TEST(unlike_cases_are_not_held_against_each_other) {
    write_file("deck.ini", BRIEF_RUN_ALONE "[stream.copy]\nsize = 80kB\n");
    static const char *const variants[] = {"OMP_NUM_THREADS=1 " XBENCH " deck.ini",
                                           "OMP_NUM_THREADS=2 " XBENCH " deck.ini",
                                           "OMP_NUM_THREADS=2 " XBENCH " deck.ini --set stream.copy.size=160kB"};
    double speed = 1;
    for (int i = 0; i < 3; i++, speed /= 2) {
        expect_exit(0, "%s --backend cpu --out r.json", variants[i]);
        const cJSON *record = take_result("r.json");
        slow_down_case(case_at(record, 0), number_at(record, "cases/0/gbytes_per_second") / speed);
        for (int day = 1; day <= 6; day++)
            write_on_day(record, 6 * i + day, 3);
    }
    expect_exit(0, REPORT ". | tail -n 1");
    assert_contains(out, "no lasting drop in 3 series\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_series_raise_no_alarm_in_19_of_20_trials),
        cmocka_unit_test(a_drop_of_five_times_the_noise_is_dated_in_9_of_10_trials),
        cmocka_unit_test(only_what_lasts_is_a_drop),
        IN_FOLDER(a_mock_that_slows_in_week_three_is_dated_and_explained),
        IN_FOLDER(the_setup_is_recorded_as_far_as_a_library_tells_it),
        IN_FOLDER(ranks_record_their_own_setup_and_a_shared_problem_has_a_history),
        IN_FOLDER(history_is_shown_from_three_days_on),
        IN_FOLDER(a_bad_day_is_passed_over_and_a_recovery_is_told),
        IN_FOLDER(a_device_is_followed_over_ranks_and_a_swap_is_no_drop),
        IN_FOLDER(a_page_of_many_ranks_has_few_dots_and_keeps_the_slow_one),
        IN_FOLDER(unlike_cases_are_not_held_against_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
