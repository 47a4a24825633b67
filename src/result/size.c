#include "result/size.h"

#include "base/integer.h"
#include "harness/soak.h"
#include "result/record.h"
#include "result/soak_view.h"

#include <stdlib.h>

/* The longest reasons, as printed. A rank's takes the room of the figures that it then lacks. */
enum { CASE_REASON_BYTES = 2200, RANK_REASON_BYTES = 400, FALLBACK_REASON_BYTES = 220 };

/* Solvers observe more, and besides the lists that grow with the problem they have some of a fixed length. */
enum { KERNEL_OBSERVABLES = 8, KERNEL_LIST_NUMBERS = 16, SOLVER_LIST_NUMBERS = 256 };

/* The parts of a result as they are printed, with each number and name at its longest. */
static const xb_json_size number = {26, 1}, round_brackets = {2, 1}, check = {175, 5}, observable = {72, 2},
                          launch_config = {270, 3}, case_figures = {2400, 90}, case_reason = {CASE_REASON_BYTES, 1},
                          energy = {560, 10}, rank_figures = {1850, 60}, rank_placement = {300, 9},
                          rank_device = {560, 12}, rank_rating = {600, 18}, slow_rank = {560, 11},
                          ratings_and_site = {64 << 10, 1000};

/* What `communication` holds beyond a case's figures; and a timed pair, without its hosts' names and its reason. */
static const xb_json_size transport = {140, 3}, fallback = {180 + FALLBACK_REASON_BYTES, 6}, timed_pair = {290, 14},
                          pair_reason = {FALLBACK_REASON_BYTES, 1};

/* A device's series without its points, and a sensor's value, which is a whole number. */
static const xb_json_size series = {420, 16}, sensor = {8, 1};

static void add(xb_json_size *sum, double count, xb_json_size part) {
    sum->bytes += count * part.bytes;
    sum->values += count * part.values;
}

static xb_status measure(const cJSON *item, xb_json_size *size, xb_error *error) {
    char *text;
    XB_TRY(xb_json_print(item, &text, error));
    *size = xb_json_size_of(text);
    free(text);
    return XB_OK;
}

static double max_sets(const xb_job *job) {
    const xb_device_info *info = &job->device->info;
    const double guess = info->is_gpu ? 2e13 : 1e11 * info->compute_units;
    const double bandwidth = info->peak_bytes_per_second > 0 ? 2 * info->peak_bytes_per_second : guess;
    return 2 +
           job->needs.timed_seconds / fmax((double)job->needs.bytes / job->ranks / bandwidth, XB_QUICKEST_SET_SECONDS);
}

static bool has_neighbours(const xb_job *job) {
    return job->ranks > 1 || job->needs.halo_bytes > 0 || job->benchmark->times_links;
}

static void add_measurements(xb_json_size *sum, const xb_method *method, const xb_job *job) {
    const bool is_solver = job->benchmark->count_work, runs_in_sets = job->needs.runs_in_sets;
    const double rounds = job->duration > 0 ? (double)xb_max_soak_rounds(method)
                          : runs_in_sets    ? max_sets(job)
                                            : (double)method->rounds;
    if (job->duration > 0 && runs_in_sets) /* the most residuals that are kept */
        add(sum, 2 + job->needs.timed_seconds / XB_QUICKEST_SET_SECONDS, number);
    add(sum, rounds, round_brackets);
    add(sum, rounds * (runs_in_sets ? 2 : (double)method->samples), number); /* a set also has its residual */
    const xb_check_list checks = xb_required_checks(job->benchmark, job->parameters);
    for (size_t i = 0; i < checks.count; i++)
        add(sum, (checks.checks[i].when & XB_BOTH_STAGES) == XB_BOTH_STAGES ? 2 : 1, check);
    add(sum, is_solver ? XB_MAX_OBSERVABLES : KERNEL_OBSERVABLES, observable);
    add(sum, (is_solver ? SOLVER_LIST_NUMBERS : KERNEL_LIST_NUMBERS) + (double)job->needs.observed_numbers, number);
    const bool has_two_of_each = job->benchmark->may_overlap && has_neighbours(job);
    add(sum, !job->benchmark->use_config ? 0 : has_two_of_each ? XB_MAX_CONFIGS : XB_MAX_OWN_CONFIGS, launch_config);
    xb_code_options options[XB_MAX_CODE_OPTIONS];
    add(sum, (double)xb_list_code_options(&job->device->info, job->benchmark->open_choice, options), launch_config);
}

static void add_links(xb_json_size *sum, const xb_job *job, double host_bytes) {
    if (!has_neighbours(job))
        return;
    const double pairs = (double)job->needs.pairs;
    add(sum, XB_TRANSPORTS, transport);
    add(sum, XB_CAUSES - 1, fallback);
    add(sum, pairs, timed_pair);
    add(sum, 2 * pairs, (xb_json_size){host_bytes, 0});
    add(sum, job->device->info.driver->peers ? pairs : 0, pair_reason);
}

/* Ranks that share a problem have one speed. An unfinished case takes less room than a finished one. */
static void add_series(xb_json_size *sum, const xb_job *job, unsigned job_ranks) {
    if (job->duration == 0)
        return;
    const double points = (double)xb_series_capacity(job_ranks);
    const double devices = xb_keeps_one_series(job->ranks, job->duration) ? 1 : job->ranks > 1 ? job->ranks : job_ranks;
    add(sum, devices, series);
    add(sum, devices * points * (XB_QUANTITIES - XB_FIRST_SENSOR), sensor);
    add(sum, (job->ranks > 1 ? 1 : devices) * points * XB_FIRST_SENSOR, number);
}

/* `each_rank` is what mode = each adds. */
static xb_status add_case(xb_json_size *sum, const xb_method *method, const xb_job *job, xb_json_size each_rank,
                          xb_error *error) {
    xb_json_size identity;
    cJSON *entry = xb_describe_planned_case(job);
    const xb_status status = measure(entry, &identity, error);
    cJSON_Delete(entry);
    XB_TRY(status);
    identity.bytes += 4 * identity.values; /* for the deeper indent */
    add(sum, 1, identity);
    add(sum, 1, case_figures);
    add(sum, job->ranks > 1 ? 3 : 0, observable); /* the speed-up */
    add(sum, 1, case_reason);
    add(sum, method->energy, energy);
    add(sum, 1, each_rank);
    if (!job->needs.skip_reason || each_rank.bytes > 0) /* another rank's device may run it */
        add_measurements(sum, method, job);
    return XB_OK;
}

static double name_bytes(const cJSON *place) {
    size_t longest = 0;
    const cJSON *device;
    cJSON_ArrayForEach (device, xb_json_get(place, "devices")) {
        longest = xb_max(longest, strlen(xb_json_text(device, "name")));
    }
    return (double)(strlen(xb_json_text(place, "host")) + longest);
}

/* The length of all ranks' host and device names. Ranks that are only planned are taken to be like this one. */
static double all_name_bytes(const cJSON *system, unsigned ranks) {
    double bytes = 0, unlisted = ranks;
    const cJSON *rank;
    cJSON_ArrayForEach (rank, xb_json_get(system, "ranks")) {
        bytes += name_bytes(rank);
        unlisted--;
    }
    return bytes + fmax(unlisted, 0) * name_bytes(system);
}

static double longest_host(const cJSON *system) {
    size_t longest = strlen(xb_json_text(system, "host"));
    const cJSON *rank;
    cJSON_ArrayForEach (rank, xb_json_get(system, "ranks")) {
        longest = xb_max(longest, strlen(xb_json_text(rank, "host")));
    }
    return (double)longest;
}

xb_status xb_bound_result(const cJSON *record, xb_plan *plan, unsigned ranks, xb_json_size *bound, xb_error *error) {
    const cJSON *system = xb_json_get(record, "system");
    const double devices = (double)plan->device_count,
                 unlisted = fmax((double)ranks - cJSON_GetArraySize(xb_json_get(system, "ranks")), 0);
    XB_TRY(measure(record, bound, error));
    add(bound, 1, ratings_and_site);
    add(bound, unlisted, rank_placement);
    add(bound, unlisted * devices, rank_device);
    const double host_bytes = longest_host(system);
    xb_json_size each_rank = {0};
    bool has_cases_per_rank = false;
    for (size_t c = 0; c < plan->case_count; c++)
        has_cases_per_rank |= plan->cases[c].mode != XB_COUPLED;
    if (has_cases_per_rank || !xb_json_is(record, "mode", "coupled")) {
        each_rank.bytes = all_name_bytes(system, ranks);
        add(&each_rank, ranks, rank_figures);
        add(&each_rank, plan->method.energy ? ranks : 0, energy);
        add(bound, ranks, slow_rank);
        add(bound, ranks * devices, rank_rating);
    }
    for (size_t c = 0; c < plan->case_count; c++)
        for (size_t d = 0; d < plan->device_count; d++) {
            xb_job job;
            xb_plan_job(plan, c, d, &job);
            XB_TRY(add_case(bound, &plan->method, &job, job.mode == XB_COUPLED ? (xb_json_size){0} : each_rank, error));
            add_links(bound, &job, host_bytes);
            add_series(bound, &job, ranks);
        }
    return XB_OK;
}

static void shorten_reason(const cJSON *object, size_t room) {
    char *at = cJSON_GetStringValue(xb_json_get(object, "reason"));
    for (size_t printed = 0; at && *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        printed += strchr("\"\\\b\f\n\r\t", byte) ? 2 : byte < ' ' ? 6 : 1;
        if (printed + 20 > room && (byte & 0xC0) != 0x80) { /* between characters, with room for the key */
            *at = '\0';
            return;
        }
    }
}

static void shorten_all(const cJSON *list, size_t room) {
    const cJSON *object;
    cJSON_ArrayForEach (object, list) {
        shorten_reason(object, room);
    }
}

void xb_shorten_reasons(cJSON *entry) {
    shorten_reason(entry, CASE_REASON_BYTES);
    shorten_all(xb_json_get(entry, "each"), RANK_REASON_BYTES);
    shorten_all(xb_json_get(xb_json_get(entry, "communication"), "fallbacks"), FALLBACK_REASON_BYTES);
    shorten_all(xb_json_get(xb_json_get(entry, "observables"), "pairs"), FALLBACK_REASON_BYTES);
}
