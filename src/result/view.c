#include "result/view.h"

#include "deck/transport_key.h"
#include "result/pairs.h"
#include "result/rating.h"
#include "result/soak_view.h"

#include <stdlib.h>
#include <strings.h>

const char *const xb_status_names[] = {[XB_CASE_PENDING] = "",
                                       [XB_CASE_VALID] = "valid",
                                       [XB_CASE_INVALID] = "invalid",
                                       [XB_CASE_SKIPPED] = "skipped",
                                       [XB_CASE_FAILED] = "failed"};

const xb_device_view *xb_find_device(const xb_run_view *run, const char *backend) {
    for (size_t i = 0; i < run->device_count; i++)
        if (strcmp(run->devices[i].backend, backend) == 0)
            return &run->devices[i];
    return NULL;
}

const cJSON *xb_find_backend(const cJSON *list, const char *backend) {
    const cJSON *item = list ? list->child : NULL;
    while (item && !xb_json_is(item, "backend", backend))
        item = item->next;
    return item;
}

static bool is_true(const cJSON *object, const char *key) {
    return cJSON_IsTrue(xb_json_get(object, key));
}

/* Makes an array with an element for each member of the list, and has `fill` fill each. */
static void *view_list(const cJSON *list, size_t size, void (*fill)(const cJSON *, void *), size_t *count) {
    char *array = cJSON_malloc(((size_t)cJSON_GetArraySize(list) + 1) * size);
    *count = 0;
    for (const cJSON *item = array && list ? list->child : NULL; item; item = item->next)
        fill(item, array + size * (*count)++);
    return array;
}

static void fill_figures(const cJSON *object, void *element) {
    const cJSON *work = xb_json_get(object, "work"), *seconds = xb_json_get(object, "seconds"),
                *flags = xb_json_get(object, "flags"), *interval = xb_json_get(seconds, "ci95");
    xb_case_status status = XB_CASE_FAILED;
    while (status > XB_CASE_PENDING && !xb_json_is(object, "status", xb_status_names[status]))
        status--;
    *(xb_figures *)element = (xb_figures){.status = status,
                                          .flags = (xb_json_lists(flags, "cache-resident") ? XB_CACHE_RESIDENT : 0U) |
                                                   (xb_json_lists(flags, "above-peak") ? XB_ABOVE_PEAK : 0U) |
                                                   (xb_json_lists(flags, "unstable") ? XB_UNSTABLE : 0U),
                                          .throttle_reasons = xb_json_get(object, "throttle_reasons"),
                                          .device = xb_json_text(object, "device"),
                                          .flops = xb_json_number(work, "flops"),
                                          .bytes = xb_json_number(work, "bytes"),
                                          .conventional_bytes = xb_json_number(work, "conventional_bytes"),
                                          .bytes_per_flop = xb_json_number(work, "bytes_per_flop"),
                                          .seconds = {.median = xb_json_number(seconds, "median"),
                                                      .mean = xb_json_number(seconds, "mean"),
                                                      .variance = xb_json_number(seconds, "variance"),
                                                      .min = xb_json_number(seconds, "min"),
                                                      .max = xb_json_number(seconds, "max"),
                                                      .q1 = xb_json_number(seconds, "q1"),
                                                      .q3 = xb_json_number(seconds, "q3"),
                                                      .low = xb_json_element(interval, 0),
                                                      .high = xb_json_element(interval, 1)},
                                          .gflops = xb_json_number(object, "gflops"),
                                          .gbytes_per_second = xb_json_number(object, "gbytes_per_second"),
                                          .fraction_of_triad = xb_json_number(object, "fraction_of_triad"),
                                          .merit = NAN,
                                          .host = xb_json_text(object, "host"),
                                          .uuid = xb_json_text(object, "uuid"),
                                          .pci_address = xb_json_text(object, "pci_address"),
                                          .rank = xb_json_number(object, "rank"),
                                          .fraction_of_median = xb_json_number(object, "fraction_of_median"),
                                          .is_slow = is_true(object, "slow")};
}

xb_figures *xb_view_figures(const cJSON *list, size_t *count) {
    return view_list(list, sizeof(xb_figures), fill_figures, count);
}

int xb_find_transport(const char *name) {
    int kind = 0;
    while (kind < XB_UNKNOWN_TRANSPORT && strcmp(xb_transport_choices[kind].name, name) != 0)
        kind++;
    return kind;
}

static void fill_fallback(const cJSON *stored, void *element) {
    *(xb_fallback_view *)element = (xb_fallback_view){.ranks = xb_json_number(stored, "ranks"),
                                                      .rank = xb_json_number(stored, "rank"),
                                                      .neighbour = xb_json_number(stored, "neighbour"),
                                                      .reason = xb_json_text(stored, "reason"),
                                                      .backend_lacks_peers = is_true(stored, "backend_lacks_peers")};
}

static void fill_pair(const cJSON *stored, void *element) {
    const cJSON *quartiles = xb_json_get(stored, "quartiles");
    xb_pair_view *pair = element;
    *pair = (xb_pair_view){.transport = xb_json_text(stored, "transport"),
                           .reason = xb_json_text(stored, "reason"),
                           .kind = xb_find_transport(xb_json_text(stored, "transport")),
                           .step = xb_json_number(stored, "step"),
                           .seconds = xb_json_number(stored, "seconds"),
                           .q1 = xb_json_element(quartiles, 0),
                           .q3 = xb_json_element(quartiles, 1),
                           .gbytes_per_second = xb_json_number(stored, "gbytes_per_second"),
                           .fraction_of_like = NAN};
    for (int end = 0; end < 2; end++) {
        const char *host = cJSON_GetStringValue(cJSON_GetArrayItem(xb_json_get(stored, "hosts"), end));
        pair->ends[end] =
            (xb_pair_end){.rank = xb_json_element(xb_json_get(stored, "ranks"), end), .host = host ? host : ""};
    }
}

static void fill_links(const cJSON *traffic, xb_case_view *c) {
    const cJSON *overlap = xb_json_get(traffic, "overlap");
    const char *asked = xb_json_text(c->parameters, "transport");
    c->transport = asked[0] ? asked : xb_transport_choices[XB_AUTO_TRANSPORT].name;
    c->sums = xb_json_text(traffic, "sums");
    c->halo_bytes = xb_json_number(traffic, "halo_bytes");
    c->overlap = overlap ? (double)cJSON_IsTrue(overlap) : NAN;
    for (int transport = 0; transport < XB_TRANSPORTS; transport++) {
        const cJSON *sent = xb_json_get(xb_json_get(traffic, "transports"), xb_transport_choices[transport].name);
        c->sent[transport].messages = xb_json_number(sent, "messages");
        c->sent[transport].bytes = xb_json_number(sent, "bytes");
    }
    c->host_sum_seconds = xb_json_number(c->observables, "host_sum_seconds");
    c->mpi_allreduce_seconds = xb_json_number(c->observables, "mpi_allreduce_seconds");
    c->fallbacks =
        view_list(xb_json_get(traffic, "fallbacks"), sizeof *c->fallbacks, fill_fallback, &c->fallback_count);
    c->pairs = view_list(xb_json_get(c->observables, "pairs"), sizeof *c->pairs, fill_pair, &c->pair_count);
}

static xb_status judge_pairs(xb_case_view *c, xb_error *error) {
    if (c->pair_count == 0)
        return XB_OK;
    XB_TRY(xb_seat_pairs(c->pairs, c->pair_count, error));
    const double samples =
        (double)cJSON_GetArraySize(c->samples) * cJSON_GetArraySize(cJSON_GetArrayItem(c->samples, 0));
    if (samples >= XB_MIN_PAIR_SAMPLES)
        XB_TRY(xb_judge_pairs(c->pairs, c->pair_count, error));
    for (size_t i = 0; i < c->pair_count; i++)
        c->slow_pair_count += c->pairs[i].is_slow;
    return XB_OK;
}

static void fill_case(const cJSON *entry, void *element) {
    const cJSON *observables = xb_json_get(entry, "observables"), *traffic = xb_json_get(entry, "communication"),
                *energy = xb_json_get(entry, "energy"), *each = xb_json_get(entry, "each"),
                *range = xb_json_get(traffic, "reduction_range");
    xb_case_view *c = element;
    *c = (xb_case_view){.benchmark = xb_json_text(entry, "benchmark"),
                        .label = xb_json_text(entry, "label"),
                        .backend = xb_json_text(entry, "backend"),
                        .reason = xb_json_text(entry, "reason"),
                        .mode = xb_json_text(entry, "mode"),
                        .scaling = xb_json_get(entry, "scaling") ? xb_json_text(entry, "scaling") : "weak",
                        .whole = xb_json_text(entry, "whole"),
                        .part = xb_json_text(entry, "part"),
                        .speedup = xb_json_number(entry, "speedup"),
                        .efficiency = xb_json_number(entry, "efficiency"),
                        .baseline = xb_json_number(entry, "baseline"),
                        .duration = xb_json_number(entry, "duration"),
                        .revision = fmax(xb_json_number(entry, "revision"), 1),
                        .parameters = xb_json_get(entry, "parameters"),
                        .input_digests = xb_json_get(entry, "input_sha256"),
                        .flag_names = xb_json_get(entry, "flags"),
                        .samples = xb_json_get(xb_json_get(entry, "seconds"), "samples"),
                        .is_ceiling = is_true(entry, "ceiling"),
                        .has_energy = cJSON_IsObject(energy),
                        .observables = observables,
                        .checks = xb_json_get(entry, "checks"),
                        .ranks = xb_json_number(entry, "ranks"),
                        .device_bytes = xb_json_number(entry, "device_bytes"),
                        .iterations = xb_json_number(observables, "iterations"),
                        .column_iterations = xb_json_element(xb_json_get(observables, "iterations"), 0),
                        .seconds_per_iteration = xb_json_number(observables, "seconds_per_iteration"),
                        .compute_seconds = xb_json_number(traffic, "compute_seconds"),
                        .exposed_seconds = xb_json_number(traffic, "exposed_seconds"),
                        .reduction_seconds = xb_json_number(traffic, "reduction_seconds"),
                        .reduction_range = {xb_json_element(range, 0), xb_json_element(range, 1)},
                        .joules_per_run = xb_json_number(energy, "joules_per_run"),
                        .watts = xb_json_number(energy, "watts"),
                        .gbytes_per_joule = xb_json_number(energy, "gbytes_per_joule"),
                        .why_no_energy = xb_json_text(energy, "reason")};
    fill_figures(entry, &c->figures);
    fill_links(traffic, c);
    c->each = xb_view_figures(each, &c->each_count);
    xb_find_benchmark(c->benchmark, &c->definition, &(xb_error){""});
    if (!c->definition || !c->definition->merit.observable)
        return;
    c->figures.merit = xb_json_number(observables, c->definition->merit.observable);
    const cJSON *rank = cJSON_GetArrayItem(each, 0);
    for (size_t i = 0; i < c->each_count; i++, rank = rank->next)
        c->each[i].merit = xb_json_number(rank, c->definition->merit.observable);
}

static void fill_device(const cJSON *device, void *element) {
    *(xb_device_view *)element =
        (xb_device_view){.backend = xb_json_text(device, "backend"),
                         .name = xb_json_text(device, "name"),
                         .is_cpu = xb_json_is(device, "type", "cpu"),
                         .compute_units = xb_json_number(device, "compute_units"),
                         .cache_bytes = xb_json_number(device, "cache_bytes"),
                         .peak_gbytes_per_second = xb_json_number(device, "peak_gbytes_per_second")};
}

static xb_rating view_rating(const cJSON *stored) {
    xb_rating rating = {.rules = xb_find_rules(xb_json_text(stored, "rules")),
                        .device = xb_json_text(stored, "device"),
                        .gbytes_per_second = xb_json_number(stored, "gbytes_per_second"),
                        .efficiency = xb_json_number(stored, "efficiency"),
                        .small = xb_json_number(stored, "small"),
                        .is_of_one_rank = xb_json_get(stored, "each") != NULL};
    for (size_t f = 0; rating.rules && f < rating.rules->family_count; f++)
        rating.families[f] = xb_json_number(xb_json_get(stored, "families"), rating.rules->families[f].name);
    return rating;
}

static void fill_slow_rank(const cJSON *stored, void *element) {
    xb_slow_rank *slow = element;
    fill_figures(stored, &slow->figures);
    slow->benchmark = xb_json_text(stored, "benchmark");
    slow->backend = xb_json_text(stored, "backend");
    slow->cases = xb_json_number(stored, "cases");
}

static void add_to_set(xb_rank_set *set, bool belongs, const cJSON *placement) {
    if (belongs && set->count++ < XB_MAX_NAMED_RANKS)
        set->first[set->count - 1] = xb_json_number(placement, "rank");
}

static void sum_up_placements(const cJSON *placements, xb_run_view *run) {
    const cJSON *placement, *device;
    cJSON_ArrayForEach (placement, placements) {
        bool shares_gpu = false;
        cJSON_ArrayForEach (device, xb_json_get(placement, "devices")) {
            shares_gpu |= is_true(device, "shared");
        }
        add_to_set(&run->sharing_gpus, shares_gpu, placement);
        add_to_set(&run->sharing_cores, is_true(placement, "shares_cores"), placement);
        run->nodes += xb_json_number(placement, "node_rank") == 0;
    }
    run->ranks = placements && placements->child ? cJSON_GetArraySize(placements) : 1;
    run->is_per_rank = run->ranks > 1 && (strcmp(run->mode, "each") == 0 || strcmp(run->mode, "alone") == 0);
}

xb_status xb_view_run(const cJSON *record, xb_run_view *run, xb_error *error) {
    const cJSON *system = xb_json_get(record, "system"), *program = xb_json_get(record, "xbench"),
                *submission = xb_json_get(record, "submission"), *site = xb_json_get(submission, "site");
    const char *changes = xb_json_text(site, "changes"),
               *margin = xb_json_text(xb_json_get(record, "settings"), "slow_margin");
    *run = (xb_run_view){
        .record = record,
        .settings = xb_json_get(record, "settings"),
        .format_version = (int)fmax(xb_json_number(record, "format_version"), 0),
        .started = xb_json_text(record, "started"),
        .stopped = xb_json_text(record, "stopped"),
        .version = xb_json_text(program, "version"),
        .commit = xb_json_text(program, "commit"),
        .kernel_sha256 = xb_json_text(program, "kernel_sha256"),
        .cpu_kernel_sha256 = xb_json_text(program, "cpu_kernel_sha256"),
        .host = xb_json_text(system, "host"),
        .mpi = xb_json_text(system, "mpi"),
        .mode = xb_json_text(record, "mode"),
        .deck = xb_json_text(record, "deck"),
        .inject = xb_json_text(record, "inject"),
        .sha256 = xb_json_text(record, "sha256"),
        .identity = submission ? xb_json_text(submission, "result_sha256") : xb_json_text(record, "sha256"),
        .site = xb_json_text(site, "site"),
        .system = xb_json_text(site, "system"),
        .vendor = xb_json_text(site, "vendor"),
        .reference = "",
        .changes = strcasecmp(changes, "none") == 0 || strcasecmp(changes, "none.") == 0 ? "" : changes,
        .is_complete = is_true(record, "complete"),
        .is_submission = submission != NULL,
        .is_redacted = is_true(submission, "redacted"),
        .threads = xb_json_number(system, "threads"),
        .planned_cases = xb_json_number(record, "planned_cases"),
        .slow_margin = margin[0] ? strtod(margin, NULL) / 100 : NAN,
        .rules = xb_known_rules[0]};
    sum_up_placements(xb_json_get(system, "ranks"), run);
    run->devices = view_list(xb_json_get(system, "devices"), sizeof *run->devices, fill_device, &run->device_count);
    run->cases = view_list(xb_json_get(record, "cases"), sizeof *run->cases, fill_case, &run->case_count);
    run->slow_ranks =
        view_list(xb_json_get(record, "slow_ranks"), sizeof *run->slow_ranks, fill_slow_rank, &run->slow_rank_count);
    run->unfinished =
        view_list(xb_json_get(record, "unfinished"), sizeof *run->unfinished, fill_case, &run->unfinished_count);
    if (!run->devices || !run->cases || !run->slow_ranks || !run->unfinished)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < run->case_count; i++) {
        run->status_counts[run->cases[i].figures.status]++;
        run->cases[i].mode = run->cases[i].mode[0] ? run->cases[i].mode : run->mode;
        if (!run->cases[i].each || !run->cases[i].fallbacks || !run->cases[i].pairs)
            return XB_OUT_OF_MEMORY(error);
        XB_TRY(judge_pairs(&run->cases[i], error));
        run->slow_pair_count += run->cases[i].slow_pair_count;
    }
    for (size_t i = 0; i < run->device_count; i++) {
        xb_device_view *device = &run->devices[i];
        device->rating = view_rating(xb_find_backend(xb_json_get(record, "ratings"), device->backend));
        run->is_rated |= device->rating.rules != NULL;
        run->rules = device->rating.rules ? device->rating.rules : run->rules;
    }
    run->rules = run->is_rated ? run->rules : xb_nearest_rules(run);
    return xb_view_soaks(run, error);
}

void xb_free_run_view(xb_run_view *run) {
    for (size_t i = 0; i < xb_count_with_unfinished(run); i++) {
        const xb_case_view *c = xb_case_or_unfinished(run, i);
        cJSON_free(c->each);
        cJSON_free(c->fallbacks);
        cJSON_free(c->pairs);
        free(c->series);
    }
    cJSON_free(run->unfinished);
    cJSON_free(run->devices);
    cJSON_free(run->cases);
    cJSON_free(run->slow_ranks);
    *run = (xb_run_view){0};
}
