/* How long a case will take, for the dry run, the progress bar, checkpoints and timeouts. */
#include "harness/soak.h"

#include <omp.h>

static double estimate_job(const xb_method *method, const xb_job *job) {
    const xb_device_info *info = &job->device->info;
    const double guess = info->is_gpu ? 1e12 : 1e10 * info->compute_units;
    const double bandwidth = job->benchmark->times_links       ? 1e10
                             : info->peak_bytes_per_second > 0 ? 0.85 * info->peak_bytes_per_second
                                                               : guess;
    const double run = (double)job->needs.bytes / job->ranks / bandwidth, rounds = (double)method->rounds;
    const double samples = 6 + rounds * (double)((job->duration > 0 ? 0 : method->warmup) + method->samples);
    const double tuning =
        method->tuning && !info->driver->runs_host_kernels && !job->benchmark->tuning_run ? 10 * run : 0;
    const double timing = job->needs.runs_in_sets     ? job->needs.timed_seconds + 4 * run
                          : run > XB_LONG_RUN_SECONDS ? run * (rounds + 2)
                                                      : samples * fmax(run, 1.2 * method->sample_seconds);
    const double soaking = xb_warmup_seconds(job->duration) + fmax(1.02 * job->duration - timing, 0);
    const double compiling = info->driver->runs_host_kernels ? 0 : method->tuning ? 1.2 : 0.3;
    const double energy = method->energy ? XB_ENERGY_LEAD_SECONDS + XB_ENERGY_WINDOW_SECONDS + run : 0;
    const double turns = job->mode == XB_ALONE ? fmin(job->largest_node, job->job_ranks) : 1;
    return tuning + turns * (timing + soaking) + energy + compiling +
           job->needs.host_core_seconds / omp_get_max_threads() + (double)job->needs.device_bytes / 1e10;
}

static double estimate_case(xb_plan *plan, size_t case_index, bool has_one_sample, double longest_soak) {
    xb_method method = plan->method;
    if (has_one_sample)
        method.rounds = method.samples = 1, method.warmup = 0;
    double seconds = 0;
    for (size_t d = 0; d < plan->device_count; d++) {
        xb_job job;
        xb_plan_job(plan, case_index, d, &job);
        job.needs.timed_seconds *= !has_one_sample;
        job.duration = fmin(job.duration, longest_soak);
        seconds += job.needs.skip_reason ? 0 : estimate_job(&method, &job);
    }
    return seconds;
}

double xb_estimate_seconds(xb_plan *plan, size_t case_index) {
    return estimate_case(plan, case_index, false, INFINITY);
}

double xb_estimate_barrier_seconds(xb_plan *plan, size_t case_index) {
    return estimate_case(plan, case_index, false, XB_MAX_STRETCH_SECONDS);
}

double xb_estimate_wait_seconds(xb_plan *plan, size_t case_index) {
    return estimate_case(plan, case_index, true, 0);
}
