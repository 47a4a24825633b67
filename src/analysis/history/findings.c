/* What a history has to tell: the drops of each device by date, and the swapped cards. */
#include "analysis/history/history.h"

#include "base/array.h"
#include "base/integer.h"

static int compare_events(const xb_finding *a, const xb_finding *b) {
    int order = xb_has_recovered(a->series, a->drop) - xb_has_recovered(b->series, b->drop);
    order = order ? order
                  : XB_COMPARE(xb_day_of(a->series->days[a->drop->first].launch),
                               xb_day_of(b->series->days[b->drop->first].launch));
    return order ? order : XB_COMPARE(a->device, b->device);
}

static int by_event_and_size(const void *a, const void *b) {
    const xb_finding *first = a, *second = b;
    int order = compare_events(first, second);
    order = order ? order
                  : XB_COMPARE(first->drop->after / first->drop->before, second->drop->after / second->drop->before);
    return order ? order : XB_COMPARE(first->drop, second->drop);
}

xb_status xb_list_findings(xb_history *history, xb_error *error) {
    size_t count = 0, room = 0;
    for (size_t d = 0; d < history->device_count; d++) {
        const xb_device_history *device = &history->devices[d];
        for (const xb_case_history *c = device->cases; c < device->cases + device->case_count; c++)
            for (size_t i = 0; i < c->drop_count; i++) {
                XB_TRY(XB_MAKE_ROOM(history->findings, count, room, error));
                history->findings[count++] = (xb_finding){device, c, &c->drops[i], 0};
            }
    }
    xb_finding *findings = history->findings;
    if (count > 0)
        qsort(findings, count, sizeof *findings, by_event_and_size);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_events(&findings[i], &findings[history->finding_count - 1]) != 0)
            findings[history->finding_count++] = findings[i];
        findings[history->finding_count - 1].case_count++;
    }
    return XB_OK;
}

static int by_slot_and_time(const void *a, const void *b) {
    const xb_swap *first = a, *second = b;
    int order = xb_compare_slots(first->added, second->added);
    order = order ? order : XB_COMPARE(first->launch->started, second->launch->started);
    return order ? order : XB_COMPARE(first->launch, second->launch);
}

static int by_time_and_slot(const void *a, const void *b) {
    const int order = XB_COMPARE(((const xb_swap *)a)->launch->started, ((const xb_swap *)b)->launch->started);
    return order ? order : by_slot_and_time(a, b);
}

/* The slices of a card under MIG have its address, and UUIDs of their own. */
static bool is_whole_card(const xb_rank_device *device) {
    return device->pci_address[0] && !strstr(device->name, " MIG ");
}

static bool is_other_card(const xb_rank_device *a, const xb_rank_device *b) {
    return strcmp(a->uuid[0] && b->uuid[0] ? a->uuid : a->name, a->uuid[0] && b->uuid[0] ? b->uuid : b->name) != 0;
}

/* Lists every sighting of a card by slot and time, and keeps those that differ from the one before. */
xb_status xb_list_swaps(xb_history *history, xb_error *error) {
    size_t count = 0, room = 0;
    for (size_t i = 0; i < history->launches.count; i++) {
        const xb_launch_view *launch = &history->launches.launches[i];
        for (const xb_rank_device *device = launch->devices; device < launch->devices + launch->ranks; device++)
            if (is_whole_card(device)) {
                XB_TRY(XB_MAKE_ROOM(history->swaps, count, room, error));
                history->swaps[count++] = (xb_swap){.launch = launch, .added = device};
            }
    }
    if (count == 0)
        return XB_OK;
    xb_swap *swaps = history->swaps;
    qsort(swaps, count, sizeof *swaps, by_slot_and_time);
    xb_swap previous = swaps[0];
    for (size_t i = 1; i < count; i++) {
        const xb_swap seen = swaps[i];
        if (seen.launch != previous.launch && xb_compare_slots(seen.added, previous.added) == 0 &&
            is_other_card(seen.added, previous.added))
            swaps[history->swap_count++] = (xb_swap){seen.launch, previous.added, seen.added};
        previous = seen;
    }
    qsort(swaps, history->swap_count, sizeof *swaps, by_time_and_slot);
    return XB_OK;
}
