#include "result/soak_view.h"

#include "base/integer.h"
#include "device/device.h"
#include "result/fading.h"
#include "result/rating.h"

#include <stdlib.h>
#include <string.h>

/* A clock that has fallen by less does not explain a loss. */
#define MIN_CLOCK_LOSS 0.01

/* At its power cap, a healthy GPU's clock dips about once a second, and other processes slow a CPU for as long. A
   soak's last quarter must span such a period. */
#define MIN_SECONDS_WITH_DIPS 5.0

size_t xb_read_quantity(const xb_series_view *series, int quantity, double values[XB_MAX_POINTS]) {
    const size_t count = xb_min((size_t)cJSON_GetArraySize(series->lists[XB_AT_SECONDS]), XB_MAX_POINTS);
    const cJSON *item = cJSON_GetArrayItem(series->lists[quantity], 0);
    for (size_t i = 0; i < count; i++, item = item ? item->next : NULL)
        values[i] = item && cJSON_IsNumber(item) ? item->valuedouble : NAN;
    return count;
}

/* `place` is the rank's entry of system.ranks, or for a single process the system itself. */
static void fill_series(xb_series_view *series, const cJSON *stored, const cJSON *speed, const cJSON *place,
                        const char *backend) {
    const cJSON *device = xb_find_backend(xb_json_get(place, "devices"), backend);
    *series = (xb_series_view){.device = {.rank = xb_json_number(stored, "rank"),
                                          .host = xb_json_text(place, "host"),
                                          .device = xb_json_text(device, "name"),
                                          .uuid = xb_json_text(device, "uuid"),
                                          .pci_address = xb_json_text(device, "pci_address"),
                                          .bytes = xb_json_number(speed, "bytes")},
                               .warmed_at = xb_json_number(speed, "warmed_at_seconds"),
                               .checked_at = xb_json_number(speed, "checked_at_seconds"),
                               .timed_seconds = xb_json_number(speed, "timed_seconds")};
    for (int quantity = 0; quantity < XB_QUANTITIES; quantity++) {
        double values[XB_MAX_POINTS];
        series->lists[quantity] = xb_json_get(quantity < XB_FIRST_SENSOR ? speed : stored, xb_quantity_names[quantity]);
        const size_t count = xb_read_quantity(series, quantity, values);
        series->first[quantity] = xb_first_level(values, count);
        series->last[quantity] = xb_last_level(values, count);
    }
    series->loss = 1 - series->first[XB_RUN_SECONDS] / series->last[XB_RUN_SECONDS];
    const bool may_dip = series->first[XB_AT_CORE_MHZ] > 0 || strcmp(backend, xb_cpu_driver.name) == 0;
    const bool is_brief = may_dip && series->timed_seconds < MIN_SECONDS_WITH_DIPS;
    /* A case that moves no data times a bare launch, which varies too much to blame a device for. */
    series->is_judged = series->device.bytes > 0 && !is_brief &&
                        cJSON_GetArraySize(series->lists[XB_RUN_SECONDS]) >= XB_MIN_JUDGED_POINTS &&
                        cJSON_GetArraySize(series->lists[XB_AT_SECONDS]) >= XB_MIN_JUDGED_POINTS;
}

/* The series are in the order of their ranks. */
static xb_status fill_case(xb_case_view *c, const cJSON *list, const cJSON *system, xb_error *error) {
    if (cJSON_GetArraySize(list) == 0)
        return XB_OK;
    c->series = calloc((size_t)cJSON_GetArraySize(list), sizeof *c->series);
    if (!c->series)
        return XB_OUT_OF_MEMORY(error);
    const cJSON *place = cJSON_GetArrayItem(xb_json_get(system, "ranks"), 0), *stored;
    cJSON_ArrayForEach (stored, list) {
        while (place && xb_json_number(place, "rank") < xb_json_number(stored, "rank"))
            place = place->next;
        fill_series(&c->series[c->series_count++], stored, c->ranks > 1 ? list->child : stored, place ? place : system,
                    c->backend);
    }
    return XB_OK;
}

static size_t count_speeds(const xb_case_view *c) {
    return c->ranks > 1 ? xb_min(c->series_count, 1) : c->series_count;
}

double xb_clock_loss(const xb_series_view *series) {
    return fmax(fmax(1 - series->last[XB_AT_CORE_MHZ] / series->first[XB_AT_CORE_MHZ],
                     1 - series->last[XB_AT_MEMORY_MHZ] / series->first[XB_AT_MEMORY_MHZ]),
                0);
}

bool xb_lacks_culprit(const xb_case_view *c, const xb_series_view *series) {
    return c->ranks > 1 && series->fades &&
           (xb_clock_loss(series) < MIN_CLOCK_LOSS || xb_keeps_one_series(c->ranks, c->duration));
}

/* Among ranks that share a problem, the verdict on their speed goes to the one whose clock has fallen most. */
static void blame_by_clocks(xb_case_view *c) {
    xb_series_view *first = c->series, *culprit = first;
    for (xb_series_view *series = first; series < first + c->series_count; series++)
        if (xb_clock_loss(series) >= MIN_CLOCK_LOSS && xb_clock_loss(series) > xb_clock_loss(culprit))
            culprit = series;
    const xb_series_view judged = *first;
    first->fades = first->is_slow = false;
    culprit->fades = judged.fades, culprit->is_slow = judged.is_slow;
}

static double scatter_of(const xb_series_view *series) {
    double values[XB_MAX_POINTS];
    return xb_scatter_of(values, xb_read_quantity(series, XB_RUN_SECONDS, values));
}

static bool fades(const xb_series_view *series, double least_scatter, size_t speeds_of_run) {
    double values[XB_MAX_POINTS];
    const size_t count = xb_read_quantity(series, XB_RUN_SECONDS, values);
    return xb_is_clear_loss(xb_lasting_loss(values, count), fmax(xb_scatter_of(values, count), least_scatter),
                            speeds_of_run);
}

/* Among many devices some seem steady by chance, so none is taken to scatter less than their median. */
static xb_status judge_case(xb_run_view *run, xb_case_view *c, size_t speeds_of_run, xb_error *error) {
    const size_t speeds = count_speeds(c);
    double *scatters = calloc(speeds + 1, sizeof *scatters);
    if (!scatters)
        return XB_OUT_OF_MEMORY(error);
    size_t judged = 0;
    /* The rules time for seconds so that a GPU reaches its power cap. What it loses on the way there is no fault. */
    const bool may_settle = xb_is_sustained_for_rating(run, c);
    for (xb_series_view *series = c->series; series < c->series + speeds; series++) {
        series->is_judged &= !(may_settle && series->first[XB_AT_CORE_MHZ] > 0);
        if (series->is_judged)
            scatters[judged++] = scatter_of(series);
    }
    const double typical = judged > 2 ? xb_median(scatters, judged) : 0;
    free(scatters);
    for (xb_series_view *series = c->series; series < c->series + speeds; series++) {
        series->fades = series->is_judged && fades(series, typical, speeds_of_run);
        series->is_slow = series->fades && series->loss > run->slow_margin;
        run->slow_series_count += series->is_slow;
    }
    if (c->ranks > 1)
        blame_by_clocks(c);
    return XB_OK;
}

xb_status xb_view_soaks(xb_run_view *run, xb_error *error) {
    const cJSON *const lists[] = {xb_json_get(run->record, "cases"), xb_json_get(run->record, "unfinished")}, *entry;
    size_t index = 0, speeds = 0;
    for (size_t i = 0; i < XB_COUNT(lists); i++)
        cJSON_ArrayForEach (entry, lists[i]) {
            xb_case_view *c = xb_case_or_unfinished(run, index++);
            XB_TRY(fill_case(c, xb_json_get(entry, "series"), xb_json_get(run->record, "system"), error));
            speeds += count_speeds(c);
        }
    for (size_t i = 0; i < index; i++)
        if (xb_case_or_unfinished(run, i)->series_count > 0)
            XB_TRY(judge_case(run, xb_case_or_unfinished(run, i), speeds, error));
    return XB_OK;
}

static bool is_worse(const xb_series_view *a, const xb_series_view *b) {
    return a->fades != b->fades                     ? a->fades
           : fmax(a->loss, -1) != fmax(b->loss, -1) ? fmax(a->loss, -1) > fmax(b->loss, -1)
                                                    : xb_clock_loss(a) > xb_clock_loss(b);
}

size_t xb_find_worst_series(const xb_case_view *c, const xb_series_view **chosen, size_t room) {
    for (size_t i = 0; i < c->series_count; i++) {
        size_t place = xb_min(i, room);
        for (; place > 0 && is_worse(&c->series[i], chosen[place - 1]); place--)
            if (place < room)
                chosen[place] = chosen[place - 1];
        if (place < room)
            chosen[place] = &c->series[i];
    }
    return xb_min(c->series_count, room);
}
