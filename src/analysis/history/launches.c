#include "analysis/history/launches.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/integer.h"

int xb_compare_slots(const xb_rank_device *a, const xb_rank_device *b) {
    int order = strcmp(a->backend, b->backend);
    order = order ? order : strverscmp(a->host, b->host);
    return order ? order : strcmp(a->pci_address, b->pci_address);
}

int xb_order_devices(const xb_rank_device *a, const xb_rank_device *b) {
    int order = strcmp(a->uuid, b->uuid);
    if (order || a->uuid[0])
        return order ? order : strcmp(a->backend, b->backend);
    order = xb_compare_slots(a, b);
    return order ? order : strcmp(a->name, b->name);
}

static int by_slot(const void *a, const void *b) {
    const int order = xb_compare_slots(a, b);
    return order ? order : xb_order_devices(a, b);
}

static void count_company(xb_launch_view *launch) {
    const xb_rank_device *sorted = launch->by_slot;
    xb_company company = {0};
    for (size_t i = 0, host_end = 0, device_end = 0; i < launch->ranks; i++) {
        if (i == host_end)
            for (company.on_host = 0; host_end < launch->ranks && strcmp(sorted[host_end].host, sorted[i].host) == 0;
                 host_end++)
                company.on_host++;
        if (i == device_end)
            for (company.on_device = 0; device_end < launch->ranks && by_slot(&sorted[device_end], &sorted[i]) == 0;
                 device_end++)
                company.on_device++;
        launch->company[sorted[i].rank] = company;
    }
}

static xb_status add_launch(xb_launch_list *list, const xb_stored_result *result, const xb_device_view *device,
                            time_t started, xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(list->launches, list->count, list->room, error));
    const size_t ranks = (size_t)result->run.ranks;
    xb_launch_view *launch = &list->launches[list->count++];
    *launch = (xb_launch_view){.result = result,
                               .started = started,
                               .ranks = ranks,
                               .devices = malloc(2 * ranks * sizeof *launch->devices),
                               .company = malloc(ranks * sizeof *launch->company),
                               .build = xb_view_build(&result->run)};
    if (!launch->devices || !launch->company)
        return XB_OUT_OF_MEMORY(error);
    xb_view_rank_devices(&result->run, device, launch->devices);
    launch->by_slot = memcpy(launch->devices + ranks, launch->devices, ranks * sizeof *launch->devices);
    qsort(launch->by_slot, ranks, sizeof *launch->by_slot, by_slot);
    count_company(launch);
    return XB_OK;
}

xb_status xb_list_launches(const xb_collection *results, xb_launch_list *list, xb_error *error) {
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        if (result->reference)
            continue;
        struct tm fields = {0};
        const time_t started = strptime(result->run.started, XB_UTC_FORMAT, &fields) ? timegm(&fields) : -1;
        const bool is_usable = started >= 0 && !result->run.is_redacted;
        list->left_out += !is_usable;
        for (size_t d = 0; is_usable && d < result->run.device_count; d++)
            XB_TRY(add_launch(list, result, &result->run.devices[d], started, error));
    }
    return XB_OK;
}

void xb_free_launches(xb_launch_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->launches[i].devices);
        free(list->launches[i].company);
    }
    free(list->launches);
    *list = (xb_launch_list){0};
}

xb_string xb_show_day(long day) {
    return xb_format("%s", xb_show_time(day * XB_SECONDS_A_DAY, gmtime_r, "%Y-%m-%d").text);
}
