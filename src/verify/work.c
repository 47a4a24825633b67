/* A case's flops and bytes, and what its benchmark draws from the times, by that benchmark's own functions. */
#include "verify/parts.h"

#include "base/integer.h"
#include "base/text.h"
#include "comm/process_grid.h"
#include "measure/plan.h"
#include "result/rating.h"

#include <stdlib.h>

/* A file is never opened: the key's default stands in for it. A key that is newer than the result has its default. */
static xb_status read_parameter(const xb_field *parameters, xb_key key, xb_value *value, bool *needs_file,
                                xb_error *error) {
    const xb_field field = xb_member_of(parameters, key.name);
    const char *text = field.value ? field.value->valuestring : key.fallback;
    const bool is_file = key.names_files && text[0] == '/';
    *needs_file |= is_file && key.file_sets_size;
    key.shuns_files = true;
    xb_error cause;
    if (key.parse(&key, is_file ? key.fallback : text, value, &cause) != XB_OK)
        return XB_DISAGREE(&field, error, "%.500s", cause.message);
    return XB_OK;
}

/* Leaves the job without a benchmark if its work cannot be known. */
static xb_status read_job(const xb_field *entry, xb_job *job, xb_error *error) {
    const xb_field parameters = xb_member_of(entry, "parameters"), grid = xb_member_of(&parameters, "process_grid");
    const xb_benchmark *benchmark;
    if (xb_find_benchmark(xb_json_text(entry->value, "benchmark"), &benchmark, error) != XB_OK)
        return XB_OK;
    bool needs_file = false;
    int known = 0;
    for (size_t key = 0; benchmark->keys[key].name; key++) {
        XB_TRY(read_parameter(&parameters, benchmark->keys[key], &job->parameters[key], &needs_file, error));
        known += xb_json_get(parameters.value, benchmark->keys[key].name) != NULL;
    }
    if (needs_file || known < cJSON_GetArraySize(parameters.value))
        return XB_OK;
    job->benchmark = benchmark;
    job->ranks = (unsigned)xb_json_number(entry->value, "ranks");
    if (xb_grid_of(job) && xb_grid_ranks(xb_grid_of(job)) != job->ranks)
        return XB_DISAGREE(&grid, error, "the case has %u rank%s", job->ranks, xb_plural(job->ranks));
    xb_find_needs(job);
    return job->needs.obstacle ? XB_DISAGREE(&parameters, error, "%s", job->needs.obstacle) : XB_OK;
}

static xb_status read_observables(const cJSON *observables, xb_findings *findings, xb_error *error) {
    for (const cJSON *item = observables->child; item && findings->observable_count < XB_MAX_OBSERVABLES;
         item = item->next) {
        size_t count;
        double *values = xb_json_flatten(item, &count);
        const xb_status status = !values ? XB_OUT_OF_MEMORY(error)
                                 : count ? xb_observe_list(findings, item->string, values, count, error)
                                         : XB_OK;
        free(values);
        XB_TRY(status);
    }
    return XB_OK;
}

static xb_status check_against(const xb_field *entry, xb_job *job, xb_run_seconds seconds, xb_findings *findings,
                               xb_error *error) {
    static const char basis[] = "the parameters give";
    const xb_field work = xb_member_of(entry, "work"), observables = xb_member_of(entry, "observables");
    const xb_needs *needs = &job->needs;
    XB_TRY(read_observables(observables.value, findings, error));
    if (job->benchmark->count_work)
        job->benchmark->count_work(job->parameters, &job->device->info, findings, &job->needs);
    XB_TRY(xb_expect(&work, "flops", (double)needs->flops, basis, error));
    XB_TRY(xb_expect(&work, "bytes", (double)needs->bytes, basis, error));
    XB_TRY(xb_expect(&work, "conventional_bytes", needs->conventional_bytes ? (double)needs->conventional_bytes : NAN,
                     basis, error));
    const xb_status rated =
        job->benchmark->rate ? job->benchmark->rate(job->parameters, seconds, findings, error) : XB_OK;
    if (rated != XB_OK)
        return rated == XB_FAILED ? XB_DISAGREE(&observables, error, "no benchmark has so many members there") : rated;
    for (const xb_observable *o = findings->observables; o < findings->observables + findings->observable_count; o++)
        if (!o->is_list) /* so `rate` has just given it */
            XB_TRY(xb_expect(&observables, o->name, o->values[0], "the samples give", error));
    return XB_OK;
}

xb_status xb_verify_work(const xb_field *entry, xb_run_seconds seconds, size_t *trusted_cases, xb_error *error) {
    xb_device device = {.info = *xb_stand_in_for("gpu")};
    xb_job job = {.device = &device};
    XB_TRY(read_job(entry, &job, error));
    *trusted_cases += !job.benchmark;
    const xb_field parameters = xb_member_of(entry, "parameters");
    if (!job.benchmark && xb_is_rated_case(entry->value))
        return XB_DISAGREE(&parameters, error, "a case of the rating has no keys that this xbench does not know");
    xb_findings findings = {0};
    const xb_status status = job.benchmark ? check_against(entry, &job, seconds, &findings, error) : XB_OK;
    xb_findings_free(&findings);
    return status;
}
