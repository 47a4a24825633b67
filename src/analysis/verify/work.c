/* A case's flops and bytes, and what its benchmark draws from the times, by that benchmark's own functions. */
#include "analysis/verify/parts.h"

#include <stdlib.h>

static xb_status read_observables(const cJSON *observables, xb_validation *validation, xb_error *error) {
    for (const cJSON *item = observables->child; item && validation->observable_count < XB_MAX_OBSERVABLES;
         item = item->next) {
        size_t count;
        double *values = xb_json_flatten(item, &count);
        const xb_status status = !values ? XB_OUT_OF_MEMORY(error)
                                 : count ? xb_observe_list(validation, item->string, values, count, error)
                                         : XB_OK;
        free(values);
        XB_TRY(status);
    }
    return XB_OK;
}

static xb_status check_against(const xb_field *entry, xb_job *job, xb_run_seconds seconds, xb_validation *validation,
                               xb_error *error) {
    static const char basis[] = "the parameters give";
    const xb_field work = xb_member_of(entry, "work"), observables = xb_member_of(entry, "observables");
    const xb_needs *needs = &job->needs;
    XB_TRY(read_observables(observables.value, validation, error));
    if (job->benchmark->count_work)
        job->benchmark->count_work(job->parameters, &job->device->info, validation, &job->needs);
    XB_TRY(xb_expect(&work, "flops", (double)needs->flops, basis, error));
    XB_TRY(xb_expect(&work, "bytes", (double)needs->bytes, basis, error));
    XB_TRY(xb_expect(&work, "conventional_bytes", needs->conventional_bytes ? (double)needs->conventional_bytes : NAN,
                     basis, error));
    if (xb_json_get(work.value, "bytes_per_flop")) /* older results have all their rates from the time */
        XB_TRY(xb_expect(&work, "bytes_per_flop", needs->bytes_per_flop, basis, error));
    const xb_status rated =
        job->benchmark->rate ? job->benchmark->rate(job->parameters, seconds, validation, error) : XB_OK;
    if (rated == XB_INVALID) {
        const xb_error cause = *error;
        return XB_DISAGREE(&observables, error, "%.500s", cause.message);
    }
    if (rated != XB_OK)
        return rated == XB_FAILED ? XB_DISAGREE(&observables, error, "no benchmark has so many members there") : rated;
    for (const xb_observable *o = validation->observables; o < validation->observables + validation->observable_count;
         o++)
        if (!o->is_list) /* stored ones were read as lists, so `rate` has just given this one */
            XB_TRY(xb_expect(&observables, o->name, o->values[0], "the samples give", error));
    return XB_OK;
}

xb_status xb_verify_work(const xb_field *entry, xb_job *job, xb_run_seconds seconds, xb_error *error) {
    const xb_field parameters = xb_member_of(entry, "parameters");
    if (job->needs.skip_reason)
        return XB_DISAGREE(&parameters, error, "%s", job->needs.skip_reason);
    xb_validation validation = {0};
    const xb_status status = check_against(entry, job, seconds, &validation, error);
    xb_validation_free(&validation);
    return status;
}
