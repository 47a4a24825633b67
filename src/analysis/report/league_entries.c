/* Who stands where in the league. */
#include "analysis/report/report.h"

#include "base/array.h"
#include "base/integer.h"
#include "result/division.h"

#include <stdlib.h>
#include <string.h>

/* How far the next launch may lie beyond the interval of this one, as a factor. */
#define LAUNCH_ALLOWANCE 1.01

static const char *const scope_names[] = {"one device", "one node", "a system"};

static xb_scope scope_of(const xb_run_view *run) {
    return run->ranks == 1 || run->is_per_rank ? XB_ONE_DEVICE : run->nodes <= 1 ? XB_ONE_NODE : XB_A_SYSTEM;
}

/* A node's CPUs count as one device, however many ranks share them. */
static double count_devices(const xb_run_view *run, const xb_device_view *device) {
    if (run->ranks == 1)
        return 1;
    if (device->is_cpu)
        return run->is_per_rank ? (double)run->nodes / run->ranks : run->nodes;
    return run->sharing_gpus.count > 0 ? NAN : run->is_per_rank ? 1 : (double)run->ranks;
}

static xb_league_entry entry_of_launch(const xb_stored_result *result, const xb_device_view *device) {
    const xb_run_view *run = &result->run;
    const xb_rating_details details = xb_detail_rating(run, device);
    return (xb_league_entry){.latest = result,
                             .device = device,
                             .launches = 1,
                             .launches_with_energy = isnan(details.gbytes_per_joule) ? 0U : 1U,
                             .rating = device->rating,
                             .per_device = device->rating.gbytes_per_second / count_devices(run, device),
                             .gbytes_per_joule = details.gbytes_per_joule,
                             .low = details.low / LAUNCH_ALLOWANCE,
                             .high = details.high * LAUNCH_ALLOWANCE,
                             .scope = scope_of(run),
                             .group = xb_terms_in_scope(run, &device->rating, scope_names[scope_of(run)])};
}

bool xb_are_repeats(const xb_run_view *first, const xb_device_view *a, const xb_run_view *second,
                    const xb_device_view *b) {
    return strcmp(a->backend, b->backend) == 0 && strcmp(a->name, b->name) == 0 && first->ranks == second->ranks &&
           first->nodes == second->nodes && first->is_per_rank == second->is_per_rank &&
           (!a->is_cpu || first->threads == second->threads) && strcmp(first->commit, second->commit) == 0 &&
           strcmp(first->changes, second->changes) == 0 && first->is_rated == second->is_rated &&
           strcmp(xb_system_of_run(first).text, xb_system_of_run(second).text) == 0 &&
           (!first->is_rated || strcmp(xb_terms_of(first, &a->rating).text, xb_terms_of(second, &b->rating).text) == 0);
}

static void extend_mean(double *mean, double value, size_t count) {
    *mean = count == 1 ? value : *mean * pow(value / *mean, 1 / (double)count);
}

static void add_repeat(xb_league_entry *entry, const xb_league_entry *repeat) {
    const size_t count = ++entry->launches;
    extend_mean(&entry->rating.gbytes_per_second, repeat->rating.gbytes_per_second, count);
    for (size_t f = 0; f < entry->rating.rules->family_count; f++)
        extend_mean(&entry->rating.families[f], repeat->rating.families[f], count);
    extend_mean(&entry->rating.small, repeat->rating.small, count);
    extend_mean(&entry->rating.efficiency, repeat->rating.efficiency, count);
    extend_mean(&entry->per_device, repeat->per_device, count);
    if (repeat->launches_with_energy)
        extend_mean(&entry->gbytes_per_joule, repeat->gbytes_per_joule, ++entry->launches_with_energy);
    entry->low = fmin(entry->low, repeat->low);
    entry->high = fmax(entry->high, repeat->high);
    if (strcmp(repeat->latest->run.started, entry->latest->run.started) > 0)
        entry->latest = repeat->latest, entry->device = repeat->device;
}

static xb_status add_launch(xb_league *league, const xb_league_entry *launch, xb_error *error) {
    for (size_t i = 0; i < league->count; i++)
        if (xb_are_repeats(&league->entries[i].latest->run, league->entries[i].device, &launch->latest->run,
                           launch->device)) {
            add_repeat(&league->entries[i], launch);
            return XB_OK;
        }
    XB_TRY(XB_MAKE_ROOM(league->entries, league->count, league->room, error));
    league->entries[league->count++] = *launch;
    return XB_OK;
}

static int by_group_and_rating(const void *a, const void *b) {
    const xb_league_entry *first = a, *second = b;
    int order = strverscmp(second->rating.rules->id, first->rating.rules->id);
    order = order ? order : strcmp(xb_division_of(&first->latest->run), xb_division_of(&second->latest->run));
    order = order ? order : XB_COMPARE(first->scope, second->scope);
    order = order ? order : strcmp(first->group.text, second->group.text);
    order = order ? order : XB_COMPARE(second->rating.gbytes_per_second, first->rating.gbytes_per_second);
    return order ? order : XB_COMPARE(first->latest, second->latest);
}

/* A tie goes on for as long as some later entry's interval reaches that of one of its members. */
static void give_places(xb_league_entry *entries, size_t count) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        for (size_t member = first; member < end; member++)
            for (size_t later = end; later < count; later++)
                end = entries[later].high >= entries[member].low ? later + 1 : end;
        for (size_t member = first; member < end; member++)
            entries[member].place = first + 1, entries[member].is_tied = end > first + 1;
    }
}

xb_status xb_make_league(const xb_collection *results, xb_league *league, xb_error *error) {
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++)
        for (size_t d = 0; result->run.is_rated && d < result->run.device_count; d++) {
            const xb_league_entry launch = entry_of_launch(result, &result->run.devices[d]);
            XB_TRY(add_launch(league, &launch, error));
        }
    if (!league->entries)
        return XB_OK;
    qsort(league->entries, league->count, sizeof *league->entries, by_group_and_rating);
    for (size_t first = 0, count; first < league->count; first += count) {
        count = xb_league_group_at(league, first).count;
        give_places(league->entries + first, count);
    }
    return XB_OK;
}

xb_league_group xb_league_group_at(const xb_league *league, size_t index) {
    xb_league_group group = {&league->entries[index], 1};
    while (index + group.count < league->count &&
           strcmp(group.first[group.count].group.text, group.first->group.text) == 0)
        group.count++;
    return group;
}

const char *xb_name_scope(xb_scope scope) {
    return scope_names[scope];
}
