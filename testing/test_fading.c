/* Simulated soaks, judged as a result's would be. */
#include "support/checks.h"

#include "base/random.h"
#include "harness/statistics.h"
#include "result/fading.h"
#include "result/soak_view.h"

typedef struct {
    const char *name;
    double white, wander; /* standard deviations of a point's logarithm */
    double memory;        /* the wander's correlation over a sixteenth of the series */
    double spikes;        /* the share of points that take half as long again */
    double early;         /* how many times more the first points scatter */
} noise;

static const noise noises[] = {{"quiet", 0.002, 0, 0, 0, 1},
                               {"white", 0.03, 0, 0, 0, 1},
                               {"wandering", 0.005, 0.03, 0.5, 0, 1},
                               {"spiky", 0.02, 0, 0, 0.05, 1},
                               {"restless at first", 0.01, 0, 0, 0, 4}};

typedef double shape(double share_of_series);

static double warming(double share) {
    return 1 - exp(-pow(5 * share, 2));
}

static double sliding(double share) {
    return share;
}

static double sagging(double share) {
    return fmin(pow(share / 0.6, 2), 1);
}

static double stepping(double share) {
    return share > 0.6;
}

static double uniform(void) {
    static uint64_t draws;
    return ((double)(xb_random_bits(xb_random_key(1, 0), draws++) >> 11) + 0.5) * 0x1p-53;
}

static double normal(void) {
    const double radius = sqrt(-2 * log(uniform()));
    return radius * cos(2 * M_PI * uniform());
}

static cJSON *simulate(size_t rank, size_t points, const noise *n, shape *fade, double loss) {
    cJSON *series = cJSON_CreateObject(), *times = xb_json_add(series, "at_seconds", cJSON_CreateArray()),
          *runs = xb_json_add(series, "run_seconds", cJSON_CreateArray());
    xb_json_add_number(series, "rank", (double)rank);
    xb_json_add_number(series, "bytes", 1e9);
    const double kept = pow(n->memory, 16.0 / (double)points);
    double wander = normal();
    for (size_t i = 0; i < points; i++) {
        const double share = (double)i / (double)points;
        const double white = n->white * (1 + (n->early - 1) * exp(-8 * share)) * normal();
        wander = kept * wander + sqrt(1 - kept * kept) * normal();
        xb_json_add_number(times, NULL, (double)i + 1);
        xb_json_add_number(
            runs, NULL, exp(white + n->wander * wander) * (uniform() < n->spikes ? 1.5 : 1) / (1 - loss * fade(share)));
    }
    return series;
}

typedef struct {
    bool last_fades, last_is_slow, others_fade;
} finding;

/* Only the last device has the loss. */
static finding judge(size_t devices, size_t points, const noise *n, shape *fade, double loss) {
    cJSON *record = cJSON_Parse("{\"settings\": {\"slow_margin\": \"5%\"}, \"cases\": [{\"ranks\": 1}]}");
    cJSON *list = xb_json_add(xb_json_get(record, "cases")->child, "series", cJSON_CreateArray());
    for (size_t rank = 0; rank < devices; rank++)
        xb_json_add(list, NULL, simulate(rank, points, n, fade, rank + 1 == devices ? loss : 0));
    xb_run_view run;
    assert_ok(xb_view_run(record, &run, &last_error));
    const xb_series_view *last = &run.cases->series[devices - 1];
    finding found = {last->fades, xb_has_slow_parts(&run), false};
    for (const xb_series_view *series = run.cases->series; series < last; series++)
        found.others_fade |= series->fades;
    xb_free_run_view(&run);
    cJSON_Delete(record);
    return found;
}

TEST(healthy_series_raise_no_alarm_in_19_of_20_runs) {
    static const struct {
        size_t devices, points, trials;
    } runs[] = {{1, 16, 400}, {1, 128, 400}, {8, 16, 200}, {8, 128, 100}, {1000, 16, 20}};
    for (const noise *n = noises; n < noises + XB_COUNT(noises); n++)
        for (size_t r = 0; r < XB_COUNT(runs); r++) {
            size_t alarms = 0;
            for (size_t trial = 0; trial < runs[r].trials; trial++) {
                const finding found = judge(runs[r].devices, runs[r].points, n, sliding, 0);
                alarms += found.last_fades || found.others_fade;
            }
            EXPECT(20 * alarms <= runs[r].trials, "%zu alarms in %zu runs of %zu %s devices with %zu points", alarms,
                   runs[r].trials, runs[r].devices, n->name, runs[r].points);
        }
}

TEST(a_loss_is_found_whatever_its_course_and_is_slow_beyond_the_margin) {
    static shape *const fades[] = {warming, sliding, sagging, stepping};
    for (size_t f = 0; f < XB_COUNT(fades); f++)
        for (int trial = 0; trial < 10; trial++) {
            assert_true(judge(8, 128, &noises[0], fades[f], 0.08).last_is_slow);
            assert_true(judge(8, 128, &noises[1], fades[f], 0.3).last_is_slow);
            assert_true(judge(1, 16, &noises[0], fades[f], 0.1).last_is_slow);
            const finding small = judge(1, 128, &noises[0], fades[f], 0.03);
            assert_true(small.last_fades && !small.last_is_slow);
            assert_false(judge(1, 128, &noises[0], fades[f], -0.2).last_fades);
        }
    const finding among_many = judge(10000, xb_series_capacity(10000), &noises[0], warming, 0.1);
    assert_true(among_many.last_is_slow && !among_many.others_fade);
}

static bool is_found_after_stalls(size_t points, size_t first_stall, size_t stalls, double stall, double loss) {
    double runs[XB_MAX_POINTS];
    for (size_t i = 0; i < points; i++)
        runs[i] = exp(0.002 * normal()) / (1 - loss * stepping((double)i / (double)points));
    for (size_t i = 0; i < stalls; i++)
        runs[first_stall + 3 * i] *= stall;
    return xb_is_clear_loss(xb_lasting_loss(runs, points), xb_scatter_of(runs, points), 1);
}

TEST(stalls_at_the_start_neither_hide_a_loss_nor_make_one) {
    static const double stalls[] = {1.1, 2, 10};
    for (const double *stall = stalls; stall < stalls + XB_COUNT(stalls); stall++)
        for (size_t first = 0; first < 6; first++) {
            assert_true(is_found_after_stalls(128, first, 4, *stall, 0.08));
            assert_true(is_found_after_stalls(32, first, 2, *stall, 0.08));
            assert_false(is_found_after_stalls(128, first, 4, *stall, 0));
            assert_false(is_found_after_stalls(32, first, 2, *stall, 0));
        }
}

TEST(a_days_series_is_bounded_and_shows_its_first_second) {
    for (unsigned ranks = 1; ranks <= 10000; ranks *= 100) {
        xb_telemetry telemetry = {0};
        xb_recorder recorder;
        xb_start_series(&recorder, &telemetry.monitor, 86400, xb_series_capacity(ranks));
        for (int sample = 1; sample <= 4 * 90000; sample++)
            xb_extend_series(&recorder, &telemetry, sample / 4.0, 0.25, 10);
        const xb_time_series *series = &recorder.series;
        assert_int_equal(series->count, ranks < 10000 ? 128 : 16);
        assert_true(xb_quantity_of(&series->points[0], XB_AT_SECONDS) < 1);
        assert_near(xb_quantity_of(&series->points[series->count - 1], XB_AT_SECONDS), 90000, 0);
        assert_near(xb_quantity_of(&series->points[series->count - 1], XB_RUN_SECONDS), 0.025, 1e-12);
    }
}

TEST(merging_averages_neighbouring_rows) {
    double rows[] = {1, 2, 3, 4, 5, 8, 7, 0, 9, 2};
    assert_int_equal(xb_merge_neighbours(rows, 2, 1, 5), 3);
    assert_memory_equal(rows, ((const double[]){1, 2, 4, 6, 8, 1}), 6 * sizeof *rows);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_series_raise_no_alarm_in_19_of_20_runs),
        cmocka_unit_test(a_loss_is_found_whatever_its_course_and_is_slow_beyond_the_margin),
        cmocka_unit_test(stalls_at_the_start_neither_hide_a_loss_nor_make_one),
        cmocka_unit_test(a_days_series_is_bounded_and_shows_its_first_second),
        cmocka_unit_test(merging_averages_neighbouring_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
