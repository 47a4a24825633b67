#include "harness/soak.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/integer.h"
#include "comm/ranks.h"
#include "harness/statistics.h"

#define MAX_WARMUP_SECONDS 30.0
#define REPORT_SECONDS 0.5

/* A stretch is a quarter of the time so far, within these limits. It is longer where saving is slow. */
#define SHORT_STRETCH_SECONDS 2.0
#define LONG_STRETCH_SECONDS 60.0

/* Saving and checking each leave the device idle for at most about one part in so many. */
enum { LOAD_OVER_PAUSE = 100 };

/* A merged round is at most 2 in so many of the duration, and the last may go beyond it by that much. */
enum { MAX_ROUNDS = 256 };

double xb_warmup_seconds(double duration) {
    return fmin(duration / 5, MAX_WARMUP_SECONDS);
}

double xb_soak_seconds(const xb_job *job) {
    return fmax(job->duration, job->needs.timed_seconds);
}

size_t xb_max_soak_rounds(const xb_method *method) {
    return xb_max(MAX_ROUNDS, 2 * method->rounds);
}

static xb_status start(xb_trial *trial, const xb_method *method, xb_error *error) {
    xb_soak *soak = &trial->soak;
    XB_TRY(xb_calibrate(trial, method, error));
    soak->min_rounds = trial->rounds;
    soak->runs = trial->runs_per_sample;
    soak->pause_at = SHORT_STRETCH_SECONDS;
    soak->check_seconds = xb_largest_of_ranks(trial->check_seconds);
    trial->rounds = 0;
    xb_start_series(&soak->recorder, &trial->telemetry.monitor,
                    xb_warmup_seconds(trial->job.duration) + xb_soak_seconds(&trial->job),
                    xb_series_capacity((unsigned)xb_the_world()->size));
    soak->started_at = xb_now();
    return XB_OK;
}

/* Whatever decides the course of a soak is the same on all ranks of the problem: the times and the faults. */
static void note_sample(xb_trial *trial, double seconds, const xb_listener *listener) {
    xb_soak *soak = &trial->soak;
    double shared[] = {xb_now() - soak->started_at, (double)(trial->idle_samples + trial->short_samples)};
    xb_largest_over_ranks(shared, XB_COUNT(shared));
    soak->now = shared[0];
    soak->is_over |= shared[1] > 0;
    xb_extend_series(&soak->recorder, &trial->telemetry, soak->now, seconds, soak->runs);
    if (soak->now < soak->report_at)
        return;
    soak->report_at = soak->now + REPORT_SECONDS;
    const double share = fmin(soak->recorder.load / soak->recorder.planned_load, 1);
    listener->report(listener->context, isnan(soak->recorder.series.warmed_at) ? "warming up" : "timing",
                     (soak->turn + share) / soak->turns);
}

static xb_status warm_up(xb_trial *trial, const xb_listener *listener, xb_error *error) {
    xb_soak *soak = &trial->soak;
    while (isnan(soak->recorder.series.warmed_at) && soak->now < soak->pause_at) {
        double seconds;
        XB_TRY(xb_time_runs(trial, soak->runs, &seconds, error));
        note_sample(trial, seconds, listener);
        if (soak->recorder.load >= xb_warmup_seconds(trial->job.duration)) {
            soak->recorder.series.warmed_at = soak->now;
            xb_end_point(&soak->recorder);
        }
    }
    return XB_OK;
}

static void merge_from(xb_trial *trial, size_t first) {
    trial->soak.sample_count = xb_merge_neighbours(trial->samples, 1, first, trial->soak.sample_count);
    if (trial->job.benchmark->steps.merge)
        trial->job.benchmark->steps.merge(trial->state, first);
}

/* A stored sample is the mean of a power of two of measured ones. Those of an unfinished one wait at the end of the
   list, where two of equal weight merge as the digits of a binary counter carry. */
static xb_status keep_sample(xb_trial *trial, double seconds, xb_error *error) {
    xb_soak *soak = &trial->soak;
    XB_TRY(XB_MAKE_ROOM(trial->samples, soak->sample_count, trial->sample_room, error));
    trial->samples[soak->sample_count++] = seconds / (double)soak->runs;
    soak->recorder.series.timed_seconds += seconds;
    for (uint64_t measured = ++soak->pending; measured % 2 == 0; measured /= 2)
        merge_from(trial, soak->sample_count - 2);
    if (soak->pending * soak->runs == trial->runs_per_sample) {
        soak->pending = 0;
        trial->rounds = soak->sample_count / trial->samples_per_round;
    }
    return XB_OK;
}

static bool next_sample_ends_round(const xb_trial *trial) {
    const xb_soak *soak = &trial->soak;
    const size_t finished = soak->sample_count - (size_t)__builtin_popcountll(soak->pending);
    return (soak->pending + 1) * soak->runs == trial->runs_per_sample && (finished + 1) % trial->samples_per_round == 0;
}

static xb_status time_sample(xb_trial *trial, const xb_method *method, const xb_listener *listener, xb_error *error) {
    xb_soak *soak = &trial->soak;
    const xb_time_series *series = &soak->recorder.series;
    if (trial->rounds == xb_max_soak_rounds(method)) {
        merge_from(trial, 0);
        trial->rounds /= 2;
        trial->runs_per_sample *= 2;
    }
    const double wanted = xb_soak_seconds(&trial->job) * (1 + 1e-7); /* verify forms the sum in another order */
    const double expected = soak->sample_count ? trial->samples[soak->sample_count - 1] * (double)soak->runs : wanted;
    const bool may_be_last = next_sample_ends_round(trial) && trial->rounds + 1 >= soak->min_rounds &&
                             (trial->job.needs.runs_in_sets || series->timed_seconds + 2 * expected >= wanted);
    double seconds;
    XB_TRY(xb_take_sample(trial, method, soak->runs, may_be_last || trial->job.needs.runs_in_sets, &seconds, error));
    XB_TRY(keep_sample(trial, seconds, error));
    soak->is_over = may_be_last && series->timed_seconds >= wanted;
    note_sample(trial, seconds, listener);
    return XB_OK;
}

/* Untimed samples come first, since the device has been idle in the pause. */
static xb_status time_stretch(xb_trial *trial, const xb_method *method, const xb_listener *listener, xb_error *error) {
    xb_device *device = trial->job.device;
    double seconds;
    for (size_t i = 0; i < trial->warmup; i++)
        XB_TRY(xb_time_runs(trial, trial->soak.runs, &seconds, error));
    XB_TRY(xb_update_traffic(device, error));
    device->traffic = trial->traffic;
    do
        XB_TRY(time_sample(trial, method, listener, error));
    while (!trial->soak.is_over && trial->soak.now < trial->soak.pause_at);
    XB_TRY(xb_update_traffic(device, error));
    trial->traffic = device->traffic;
    return XB_OK;
}

/* Checks a run of its own. Checks that pass make room for those of the last sample. */
static xb_status check_output(xb_trial *trial, xb_error *error) {
    xb_soak *soak = &trial->soak;
    const size_t earlier_checks = trial->validation.check_count;
    const double began_at = xb_now();
    double seconds;
    XB_TRY(xb_erase_output(trial, error));
    XB_TRY(xb_time_sample(trial, 1, &seconds, error));
    XB_TRY(xb_check_after_timing(trial, error));
    soak->check_seconds = xb_largest_of_ranks(xb_now() - began_at - seconds);
    if (trial->status == XB_CASE_INVALID) {
        xb_error_prefix(&trial->reason, "after %s", xb_show_seconds(soak->now).text);
        return XB_OK;
    }
    trial->validation.check_count = earlier_checks;
    soak->recorder.series.checked_at = soak->now;
    return XB_OK;
}

xb_status xb_continue_soak(xb_trial *trial, const xb_method *method, const xb_listener *listener, xb_error *error) {
    xb_soak *soak = &trial->soak;
    const xb_time_series *series = &soak->recorder.series;
    if (soak->runs == 0)
        XB_TRY(start(trial, method, error));
    XB_TRY(warm_up(trial, listener, error));
    if (!isnan(series->warmed_at))
        XB_TRY(time_stretch(trial, method, listener, error));
    const bool is_due = !soak->is_over && soak->now - series->checked_at >= LOAD_OVER_PAUSE * soak->check_seconds;
    return is_due ? check_output(trial, error) : XB_OK;
}

/* All ranks time their next stretch from here, so that none has to wait long for the others at its end. */
static void save(xb_trial *trial, const xb_listener *listener) {
    xb_soak *soak = &trial->soak;
    const double began_at = xb_now();
    listener->save(listener->context, trial);
    double stretch = fmin(fmax(soak->now / 4, SHORT_STRETCH_SECONDS), LONG_STRETCH_SECONDS);
    double shortest = LOAD_OVER_PAUSE * (xb_now() - began_at);
    if (xb_runs_per_rank())
        xb_broadcast(&shortest, sizeof shortest);
    stretch = fmin(fmax(stretch, xb_largest_of_ranks(shortest)), XB_MAX_STRETCH_SECONDS);
    soak->pause_at = xb_largest_of_ranks(xb_now() - soak->started_at) + stretch;
}

/* A case is recorded only when all its backends have had their turn, so the others' last stretch is saved too. */
void xb_pause_soak(xb_trial *trial, const xb_listener *listener) {
    if (trial->soak.is_over && trial->soak.turn + 1 == trial->soak.turns)
        return;
    if (xb_runs_per_rank())
        xb_holds_on_all_ranks(false);
    save(trial, listener);
}

void xb_await_soaks(xb_trial *trial, const xb_listener *listener) {
    while (!xb_holds_on_all_ranks(true))
        save(trial, listener);
}
