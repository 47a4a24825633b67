#include "harness/trial.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/integer.h"
#include "base/interrupt.h"
#include "comm/ranks.h"

/* Runs tend to get faster as the device warms, and a sample should still fill its time. */
#define SAMPLE_MARGIN 1.1

static xb_status run_step(const xb_trial *trial, size_t step, xb_error *error) {
    const xb_benchmark *benchmark = trial->job.benchmark;
    return benchmark->steps.run ? benchmark->steps.run(trial->state, step, error)
                                : (trial->is_tuning ? benchmark->tuning_run : benchmark->run)(trial->state, error);
}

/* What is launched here is no part of a run, so it does not count against short samples. */
static xb_status finish_step(const xb_trial *trial, size_t step, double seconds, xb_error *error) {
    xb_device *device = trial->job.device;
    const uint64_t groups = device->launched_groups;
    XB_TRY(trial->job.benchmark->steps.finish(trial->state, step, trial->is_sampling ? seconds : NAN, error));
    device->launched_groups = groups;
    return xb_wait(device, error);
}

/* Adds the slowest rank's time to `seconds`. Most runs are a single step. */
static xb_status time_step(const xb_trial *trial, size_t step, uint64_t runs, double *seconds, xb_error *error) {
    XB_TRY(xb_check_interrupt(error));
    XB_TRY(xb_wait(trial->job.device, error));
    xb_sum_of_ranks(0);
    const double start = xb_now();
    for (uint64_t i = 0; i < runs; i++) {
        XB_TRY(run_step(trial, step, error));
        XB_TRY(xb_check_interrupt(error));
    }
    XB_TRY(xb_wait(trial->job.device, error));
    const double own = fmax(xb_now() - start, 1e-9);
    *seconds += xb_largest_of_ranks(own);
    /* After a failure the time is only this rank's, and ranks would derive different counts from it. */
    if (xb_is_halted())
        return xb_check_interrupt(error);
    return trial->job.benchmark->steps.finish ? finish_step(trial, step, own / (double)runs, error) : XB_OK;
}

xb_status xb_time_runs(xb_trial *trial, uint64_t runs, double *seconds, xb_error *error) {
    const xb_benchmark *benchmark = trial->job.benchmark;
    *seconds = 0;
    for (size_t step = 0, steps = benchmark->steps.count ? benchmark->steps.count(trial->state) : 1; step < steps;
         step++)
        XB_TRY(time_step(trial, step, runs, seconds, error));
    if (trial->quickest_run == 0 || *seconds / (double)runs < trial->quickest_run)
        trial->quickest_run = *seconds / (double)runs;
    return XB_OK;
}

xb_status xb_time_sample(xb_trial *trial, uint64_t runs, double *seconds, xb_error *error) {
    xb_device *device = trial->job.device;
    const xb_output *output = &trial->output;
    const uint64_t earlier_groups = device->launched_groups, earlier_exchanges = device->exchanges;
    const uint64_t earlier_bytes = device->copied_bytes;
    xb_one_real element;
    memset(&element, XB_POISON, sizeof element);
    XB_TRY(xb_write_element(trial, &element, error));
    XB_TRY(xb_time_runs(trial, runs, seconds, error));
    XB_TRY(xb_read_element(trial, &element, error));
    trial->idle_samples += isfinite(xb_load_real(&element, output->real_size, 0)) ? 0U : 1U;
    trial->short_samples += device->launched_groups - earlier_groups < runs * trial->checked_groups ||
                            device->exchanges - earlier_exchanges < runs * trial->checked_exchanges ||
                            device->copied_bytes - earlier_bytes < runs * trial->checked_copied_bytes;
    return XB_OK;
}

xb_status xb_take_sample(xb_trial *trial, const xb_method *method, uint64_t runs, bool erases, double *seconds,
                         xb_error *error) {
    if (erases)
        XB_TRY(xb_erase_output(trial, error));
    trial->job.device->faults.drops_launches = method->injection == XB_INJECT_IDLE;
    trial->is_sampling = true;
    XB_TRY(xb_time_sample(trial, runs, seconds, error));
    trial->is_sampling = false;
    trial->job.device->faults.drops_launches = false;
    return XB_OK;
}

/* Grows the count until several samples in a row are long enough, since the first may be cold or disturbed. */
static xb_status fill_sample(xb_trial *trial, double wanted, xb_error *error) {
    enum { IN_A_ROW = 3 };
    for (int long_enough = 0; long_enough < IN_A_ROW;) {
        double seconds;
        XB_TRY(xb_time_runs(trial, trial->runs_per_sample, &seconds, error));
        long_enough = seconds >= wanted ? long_enough + 1 : 0;
        if (seconds < wanted)
            trial->runs_per_sample =
                (uint64_t)ceil((double)trial->runs_per_sample * fmin(1.05 * wanted / seconds, 100));
    }
    return XB_OK;
}

xb_status xb_calibrate(xb_trial *trial, const xb_method *method, xb_error *error) {
    const xb_needs *needs = &trial->job.needs;
    const bool is_long = needs->runs_in_sets || trial->quickest_run > XB_LONG_RUN_SECONDS;
    trial->runs_per_sample = needs->runs_in_sets ? 1 : (uint64_t)ceil(method->sample_seconds / trial->quickest_run);
    trial->rounds = needs->runs_in_sets ? 1 : method->rounds;
    trial->samples_per_round = is_long ? 1 : method->samples;
    trial->warmup = is_long ? 0 : method->warmup;
    return is_long ? XB_OK : fill_sample(trial, SAMPLE_MARGIN * method->sample_seconds, error);
}

/* Sets go on until their time is reached, however the device's speed drifts. The times are the slowest rank's, so all
   ranks come to the same number. The margin covers a sum that is formed in another order. */
static void revise_sets(xb_trial *trial, size_t finished) {
    trial->timed_seconds += trial->samples[finished - 1];
    const double missing = trial->job.needs.timed_seconds * (1 + 1e-9) - trial->timed_seconds;
    const bool is_invalid = xb_largest_of_ranks((double)(trial->idle_samples + trial->short_samples)) > 0;
    trial->rounds =
        finished + (missing > 0 && !is_invalid ? (size_t)ceil(missing / trial->timed_seconds * (double)finished) : 0);
}

xb_status xb_time_round(xb_trial *trial, const xb_method *method, size_t round, xb_error *error) {
    xb_device *device = trial->job.device;
    const bool runs_in_sets = trial->job.needs.runs_in_sets;
    double seconds;
    for (size_t i = 0; i < trial->warmup; i++)
        XB_TRY(xb_time_runs(trial, trial->runs_per_sample, &seconds, error));
    XB_TRY(xb_update_traffic(device, error));
    device->traffic = trial->traffic;
    for (size_t i = 0; i < trial->samples_per_round; i++) {
        const size_t sample = round * trial->samples_per_round + i;
        XB_TRY(XB_MAKE_ROOM(trial->samples, sample, trial->sample_room, error));
        const bool may_be_last = runs_in_sets || (round + 1 == trial->rounds && i + 1 == trial->samples_per_round);
        XB_TRY(xb_take_sample(trial, method, trial->runs_per_sample, may_be_last, &seconds, error));
        trial->samples[sample] = seconds / (double)trial->runs_per_sample;
    }
    XB_TRY(xb_update_traffic(device, error));
    trial->traffic = device->traffic;
    xb_take_reading(&trial->telemetry);
    if (runs_in_sets)
        revise_sets(trial, round + 1);
    return XB_OK;
}

/* A sensor that some rank cannot read becomes unknown. */
static void combine_sensors(xb_telemetry *telemetry) {
    for (int sensor = 0; sensor < XB_SENSORS; sensor++) {
        telemetry->min[sensor] = -xb_largest_of_ranks(-telemetry->min[sensor]);
        telemetry->max[sensor] = xb_largest_of_ranks(telemetry->max[sensor]);
    }
}

static void combine_traffic(xb_trial *trial) {
    const double runs = (double)(trial->rounds * trial->samples_per_round * trial->runs_per_sample);
    const double all_runs = runs * xb_ranks();
    xb_traffic *traffic = &trial->traffic;
    trial->min_reduction_seconds = -xb_largest_of_ranks(-traffic->reduction_seconds) / runs;
    trial->max_reduction_seconds = xb_largest_of_ranks(traffic->reduction_seconds) / runs;
    traffic->exposed_seconds = xb_sum_of_ranks(traffic->exposed_seconds) / all_runs;
    traffic->reduction_seconds = xb_sum_of_ranks(traffic->reduction_seconds) / all_runs;
    for (int transport = 0; transport < XB_TRANSPORTS; transport++) {
        traffic->messages[transport] = xb_sum_of_ranks(traffic->messages[transport]) / all_runs;
        traffic->bytes[transport] = xb_sum_of_ranks(traffic->bytes[transport]) / all_runs;
    }
    const xb_device *device = trial->job.device;
    trial->has_halos = xb_has_halos(device);
    trial->has_sums = device->links && device->links->has_sums;
    trial->sums_by_peers = trial->has_sums && device->links->are_all_peers;
    xb_gather_fallbacks(device, trial->fallbacks);
}

void xb_combine_ranks(xb_trial *trial) {
    combine_traffic(trial);
    for (const xb_throttle_reason *reason = xb_throttle_reasons; reason->name; reason++)
        if (xb_largest_of_ranks((trial->telemetry.throttle_reasons & reason->bit) != 0) > 0)
            trial->telemetry.throttle_reasons |= reason->bit;
    trial->telemetry.throttling_known =
        xb_largest_of_ranks(!trial->telemetry.throttling_known) == 0 || trial->telemetry.throttle_reasons != 0;
    combine_sensors(&trial->telemetry);
    trial->held_bytes = (uint64_t)xb_largest_of_ranks((double)trial->held_bytes);
    trial->setup_seconds = xb_largest_of_ranks(trial->setup_seconds);
    trial->compile_seconds = xb_largest_of_ranks(trial->compile_seconds);
}
