#include "measure/trial.h"

#include "base/clock.h"
#include "base/integer.h"
#include "base/interrupt.h"
#include "comm/ranks.h"

#include <stdlib.h>

/* Runs tend to get faster as the device warms, and a sample should still fill its time. */
#define SAMPLE_MARGIN 1.1

xb_status xb_time_runs(xb_trial *trial, uint64_t runs, double *seconds, xb_error *error) {
    const xb_benchmark *benchmark = trial->job.benchmark;
    XB_TRY(xb_check_interrupt(error));
    XB_TRY(xb_wait(trial->job.device, error));
    xb_sum_of_ranks(0);
    const double start = xb_now();
    for (uint64_t i = 0; i < runs; i++) {
        XB_TRY((trial->is_rehearsing ? benchmark->rehearse : benchmark->run)(trial->state, error));
        XB_TRY(xb_check_interrupt(error));
    }
    XB_TRY(xb_wait(trial->job.device, error));
    *seconds = xb_largest_of_ranks(fmax(xb_now() - start, 1e-9));
    if (xb_is_halted()) /* then the time is only this rank's, and counts of runs that rest on it would differ */
        return xb_check_interrupt(error);
    if (trial->quickest_run == 0 || *seconds / (double)runs < trial->quickest_run)
        trial->quickest_run = *seconds / (double)runs;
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
    trial->rounds = needs->runs_in_sets ? (size_t)(needs->timed_seconds / trial->quickest_run) + 1 : method->rounds;
    trial->samples_per_round = is_long ? 1 : method->samples;
    trial->warmup = is_long ? 0 : method->warmup;
    trial->samples = calloc(trial->rounds * trial->samples_per_round, sizeof *trial->samples);
    if (!trial->samples)
        return XB_OUT_OF_MEMORY(error);
    return is_long ? XB_OK : fill_sample(trial, SAMPLE_MARGIN * method->sample_seconds, error);
}

xb_status xb_time_round(xb_trial *trial, size_t round, xb_error *error) {
    double seconds;
    for (size_t i = 0; i < trial->warmup; i++)
        XB_TRY(xb_time_runs(trial, trial->runs_per_sample, &seconds, error));
    trial->job.device->traffic = trial->traffic;
    for (size_t i = 0; i < trial->samples_per_round; i++) {
        XB_TRY(xb_time_runs(trial, trial->runs_per_sample, &seconds, error));
        trial->samples[round * trial->samples_per_round + i] = seconds / (double)trial->runs_per_sample;
    }
    trial->traffic = trial->job.device->traffic;
    xb_take_reading(&trial->telemetry);
    return XB_OK;
}

/* A gauge that some rank cannot read becomes unknown. */
static void combine_gauges(xb_telemetry *telemetry) {
    for (int gauge = 0; gauge < XB_GAUGES; gauge++) {
        telemetry->least[gauge] = -xb_largest_of_ranks(-telemetry->least[gauge]);
        telemetry->most[gauge] = xb_largest_of_ranks(telemetry->most[gauge]);
    }
}

void xb_combine_ranks(xb_trial *trial) {
    const double runs = (double)(trial->rounds * trial->samples_per_round * trial->runs_per_sample);
    const xb_traffic own = trial->traffic;
    double sums[] = {own.exposed_seconds, own.reduction_seconds, own.sent_bytes};
    xb_sum_over_ranks(sums, XB_COUNT(sums));
    const double all_runs = runs * xb_ranks();
    trial->traffic = (xb_traffic){sums[0] / all_runs, sums[1] / all_runs, sums[2] / all_runs};
    trial->least_reduction_seconds = -xb_largest_of_ranks(-own.reduction_seconds) / runs;
    trial->most_reduction_seconds = xb_largest_of_ranks(own.reduction_seconds) / runs;
    for (const xb_throttle_reason *reason = xb_throttle_reasons; reason->name; reason++)
        if (xb_largest_of_ranks((trial->telemetry.throttle_reasons & reason->bit) != 0) > 0)
            trial->telemetry.throttle_reasons |= reason->bit;
    trial->telemetry.throttling_known =
        xb_largest_of_ranks(!trial->telemetry.throttling_known) == 0 || trial->telemetry.throttle_reasons != 0;
    combine_gauges(&trial->telemetry);
    trial->held_bytes = (uint64_t)xb_largest_of_ranks((double)trial->held_bytes);
    trial->setup_seconds = xb_largest_of_ranks(trial->setup_seconds);
    trial->compile_seconds = xb_largest_of_ranks(trial->compile_seconds);
}
