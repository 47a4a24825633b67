/* The search over launch configurations, which is the same on every backend. */
#include "harness/trial.h"

#include "base/text.h"
#include "comm/ranks.h"

enum { PASSES = 3 };
#define TUNING_SAMPLE_SECONDS 4e-3

/* A configuration must gain this on an earlier one. Otherwise noise would choose between ties, which may differ by
   several percent once the device is at its power cap. */
#define MIN_GAIN 1.005

static xb_status use_config(xb_trial *trial, size_t listed, xb_error *error) {
    xb_config_name name;
    trial->chosen_config = listed;
    trial->job.device->overlaps = trial->configs[listed].overlaps;
    return trial->job.benchmark->use_config(trial->state, trial->configs[listed].number, &name, error);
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
    xb_device *device = trial->job.device;
    const bool has_halos = has_choice_of_overlap(trial);
    const bool is_tuned = has_halos && asked == XB_TUNED_OVERLAP;
    *config = (xb_config_timing){.number = is_tuned ? candidate / 2 : candidate,
                                 .overlaps = is_tuned ? device->links->are_all_peers == candidate % 2
                                                      : has_halos && asked == XB_OVERLAP,
                                 .seconds = NAN};
    device->overlaps = config->overlaps;
    XB_TRY(trial->job.benchmark->use_config(trial->state, config->number, &config->name, error));
    if (has_halos && config->name.text[0])
        xb_list_add(config->name.text, sizeof config->name.text, "; ", config->overlaps ? "overlap" : "one pass");
    return XB_OK;
}

/* Builds and runs each configuration once, since some devices refuse one only when it is launched. */
static xb_status list_configs(xb_trial *trial, const xb_method *method, xb_error *error) {
    const size_t max = !method->tuning ? 1 : has_choice_of_overlap(trial) ? XB_MAX_CONFIGS : XB_MAX_OWN_CONFIGS;
    for (size_t candidate = 0; trial->config_count < max; candidate++) {
        xb_config_timing config;
        double seconds;
        xb_status status = xb_agree(build_candidate(trial, method->overlap, candidate, &config, error), error);
        if (status == XB_OK && !config.name.text[0])
            break;
        if (status == XB_OK && is_listed(trial, &config.name))
            continue;
        if (status == XB_OK)
            status = xb_agree_on_device(trial->job.device, xb_time_runs(trial, 1, &seconds, error), error);
        if (status == XB_OK)
            trial->configs[trial->config_count++] = config;
        else if (status != XB_NO_RESOURCE)
            return status;
    }
    return trial->config_count > 0
               ? XB_OK
               : XB_WRAP(error, XB_NO_RESOURCE, "the device runs none of the launch configurations");
}

/* The configurations take turns, and each keeps its best time. */
static xb_status time_configs(xb_trial *trial, xb_error *error) {
    for (int pass = 0; pass < (trial->quickest_run > XB_LONG_RUN_SECONDS ? 1 : PASSES); pass++)
        for (size_t i = 0; i < trial->config_count; i++) {
            double seconds;
            XB_TRY(use_config(trial, i, error));
            const uint64_t runs = (uint64_t)ceil(TUNING_SAMPLE_SECONDS / trial->quickest_run);
            XB_TRY(xb_time_runs(trial, runs, &seconds, error));
            trial->configs[i].seconds = fmin(trial->configs[i].seconds, seconds / (double)runs);
        }
    return XB_OK;
}

xb_status xb_choose_launch_config(xb_trial *trial, const xb_method *method, xb_error *error) {
    if (!trial->job.benchmark->use_config)
        return XB_OK;
    trial->is_tuning = trial->job.benchmark->tuning_run != NULL;
    XB_TRY(list_configs(trial, method, error));
    if (trial->config_count > 1)
        XB_TRY(time_configs(trial, error));
    if (trial->is_tuning)
        trial->quickest_run = 0;
    trial->is_tuning = false;
    size_t fastest = 0;
    for (size_t i = 1; i < trial->config_count; i++)
        if (trial->configs[i].seconds * MIN_GAIN < trial->configs[fastest].seconds)
            fastest = i;
    return use_config(trial, fastest, error);
}
