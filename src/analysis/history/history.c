/* Sorts all measurements into the series of devices and cases. */
#include "analysis/history/history.h"

#include "base/array.h"
#include "base/integer.h"
#include "result/slow_ranks.h"

/* A group is known by its slots, so that it stays the same when a card is swapped. */
static int compare_groups(const xb_launch_view *a, const xb_launch_view *b) {
    int order = XB_COMPARE(a->ranks, b->ranks);
    for (size_t i = 0; !order && a != b && i < a->ranks; i++)
        order = xb_compare_slots(&a->by_slot[i], &b->by_slot[i]);
    return order;
}

static int compare_owners(const xb_measurement *a, const xb_measurement *b) {
    if (a->device && b->device)
        return xb_order_devices(a->device, b->device);
    return a->device || b->device ? (a->device ? -1 : 1) : compare_groups(a->launch, b->launch);
}

/* Cases that match are alike only if they also ran under the same conditions. */
static int compare_cases(const xb_measurement *a, const xb_measurement *b) {
    const xb_case_view *first = a->listed->view, *second = b->listed->view;
    int order = strcmp(a->listed->key, b->listed->key);
    order = order ? order : XB_COMPARE(first->ranks, second->ranks);
    order = order ? order : XB_COMPARE(a->company.on_host, b->company.on_host);
    order = order ? order : XB_COMPARE(a->company.on_device, b->company.on_device);
    order = order ? order : XB_COMPARE(xb_first_device(a)->threads, xb_first_device(b)->threads);
    order = order ? order : XB_COMPARE(fmax(first->duration, 0), fmax(second->duration, 0));
    order = order ? order : strcmp(first->transport, second->transport);
    if (order || a->device)
        return order;
    return strcmp(xb_json_text(first->parameters, "process_grid"), xb_json_text(second->parameters, "process_grid"));
}

static int compare_series(const xb_measurement *a, const xb_measurement *b) {
    const int order = compare_owners(a, b);
    return order ? order : compare_cases(a, b);
}

static int by_speed(const void *a, const void *b) {
    const xb_measurement *first = a, *second = b;
    const int order = XB_COMPARE(first->speed, second->speed);
    return order ? order : XB_COMPARE(first->launch, second->launch);
}

static int by_series_and_time(const void *a, const void *b) {
    const xb_measurement *first = a, *second = b;
    int order = compare_series(first, second);
    order = order ? order : XB_COMPARE(first->launch->started, second->launch->started);
    order = order ? order : XB_COMPARE(first->launch, second->launch);
    return order ? order : by_speed(a, b);
}

static void add_measurement(xb_history *h, xb_measurement m) {
    m.speed = xb_speed_of_rank(m.figures);
    if (m.figures->status == XB_CASE_VALID && m.speed > 0 && isfinite(m.speed))
        h->days[h->day_count++] = m;
}

static void add_case(xb_history *h, const xb_listed_case *listed) {
    const xb_launch_view *launch = &h->launches.launches[listed->source];
    const xb_case_view *c = listed->view;
    xb_measurement m = {launch, c->ranks > 1 ? NULL : launch->devices, listed, &c->figures, .company = {1, 1}};
    if (c->each_count == 0)
        add_measurement(h, m);
    for (m.figures = c->each; m.figures < c->each + c->each_count; m.figures++) {
        const size_t rank = xb_to_count(m.figures->rank);
        if (rank >= launch->ranks)
            continue;
        m.device = &launch->devices[rank];
        m.company = strcmp(c->mode, "each") == 0 ? launch->company[rank] : m.company;
        add_measurement(h, m);
    }
}

static xb_status list_measurements(xb_history *h, xb_error *error) {
    for (size_t i = 0; i < h->launches.count; i++) {
        const xb_launch_view *launch = &h->launches.launches[i];
        XB_TRY(xb_list_cases(&h->listed, &launch->result->run, launch->devices->backend, i, error));
    }
    xb_match_cases(&h->listed);
    size_t room = 1;
    for (size_t i = 0; i < h->listed.count; i++)
        room += xb_max(h->listed.cases[i].view->each_count, 1);
    h->days = malloc(room * sizeof *h->days);
    if (!h->days)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < h->listed.count; i++)
        add_case(h, &h->listed.cases[i]);
    qsort(h->days, h->day_count, sizeof *h->days, by_series_and_time);
    return XB_OK;
}

/* Leaves one measurement for each series and day: the median of the results, each of which counts with its slowest. */
static void keep_daily_medians(xb_history *h) {
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < h->day_count; first = end) {
        xb_measurement *day = &h->days[first];
        size_t results = 1;
        for (end++; end < h->day_count && xb_day_of(h->days[end].launch) == xb_day_of(day->launch) &&
                    compare_series(&h->days[end], day) == 0;
             end++)
            if (h->days[end].launch != day[results - 1].launch)
                day[results++] = h->days[end];
        qsort(day, results, sizeof *day, by_speed);
        h->days[kept++] = day[results / 2];
    }
    h->day_count = kept;
}

static xb_status group_series(xb_history *h, xb_error *error) {
    size_t room = 0;
    h->first_day = h->day_count ? xb_day_of(h->days->launch) : 0;
    for (const xb_measurement *m = h->days; m < h->days + h->day_count; m++) {
        if (m == h->days || compare_series(m, m - 1) != 0) {
            XB_TRY(XB_MAKE_ROOM(h->cases, h->case_count, room, error));
            h->cases[h->case_count++] = (xb_case_history){.days = m};
        }
        const size_t days = ++h->cases[h->case_count - 1].day_count;
        const long day = xb_day_of(m->launch);
        h->judged_count += days == 2 * (size_t)XB_LASTING_DAYS;
        h->longest = xb_max(h->longest, days);
        h->first_day = day < h->first_day ? day : h->first_day;
        h->last_day = day > h->last_day ? day : h->last_day;
    }
    return XB_OK;
}

static xb_status search_series(xb_history *h, xb_error *error) {
    double *speeds = malloc((h->longest + 1) * sizeof *speeds);
    xb_drop *next = h->drops = malloc((h->day_count / XB_LASTING_DAYS + 1) * sizeof *h->drops);
    xb_status status = speeds && next ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < h->case_count && status == XB_OK; i++) {
        xb_case_history *c = &h->cases[i];
        for (size_t day = 0; day < c->day_count; day++)
            speeds[day] = c->days[day].speed;
        status = xb_find_drops(speeds, c->day_count, h->judged_count, next, &c->drop_count, error);
        c->drops = next;
        next += c->drop_count;
    }
    free(speeds);
    return status;
}

static int by_drop_and_slot(const void *a, const void *b) {
    const xb_device_history *first = a, *second = b;
    int order = second->has_drop - first->has_drop;
    order = order ? order : xb_compare_slots(xb_first_device(first->latest), xb_first_device(second->latest));
    order = order ? order : XB_COMPARE(first->latest->launch->started, second->latest->launch->started);
    return order ? order : XB_COMPARE(first->cases, second->cases);
}

static xb_status group_devices(xb_history *h, xb_error *error) {
    size_t room = 0;
    for (size_t i = 0; i < h->case_count; i++) {
        const xb_case_history *c = &h->cases[i];
        const xb_measurement *latest = &c->days[c->day_count - 1];
        if (i == 0 || compare_owners(c->days, c[-1].days) != 0) {
            XB_TRY(XB_MAKE_ROOM(h->devices, h->device_count, room, error));
            h->devices[h->device_count++] = (xb_device_history){.cases = c, .latest = latest};
        }
        xb_device_history *device = &h->devices[h->device_count - 1];
        device->case_count++;
        device->has_drop |= c->drop_count > 0;
        device->latest = latest->launch->started > device->latest->launch->started ? latest : device->latest;
    }
    if (h->devices)
        qsort(h->devices, h->device_count, sizeof *h->devices, by_drop_and_slot);
    return XB_OK;
}

xb_status xb_trace_history(const xb_collection *results, xb_history *history, xb_error *error) {
    *history = (xb_history){0};
    XB_TRY(xb_list_launches(results, &history->launches, error));
    XB_TRY(list_measurements(history, error));
    keep_daily_medians(history);
    XB_TRY(group_series(history, error));
    XB_TRY(search_series(history, error));
    XB_TRY(group_devices(history, error));
    XB_TRY(xb_list_findings(history, error));
    return xb_list_swaps(history, error);
}

void xb_free_history(xb_history *history) {
    xb_free_launches(&history->launches);
    xb_free_case_list(&history->listed);
    free(history->days);
    free(history->cases);
    free(history->drops);
    free(history->devices);
    free(history->findings);
    free(history->swaps);
    *history = (xb_history){0};
}
