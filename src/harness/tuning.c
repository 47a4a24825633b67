/* The search over launch configurations, which is the same on every backend. */
#include "harness/trial.h"

#include "base/text.h"
#include "comm/ranks.h"

enum { PASSES = 3 };
#define TUNING_SAMPLE_SECONDS 4e-3

/* A configuration must gain this on an earlier one. Otherwise noise would choose between ties, which may differ by
   several percent once the device is at its power cap. */
#define MIN_GAIN 1.005

/* Builds the configuration's kernels, or finds them again. */
static xb_status build_config(xb_trial *trial, const xb_config_timing *config, xb_config_name *name, xb_error *error) {
    xb_device *device = trial->job.device;
    device->overlaps = config->overlaps;
    device->has_spills = false;
    device->code = config->code;
    const xb_status status = trial->job.benchmark->use_config(trial->state, config->number, name, error);
    device->code = (xb_code_options){0};
    return status;
}

static xb_status use_config(xb_trial *trial, size_t listed, xb_error *error) {
    trial->chosen_config = listed;
    return build_config(trial, &trial->configs[listed], &(xb_config_name){""}, error);
}

static bool is_listed(const xb_trial *trial, const xb_config_name *name) {
    for (size_t i = 0; i < trial->config_count; i++)
        if (strcmp(trial->configs[i].name.text, name->text) == 0)
            return true;
    return false;
}

static bool has_choice_of_overlap(const xb_trial *trial) {
    return trial->job.benchmark->may_overlap && xb_has_halos(trial->job.device);
}

/* With a halo, each of the benchmark's configurations comes twice. The first overlaps, unless all ranks are peers: over
   so fast a link a second pass costs more than it hides. */
static xb_status build_candidate(xb_trial *trial, xb_overlap asked, size_t candidate, xb_config_timing *config,
                                 xb_error *error) {
    const xb_device *device = trial->job.device;
    const bool has_halos = has_choice_of_overlap(trial);
    const bool is_tuned = has_halos && asked == XB_TUNED_OVERLAP;
    *config = (xb_config_timing){.number = is_tuned ? candidate / 2 : candidate,
                                 .overlaps = is_tuned ? device->links->are_all_peers == candidate % 2
                                                      : has_halos && asked == XB_OVERLAP,
                                 .seconds = NAN};
    XB_TRY(build_config(trial, config, &config->name, error));
    if (has_halos && config->name.text[0])
        xb_list_add(config->name.text, sizeof config->name.text, "; ", config->overlaps ? "overlap" : "one pass");
    return XB_OK;
}

/* Runs the configuration that has just been built, since some devices refuse one only when it is launched, and then
   lists it. */
static xb_status try_config(xb_trial *trial, const xb_config_timing *config, bool may_spill, xb_error *error) {
    if (!may_spill && xb_largest_of_ranks(trial->job.device->has_spills) > 0)
        return XB_FAIL(error, XB_NO_RESOURCE, "%s spills registers", config->name.text);
    XB_TRY(xb_agree_on_device(trial->job.device, xb_time_runs(trial, 1, &(double){0}, error), error));
    trial->configs[trial->config_count++] = *config;
    return XB_OK;
}

static xb_status list_configs(xb_trial *trial, const xb_method *method, bool may_spill, bool *any_spills,
                              xb_error *error) {
    const size_t max = !method->tuning ? 1 : has_choice_of_overlap(trial) ? XB_MAX_CONFIGS : XB_MAX_OWN_CONFIGS;
    for (size_t candidate = 0; trial->config_count < max; candidate++) {
        xb_config_timing config;
        xb_status status = xb_agree(build_candidate(trial, method->overlap, candidate, &config, error), error);
        if (status == XB_OK && !config.name.text[0])
            break;
        if (status == XB_OK && !is_listed(trial, &config.name)) {
            *any_spills |= trial->job.device->has_spills;
            status = try_config(trial, &config, may_spill, error);
        }
        if (status != XB_OK && status != XB_NO_RESOURCE)
            return status;
    }
    return XB_OK;
}

/* Compiles all candidates at once. A candidate that fails does so again when it is listed. */
static void compile_ahead(xb_trial *trial, const xb_method *method) {
    if (!xb_defer_builds(trial->job.device))
        return;
    for (size_t number = 0; number < (method->tuning ? XB_MAX_OWN_CONFIGS : 1); number++) {
        xb_config_name name = {""};
        if (trial->job.benchmark->use_config(trial->state, number, &name, &(xb_error){""}) == XB_OK && !name.text[0])
            break;
    }
    xb_finish_builds(trial->job.device);
}

static xb_status find_configs(xb_trial *trial, const xb_method *method, xb_error *error) {
    bool any_spills = false;
    compile_ahead(trial, method);
    XB_TRY(list_configs(trial, method, false, &any_spills, error));
    if (trial->config_count == 0 && xb_largest_of_ranks(any_spills) > 0)
        XB_TRY(list_configs(trial, method, true, &any_spills, error));
    return trial->config_count > 0
               ? XB_OK
               : XB_WRAP(error, XB_NO_RESOURCE, "the device runs none of the launch configurations");
}

/* The configurations take turns, and each keeps its best time. `rival` joins those from `first` on. */
static xb_status time_configs(xb_trial *trial, size_t first, size_t rival, xb_error *error) {
    for (int pass = 0; pass < (trial->quickest_run > XB_LONG_RUN_SECONDS ? 1 : PASSES); pass++)
        for (size_t i = 0; i < trial->config_count; i++) {
            if (i < first && i != rival)
                continue;
            double seconds;
            XB_TRY(use_config(trial, i, error));
            const uint64_t runs = (uint64_t)ceil(TUNING_SAMPLE_SECONDS / trial->quickest_run);
            XB_TRY(xb_time_runs(trial, runs, &seconds, error));
            trial->configs[i].seconds = fmin(trial->configs[i].seconds, seconds / (double)runs);
        }
    return XB_OK;
}

static size_t fastest_config(const xb_trial *trial) {
    size_t fastest = 0;
    for (size_t i = 1; i < trial->config_count; i++)
        if (trial->configs[i].seconds * MIN_GAIN < trial->configs[fastest].seconds)
            fastest = i;
    return fastest;
}

/* The fastest configuration so far is compiled in each other way that the device offers. */
static xb_status tune_code(xb_trial *trial, xb_error *error) {
    xb_code_options options[XB_MAX_CODE_OPTIONS];
    const size_t own = xb_list_code_options(&trial->job.device->info, trial->job.benchmark->open_choice, options);
    const size_t count = (size_t)-xb_largest_of_ranks(-(double)own); /* the ranks' GPUs may differ */
    const size_t first = trial->config_count, fastest = fastest_config(trial);
    for (size_t i = 0; i < count; i++) {
        xb_config_timing config = trial->configs[fastest];
        config.code = options[i], config.seconds = NAN;
        xb_list_add(config.name.text, sizeof config.name.text, "; ", xb_name_code_options(options[i]).text);
        xb_status status = xb_agree(build_config(trial, &config, &(xb_config_name){""}, error), error);
        status = status == XB_OK ? try_config(trial, &config, false, error) : status;
        if (status != XB_OK && status != XB_NO_RESOURCE)
            return status;
    }
    return trial->config_count > first ? time_configs(trial, first, fastest, error) : XB_OK;
}

xb_status xb_choose_launch_config(xb_trial *trial, const xb_method *method, xb_error *error) {
    if (!trial->job.benchmark->use_config)
        return XB_OK;
    trial->is_tuning = trial->job.benchmark->tuning_run != NULL;
    XB_TRY(find_configs(trial, method, error));
    if (trial->config_count > 1)
        XB_TRY(time_configs(trial, 0, 0, error));
    if (method->tuning)
        XB_TRY(tune_code(trial, error));
    if (trial->is_tuning)
        trial->quickest_run = 0;
    trial->is_tuning = false;
    return use_config(trial, fastest_config(trial), error);
}

static xb_status check_config(xb_trial *trial, size_t listed, xb_error *error) {
    XB_TRY(use_config(trial, listed, error));
    return xb_check_another_run(trial, error);
}

xb_status xb_check_other_configs(xb_trial *trial, xb_error *error) {
    const size_t chosen = trial->chosen_config;
    for (size_t i = 0; i < trial->config_count; i++) {
        const char *name = trial->configs[i].name.text;
        if (i != chosen)
            XB_TRY_IN(check_config(trial, i, error), error, "%s", name);
        if (trial->status != XB_CASE_PENDING) {
            xb_error_prefix(&trial->reason, "%s", name);
            return XB_OK;
        }
    }
    return trial->config_count > 1 ? use_config(trial, chosen, error) : XB_OK;
}
