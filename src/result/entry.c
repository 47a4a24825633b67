/* One case of the record. */
#include "result/record.h"

#include "comm/ranks.h"
#include "deck/transport_key.h"
#include "harness/scaling.h"
#include "result/provenance.h"

static cJSON *number_list(const double *numbers, size_t count) {
    cJSON *list = cJSON_CreateArray();
    for (size_t i = 0; i < count; i++)
        xb_json_add_number(list, NULL, numbers[i]);
    return list;
}

static void add_identity(cJSON *entry, const xb_job *job) {
    xb_json_add_text(entry, "benchmark", job->benchmark->name);
    xb_json_add_number(entry, "revision", xb_revision_of(job->benchmark));
    xb_json_add_text(entry, "label", job->label);
    xb_json_add_text(entry, "backend", job->device->info.driver->name);
    xb_json_add_text(entry, "device", job->device->info.name);
    xb_json_add_number(entry, "ranks", job->ranks);
    xb_json_add_text(entry, "mode", xb_mode_choices[job->mode].name);
    xb_json_add_text(entry, "scaling", xb_scaling_choices[job->scaling].name);
    xb_json_add_text(entry, "whole", xb_whole_of(job).text);
    xb_json_add_text(entry, "part", xb_part_of_job(job).text);
    xb_json_add_number(entry, "duration", job->duration);
    cJSON *parameters = xb_json_add(entry, "parameters", cJSON_CreateObject());
    for (size_t key = 0; job->benchmark->keys[key].name; key++)
        xb_json_add_text(parameters, job->benchmark->keys[key].name, job->parameters[key].text);
    xb_json_add(entry, "ceiling", cJSON_CreateBool(job->is_ceiling));
}

static cJSON *describe_pair(const xb_timed_pair *pair) {
    cJSON *described = cJSON_CreateObject();
    xb_json_add(described, "ranks", number_list((const double[]){pair->ranks[0], pair->ranks[1]}, 2));
    cJSON *hosts = xb_json_add(described, "hosts", cJSON_CreateArray());
    for (int end = 0; end < 2; end++)
        xb_json_add_text(hosts, NULL, pair->hosts[end]);
    xb_json_add_text(described, "transport", xb_transport_choices[pair->transport].name);
    if (pair->reason[0])
        xb_json_add_text(described, "reason", pair->reason);
    xb_json_add_number(described, "step", pair->step);
    xb_json_add_number(described, "seconds", pair->median);
    xb_json_add(described, "quartiles", number_list((const double[]){pair->q1, pair->q3}, 2));
    xb_json_add_number(described, "gbytes_per_second", pair->bytes / pair->median / 1e9);
    return described;
}

static void add_validation(cJSON *entry, const xb_validation *validation) {
    cJSON *checks = xb_json_add(entry, "checks", cJSON_CreateArray());
    for (size_t i = 0; i < validation->check_count; i++) {
        cJSON *check = xb_json_add(checks, NULL, cJSON_CreateObject());
        xb_json_add_text(check, "name", validation->checks[i].name);
        xb_json_add_number(check, "value", validation->checks[i].value);
        xb_json_add_number(check, "limit", validation->checks[i].limit);
        xb_json_add(check, "passed", cJSON_CreateBool(validation->checks[i].passed));
    }
    cJSON *observables = xb_json_add(entry, "observables", cJSON_CreateObject());
    for (size_t i = 0; i < validation->observable_count; i++) {
        const xb_observable *observable = &validation->observables[i];
        if (observable->rows) {
            cJSON *rows = xb_json_add(observables, observable->name, cJSON_CreateArray());
            const size_t columns = observable->count / observable->rows;
            for (size_t row = 0; row < observable->rows; row++)
                xb_json_add(rows, NULL, number_list(observable->values + row * columns, columns));
        } else if (observable->is_list)
            xb_json_add(observables, observable->name, number_list(observable->values, observable->count));
        else
            xb_json_add_number(observables, observable->name, observable->values[0]);
    }
    cJSON *pairs = validation->pair_count > 0 ? xb_json_add(observables, "pairs", cJSON_CreateArray()) : NULL;
    for (size_t i = 0; i < validation->pair_count; i++)
        xb_json_add(pairs, NULL, describe_pair(&validation->pairs[i]));
}

static cJSON *describe_work(const xb_needs *needs) {
    cJSON *work = cJSON_CreateObject();
    xb_json_add_number(work, "flops", (double)needs->flops);
    xb_json_add_number(work, "bytes", (double)needs->bytes);
    if (needs->conventional_bytes)
        xb_json_add_number(work, "conventional_bytes", (double)needs->conventional_bytes);
    if (needs->bytes_per_flop > 0)
        xb_json_add_number(work, "bytes_per_flop", needs->bytes_per_flop);
    return work;
}

static cJSON *describe_seconds(const xb_trial *trial, const xb_statistics *s) {
    cJSON *seconds = cJSON_CreateObject();
    xb_json_add_number(seconds, "median", s->median);
    xb_json_add_number(seconds, "mean", s->mean);
    xb_json_add_number(seconds, "variance", s->variance);
    xb_json_add_number(seconds, "min", s->min);
    xb_json_add_number(seconds, "max", s->max);
    xb_json_add_number(seconds, "q1", s->q1);
    xb_json_add_number(seconds, "q3", s->q3);
    xb_json_add(seconds, "ci95",
                isnan(s->low) ? cJSON_CreateNull() : number_list((const double[]){s->low, s->high}, 2));
    xb_json_add_text(seconds, "ci95_scope", "within one process");
    xb_json_add_number(seconds, "runs_per_sample", (double)trial->runs_per_sample);
    cJSON *samples = xb_json_add(seconds, "samples", cJSON_CreateArray());
    for (size_t round = 0; round < trial->rounds; round++)
        xb_json_add(samples, NULL,
                    number_list(trial->samples + round * trial->samples_per_round, trial->samples_per_round));
    return seconds;
}

static bool streams_memory(const xb_job *job) {
    return job->needs.bytes > 0 && !job->benchmark->times_links;
}

static bool is_cache_resident(const xb_job *job) {
    return streams_memory(job) &&
           xb_counts_as_cached((double)job->needs.device_bytes, (double)job->device->info.cache_bytes);
}

static double gbytes_of(const xb_trial *trial, double median) {
    const xb_job *job = &trial->job;
    return job->needs.bytes_per_flop > 0 && !isnan(median)
               ? job->needs.bytes_per_flop * xb_observed(&trial->validation, job->benchmark->merit.observable, 0)
               : (double)job->needs.bytes / median / 1e9;
}

/* With a median of NaN, all rates are null. A triad that fits in the cache is no ceiling. */
static void add_rates(cJSON *entry, const xb_trial *trial, double median, double *ceiling) {
    const xb_job *job = &trial->job;
    const double gbytes = gbytes_of(trial, median);
    if (job->is_ceiling)
        *ceiling = is_cache_resident(job) ? NAN : gbytes / job->ranks;
    xb_json_add_number(entry, "gflops", (double)job->needs.flops / median / 1e9);
    xb_json_add_number(entry, "gbytes_per_second", gbytes);
    if (job->needs.conventional_bytes)
        xb_json_add_number(entry, "conventional_gbytes_per_second",
                           (double)job->needs.conventional_bytes / median / 1e9);
    xb_json_add_number(entry, "fraction_of_triad", streams_memory(job) ? gbytes / job->ranks / *ceiling : NAN);
}

static void add_flags(cJSON *entry, const xb_trial *trial, const xb_statistics *s) {
    cJSON *flags = xb_json_add(entry, "flags", cJSON_CreateArray());
    const double peak = trial->job.device->info.peak_bytes_per_second;
    if (is_cache_resident(&trial->job))
        xb_json_add_text(flags, NULL, "cache-resident");
    if (peak > 0 && streams_memory(&trial->job) && (double)trial->job.needs.bytes / trial->job.ranks / s->median > peak)
        xb_json_add_text(flags, NULL, "above-peak");
    if (xb_is_unstable(s))
        xb_json_add_text(flags, NULL, "unstable");
    if (trial->telemetry.throttle_reasons)
        xb_json_add_text(flags, NULL, "throttled");
    cJSON *reasons = xb_json_add(entry, "throttle_reasons",
                                 trial->telemetry.throttling_known ? cJSON_CreateArray() : cJSON_CreateNull());
    for (const xb_throttle_reason *reason = xb_throttle_reasons; reason->name; reason++)
        if (trial->telemetry.throttle_reasons & reason->bit)
            xb_json_add_text(reasons, NULL, reason->name);
}

static void add_preparation(cJSON *entry, const xb_trial *trial) {
    cJSON *launch = xb_json_add(entry, "launch", cJSON_CreateObject());
    xb_json_add_text(launch, "shape", trial->config_count ? trial->configs[trial->chosen_config].name.text : NULL);
    cJSON *tried = xb_json_add(launch, "tried", cJSON_CreateArray());
    for (size_t i = 0; trial->status == XB_CASE_VALID && trial->config_count > 1 && i < trial->config_count; i++) {
        cJSON *config = xb_json_add(tried, NULL, cJSON_CreateObject());
        xb_json_add_text(config, "shape", trial->configs[i].name.text);
        xb_json_add_number(config, "seconds", trial->configs[i].seconds);
    }
    cJSON *untimed = xb_json_add(entry, "untimed_seconds", cJSON_CreateObject());
    xb_json_add_number(untimed, "setup", trial->setup_seconds);
    xb_json_add_number(untimed, "compile", trial->compile_seconds);
    xb_json_add_number(untimed, "tuning", trial->tuning_seconds);
    xb_json_add_number(untimed, "checks", trial->check_seconds);
    xb_json_add_number(entry, "device_bytes", (double)trial->held_bytes);
}

static void add_transports(cJSON *communication, const xb_trial *trial) {
    const xb_traffic *traffic = &trial->traffic;
    double halo_bytes = 0;
    cJSON *transports = cJSON_CreateObject();
    for (int transport = 0; transport < XB_TRANSPORTS; transport++) {
        if (traffic->messages[transport] == 0)
            continue;
        cJSON *sent = xb_json_add(transports, xb_transport_choices[transport].name, cJSON_CreateObject());
        xb_json_add_number(sent, "messages", traffic->messages[transport]);
        xb_json_add_number(sent, "bytes", traffic->bytes[transport]);
        halo_bytes += traffic->bytes[transport];
    }
    xb_json_add_number(communication, "halo_bytes", halo_bytes);
    xb_json_add(communication, "transports", transports);
    if (trial->has_sums)
        xb_json_add_text(communication, "sums", xb_transport_choices[trial->sums_by_peers ? XB_PEER : XB_HOST].name);
    if (trial->has_halos && trial->job.benchmark->may_overlap)
        xb_json_add(communication, "overlap", cJSON_CreateBool(trial->configs[trial->chosen_config].overlaps));
}

static cJSON *list_fallbacks(const xb_trial *trial) {
    cJSON *list = cJSON_CreateArray();
    for (const xb_fallback *fallback = trial->fallbacks; fallback < trial->fallbacks + XB_CAUSES; fallback++) {
        if (fallback->ranks == 0)
            continue;
        cJSON *described = xb_json_add(list, NULL, cJSON_CreateObject());
        xb_json_add_number(described, "ranks", fallback->ranks);
        xb_json_add_number(described, "rank", fallback->rank);
        xb_json_add_number(described, "neighbour", fallback->neighbour);
        xb_json_add_text(described, "reason", fallback->verdict.reason);
        xb_json_add(described, "backend_lacks_peers", cJSON_CreateBool(!trial->job.device->info.driver->peers));
    }
    return list;
}

static cJSON *describe_communication(const xb_trial *trial, double mean_seconds) {
    const xb_traffic *traffic = &trial->traffic;
    cJSON *described = cJSON_CreateObject();
    xb_json_add_number(described, "compute_seconds",
                       mean_seconds - traffic->exposed_seconds - traffic->reduction_seconds);
    xb_json_add_number(described, "exposed_seconds", traffic->exposed_seconds);
    xb_json_add_number(described, "reduction_seconds", traffic->reduction_seconds);
    xb_json_add(described, "reduction_range",
                number_list((const double[]){trial->min_reduction_seconds, trial->max_reduction_seconds}, 2));
    add_transports(described, trial);
    xb_json_add(described, "fallbacks", list_fallbacks(trial));
    return described;
}

static cJSON *describe_telemetry(const xb_telemetry *telemetry) {
    const xb_monitor_source *source = telemetry->monitor.source;
    cJSON *described = cJSON_CreateObject();
    xb_json_add_text(described, "source", source && source->read ? source->name : NULL);
    if (!source || !source->read)
        xb_json_add_text(described, "reason", source ? "only energy is read on a CPU" : telemetry->monitor.absence);
    for (int sensor = 0; sensor < XB_SENSORS; sensor++)
        xb_json_add(described, xb_sensor_names[sensor],
                    isnan(telemetry->max[sensor])
                        ? cJSON_CreateNull()
                        : number_list((const double[]){telemetry->min[sensor], telemetry->max[sensor]}, 2));
    return described;
}

static cJSON *describe_energy(const xb_trial *trial) {
    const xb_energy *energy = &trial->energy;
    const bool is_known = !energy->reason[0];
    const double joules = is_known ? energy->joules : NAN, runs = is_known ? (double)energy->runs : NAN;
    cJSON *described = cJSON_CreateObject();
    xb_json_add_text(described, "source", is_known ? trial->telemetry.monitor.source->name : NULL);
    if (!is_known)
        xb_json_add_text(described, "reason", energy->reason);
    xb_json_add_number(described, "joules", joules);
    xb_json_add_number(described, "seconds", is_known ? energy->seconds : NAN);
    xb_json_add_number(described, "runs", runs);
    xb_json_add_number(described, "watts", joules / energy->seconds);
    xb_json_add_number(described, "joules_per_run", joules / runs);
    xb_json_add_number(described, "gbytes_per_joule", (double)trial->job.needs.bytes * runs / joules / 1e9);
    return described;
}

xb_status xb_describe_case(const xb_trial *trial, double *ceiling, cJSON **described, xb_error *error) {
    const bool valid = trial->status == XB_CASE_VALID;
    xb_statistics statistics = {.median = NAN};
    if (valid)
        XB_TRY(xb_summarise(trial->samples, trial->rounds, trial->samples_per_round, &statistics, error));
    cJSON *entry = *described = cJSON_CreateObject();
    add_identity(entry, &trial->job);
    if (xb_is_root())
        xb_add_input_digests(entry, &trial->job);
    xb_json_add_text(entry, "status", xb_status_names[trial->status]);
    if (!valid)
        xb_json_add_text(entry, "reason", trial->reason.message);
    add_validation(entry, &trial->validation);
    xb_json_add(entry, "work", describe_work(&trial->job.needs));
    xb_json_add(entry, "seconds", valid ? describe_seconds(trial, &statistics) : cJSON_CreateNull());
    if (valid && (trial->job.ranks > 1 || trial->has_halos || trial->has_sums))
        xb_json_add(entry, "communication", describe_communication(trial, statistics.mean));
    add_rates(entry, trial, statistics.median, ceiling);
    add_flags(entry, trial, &statistics);
    xb_json_add(entry, "telemetry", describe_telemetry(&trial->telemetry));
    xb_json_add(entry, "energy", valid && trial->energy.is_wanted ? describe_energy(trial) : cJSON_CreateNull());
    add_preparation(entry, trial);
    return entry ? XB_OK : XB_OUT_OF_MEMORY(error);
}

cJSON *xb_describe_planned_case(const xb_job *job) {
    cJSON *entry = cJSON_CreateObject();
    add_identity(entry, job);
    xb_json_add_text(entry, "status", xb_status_names[job->needs.skip_reason ? XB_CASE_SKIPPED : XB_CASE_VALID]);
    return entry;
}
