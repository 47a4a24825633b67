#include "analysis/compare/devices.h"

#include "base/integer.h"
#include "result/tables.h"

#include <stdlib.h>

/* One rank of one launch. */
typedef struct {
    const xb_figures *rank;
    double speed;
    size_t source;
    size_t turn; /* how many ranks of its launch have the same device before it */
} sighting;

/* One device or one host, by side. A device has geometric means over the launches, and a host their sums. */
typedef struct {
    const xb_figures *rank; /* in B's first launch */
    double speeds[2], gbytes_per_second[2];
    size_t ranks, slow;
} paired;

/* A device is known by its UUID, wherever it sits, or else by its host and PCI address. */
static int compare_devices(const xb_figures *a, const xb_figures *b) {
    int order = strcmp(a->uuid, b->uuid);
    if (order || a->uuid[0])
        return order;
    order = strcmp(a->host, b->host);
    return order ? order : strcmp(a->pci_address, b->pci_address);
}

static int by_device(const void *a, const void *b) {
    const sighting *first = a, *second = b;
    int order = compare_devices(first->rank, second->rank);
    order = order ? order : XB_COMPARE(first->turn, second->turn);
    order = order ? order : XB_COMPARE(first->source, second->source);
    return order ? order : XB_COMPARE(first->rank->rank, second->rank->rank);
}

static int by_host(const void *a, const void *b) {
    const xb_figures *first = ((const paired *)a)->rank, *second = ((const paired *)b)->rank;
    const int order = strverscmp(first->host, second->host);
    return order ? order : XB_COMPARE(first->rank, second->rank);
}

/* As for the case itself: the figure of merit, the GB/s of a ceiling, or else one over the time. */
static double speed_of(const xb_figures *rank, bool is_ceiling) {
    return rank->merit > 0 ? rank->merit : is_ceiling ? rank->gbytes_per_second : 1 / rank->seconds.median;
}

static size_t list_sightings(xb_match match, sighting *sightings) {
    size_t count = 0;
    for (const xb_listed_case *c = match.first; c < match.end; c++)
        for (const xb_figures *rank = c->view->each; rank < c->view->each + c->view->each_count; rank++)
            sightings[count++] = (sighting){rank, speed_of(rank, c->view->is_ceiling), c->source, 0};
    qsort(sightings, count, sizeof *sightings, by_device);
    for (sighting *s = sightings + 1; s < sightings + count; s++)
        if (s->source == s[-1].source && compare_devices(s->rank, s[-1].rank) == 0)
            s->turn = s[-1].turn + 1;
    qsort(sightings, count, sizeof *sightings, by_device);
    return count;
}

static size_t pair_devices(const sighting *sightings, size_t count, size_t first_of_b, paired *devices) {
    size_t found = 0;
    for (const sighting *first = sightings, *s = first, *end = first + count; first < end; first = s) {
        paired device = {.ranks = 1};
        double launches[2] = {0};
        for (; s < end && s->turn == first->turn && compare_devices(s->rank, first->rank) == 0; s++) {
            const size_t side = s->source >= first_of_b;
            if (s->rank->status != XB_CASE_VALID)
                continue;
            launches[side]++;
            device.speeds[side] += log(s->speed);
            device.gbytes_per_second[side] += log(s->rank->gbytes_per_second);
            device.rank = side && !device.rank ? s->rank : device.rank;
            device.slow |= side && s->rank->is_slow;
        }
        if (launches[0] == 0 || !device.rank)
            continue;
        for (int side = 0; side < 2; side++) {
            device.speeds[side] = exp(device.speeds[side] / launches[side]);
            device.gbytes_per_second[side] = exp(device.gbytes_per_second[side] / launches[side]);
        }
        devices[found++] = device;
    }
    qsort(devices, found, sizeof *devices, by_host);
    return found;
}

static cJSON *describe(cJSON *list, const paired *p) {
    cJSON *described = xb_json_add(list, NULL, cJSON_CreateObject());
    xb_json_add_text(described, "host", p->rank->host);
    xb_json_add_number(described, "ranks", (double)p->ranks);
    xb_json_add_number(described, "slow_ranks", (double)p->slow);
    xb_json_add_number(described, "a_gbytes_per_second", p->gbytes_per_second[0]);
    xb_json_add_number(described, "b_gbytes_per_second", p->gbytes_per_second[1]);
    xb_json_add_number(described, "ratio", p->speeds[1] / p->speeds[0]);
    return described;
}

static void describe_all(cJSON *row, const paired *devices, size_t count) {
    cJSON *device_list = xb_json_add(row, "devices", cJSON_CreateArray());
    cJSON *host_list = xb_json_add(row, "hosts", cJSON_CreateArray());
    for (const paired *d = devices, *end = devices + count; d < end;) {
        paired host = {.rank = d->rank};
        for (; d < end && strcmp(d->rank->host, host.rank->host) == 0; d++) {
            cJSON *described = describe(device_list, d);
            xb_json_add_number(described, "rank", d->rank->rank);
            xb_json_add_text(described, "address", xb_address_of(d->rank));
            xb_json_add_text(described, "uuid", d->rank->uuid);
            host.ranks++, host.slow += d->slow;
            for (int side = 0; side < 2; side++) {
                host.speeds[side] += d->speeds[side];
                host.gbytes_per_second[side] += d->gbytes_per_second[side];
            }
        }
        describe(host_list, &host);
    }
}

xb_status xb_compare_devices(cJSON *row, xb_match match, size_t first_of_b, xb_error *error) {
    size_t count = 0;
    for (const xb_listed_case *c = match.first; c < match.end; c++)
        count += c->view->each_count;
    if (count == 0)
        return XB_OK;
    sighting *sightings = calloc(count, sizeof *sightings);
    paired *devices = calloc(count, sizeof *devices);
    const xb_status status = sightings && devices ? XB_OK : XB_OUT_OF_MEMORY(error);
    count = sightings && devices ? pair_devices(sightings, list_sightings(match, sightings), first_of_b, devices) : 0;
    if (count > 0)
        describe_all(row, devices, count);
    free(sightings);
    free(devices);
    return status;
}
