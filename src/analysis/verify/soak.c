/* A soak's series, against its samples and its duration. */
#include "analysis/verify/parts.h"

#include "harness/soak.h"
#include "result/soak_view.h"

/* A series has the times of the slowest rank, and the clocks of nodes differ a little in their rates. */
#define CLOCK_SLACK 1.01

static xb_status check_lengths(const xb_field *stored, const xb_series_view *series, xb_error *error) {
    const int points = cJSON_GetArraySize(series->lists[XB_AT_SECONDS]);
    for (int quantity = 0; quantity < XB_QUANTITIES; quantity++) {
        const xb_field list = xb_member_of(stored, xb_quantity_names[quantity]);
        if (cJSON_IsArray(list.value) && cJSON_GetArraySize(list.value) != points)
            return XB_DISAGREE(&list, error, "at_seconds has %d points", points);
    }
    return XB_OK;
}

static xb_status check_times(const xb_field *stored, const xb_series_view *series, xb_error *error) {
    static const char *const needed[] = {
        "bytes", "warmed_at_seconds", "checked_at_seconds", "timed_seconds", "at_seconds", "run_seconds", NULL};
    for (const char *const *name = needed; *name; name++) {
        const xb_field member = xb_member_of(stored, *name);
        if (!member.value)
            return XB_DISAGREE(&member, error, "a series with a speed of its own has one");
    }
    const xb_field times = xb_member_of(stored, "at_seconds"), timed = xb_member_of(stored, "timed_seconds"),
                   checked = xb_member_of(stored, "checked_at_seconds");
    double end = 0;
    XB_FOR_ELEMENTS (time, &times) {
        if (time.value->valuedouble < end)
            return XB_DISAGREE(&time, error, "the point before is at %g s", end);
        end = time.value->valuedouble;
    }
    if (series->checked_at > end)
        return XB_DISAGREE(&checked, error, "the series ends at %g s", end);
    if (series->timed_seconds + fmax(series->warmed_at, 0) > CLOCK_SLACK * end)
        return XB_DISAGREE(&timed, error, "the warm-up ends at %g s and the series at %g s", series->warmed_at, end);
    return XB_OK;
}

/* The points after the warm-up hold just the timed samples, so the samples' mean lies within their range. */
static xb_status check_valid(const xb_field *stored, const xb_series_view *series, const xb_figures *figures,
                             double duration, xb_error *error) {
    const xb_field timed = xb_member_of(stored, "timed_seconds"), warmed = xb_member_of(stored, "warmed_at_seconds"),
                   speeds = xb_member_of(stored, "run_seconds");
    XB_TRY(xb_expect(stored, "bytes", figures->bytes, "the work has", error));
    if (series->timed_seconds < duration)
        return XB_DISAGREE(&timed, error, "the duration is %g s", duration);
    if (!(CLOCK_SLACK * series->warmed_at >= xb_warmup_seconds(duration)))
        return XB_DISAGREE(&warmed, error, "the warm-up takes %g s", xb_warmup_seconds(duration));
    double times[XB_MAX_POINTS], values[XB_MAX_POINTS], least = NAN, greatest = NAN;
    xb_read_quantity(series, XB_AT_SECONDS, times);
    for (size_t i = 0, count = xb_read_quantity(series, XB_RUN_SECONDS, values); i < count; i++)
        if (times[i] > series->warmed_at)
            least = fmin(least, values[i]), greatest = fmax(greatest, values[i]);
    const double mean = figures->seconds.mean;
    return least <= mean * (1 + 1e-6) && mean <= greatest * (1 + 1e-6)
               ? XB_OK
               : XB_DISAGREE(&speeds, error, "the samples' mean, %g, is outside its range after the warm-up", mean);
}

/* Only the rank that a case shows keeps its samples. */
static xb_status check_timed_length(const xb_field *entry, const xb_field *stored, const xb_case_view *c,
                                    xb_error *error) {
    const double samples = (double)cJSON_GetArraySize(c->samples) * cJSON_GetArraySize(c->samples->child),
                 runs = xb_json_number(xb_json_get(entry->value, "seconds"), "runs_per_sample"),
                 length = samples * runs * c->figures.seconds.mean;
    const xb_field seconds = xb_member_of(entry, "seconds");
    if (length < c->duration)
        return XB_DISAGREE(&seconds, error, "its samples add up to %g s, and the duration is %g s", length,
                           c->duration);
    return fabs(xb_json_number(stored->value, "timed_seconds") - length) <= 1e-6 * length
               ? XB_OK
               : xb_expect(stored, "timed_seconds", length, "the samples give", error);
}

static size_t count_valid_devices(const xb_case_view *c) {
    const size_t coupled = xb_keeps_one_series(c->ranks, c->duration) ? 1 : (size_t)c->ranks;
    size_t count = c->each_count == 0 && c->figures.status == XB_CASE_VALID ? coupled : 0;
    for (size_t i = 0; i < c->each_count; i++)
        count += c->each[i].status == XB_CASE_VALID;
    return count;
}

static xb_status check_case(const xb_field *entry, const xb_run_view *run, const xb_case_view *c, xb_error *error) {
    const xb_field list = xb_member_of(entry, "series");
    if (!(c->duration > 0))
        return list.value ? XB_DISAGREE(&list, error, "the case has no duration") : XB_OK;
    size_t valid = 0, next = 0;
    XB_FOR_ELEMENTS (stored, &list) {
        const xb_series_view *series = &c->series[stored.index];
        const xb_field rank = xb_member_of(&stored, "rank");
        if (series->device.rank >= run->ranks || (stored.index > 0 && series->device.rank <= series[-1].device.rank))
            return XB_DISAGREE(&rank, error, "the series are in the order of the run's %d ranks", run->ranks);
        while (next + 1 < c->each_count && c->each[next].rank < series->device.rank)
            next++;
        const xb_figures *figures = c->each_count > 0 ? &c->each[next] : &c->figures;
        const bool has_speed = stored.index == 0 || c->ranks == 1, is_valid = figures->status == XB_CASE_VALID;
        valid += is_valid;
        if (has_speed)
            XB_TRY(check_times(&stored, series, error));
        XB_TRY(check_lengths(&stored, series, error));
        if (has_speed && is_valid)
            XB_TRY(check_valid(&stored, series, figures, c->duration, error));
        if (has_speed && is_valid && c->figures.status == XB_CASE_VALID &&
            figures->seconds.mean == c->figures.seconds.mean)
            XB_TRY(check_timed_length(entry, &stored, c, error));
    }
    return valid == count_valid_devices(c)
               ? XB_OK
               : XB_DISAGREE(&list, error, "the case is valid on %zu devices, and each has one",
                             count_valid_devices(c));
}

xb_status xb_verify_soaks(const xb_field *record, const xb_run_view *run, xb_error *error) {
    const xb_field cases = xb_member_of(record, "cases"), unfinished = xb_member_of(record, "unfinished");
    XB_FOR_ELEMENTS (entry, &cases) {
        XB_TRY(check_case(&entry, run, &run->cases[entry.index], error));
    }
    if (run->unfinished_count > 0 && (run->is_complete || (double)xb_count_with_unfinished(run) > run->planned_cases))
        return XB_DISAGREE(&unfinished, error, "the run has not left so many cases undone");
    XB_FOR_ELEMENTS (entry, &unfinished) {
        const xb_case_view *c = &run->unfinished[entry.index];
        const xb_field backend = xb_member_of(&entry, "backend");
        if (!xb_find_device(run, c->backend))
            return XB_DISAGREE(&backend, error, "system.devices has no such backend");
        if (c->figures.status != XB_CASE_PENDING || c->each_count > 0)
            return XB_DISAGREE(&entry, error, "a case that was cut short has no status");
        XB_TRY(check_case(&entry, run, c, error));
    }
    return XB_OK;
}
