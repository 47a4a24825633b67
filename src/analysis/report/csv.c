/* A row for each case of each result. */
#include "analysis/report/report.h"

#include "base/csv.h"
#include "base/integer.h"

#include <math.h>
#include <stdlib.h>

static const char headings[] =
    "file,site,system,host,started,backend,device,benchmark,label,status,reason,parameters,"
    "ranks,flops,bytes,median_seconds,variance,gflops,gbytes_per_second,fraction_of_triad,hpcg_rating_gflops,"
    "joules_per_run,gbytes_per_joule,ci95_low_seconds,ci95_high_seconds,"
    "flags,xbench_rating,rules,mode,job_ranks,verdict,changes,input_sha256\n";

static xb_status write_parameters(xb_csv *csv, const cJSON *parameters, xb_error *error) {
    xb_member *members = xb_json_sorted_members(parameters);
    xb_text text = {.failed = !members};
    for (size_t i = 0; members && members[i].key; i++)
        xb_text_printf(&text, "%s%s=%s", i ? " " : "", members[i].key, members[i].value->valuestring);
    free(members);
    xb_csv_text(csv, text.data ? text.data : "");
    free(text.data);
    return text.failed ? XB_OUT_OF_MEMORY(error) : XB_OK;
}

static xb_status write_case(xb_csv *csv, const char *path, const xb_run_view *run, const xb_case_view *c,
                            xb_error *error) {
    const xb_figures *f = &c->figures;
    const char *const texts[] = {path,       run->site, run->system,  run->host, run->started,
                                 c->backend, f->device, c->benchmark, c->label,  xb_status_names[f->status],
                                 c->reason};
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        xb_csv_text(csv, texts[i]);
    XB_TRY(write_parameters(csv, c->parameters, error));
    const double numbers[] = {c->ranks,
                              f->flops,
                              f->bytes,
                              f->seconds.median,
                              f->seconds.variance,
                              f->gflops,
                              f->gbytes_per_second,
                              f->fraction_of_triad,
                              f->merit,
                              c->joules_per_run,
                              c->gbytes_per_joule,
                              f->seconds.low,
                              f->seconds.high};
    for (size_t i = 0; i < XB_COUNT(numbers); i++)
        xb_csv_number(csv, numbers[i]);
    char flags[256] = "";
    for (const cJSON *flag = c->flag_names->child; flag; flag = flag->next)
        xb_list_add(flags, sizeof flags, " ", flag->valuestring);
    xb_csv_text(csv, flags);
    const xb_device_view *rated = run->is_rated ? xb_find_device(run, c->backend) : NULL;
    xb_csv_number(csv, rated ? rated->rating.gbytes_per_second : NAN);
    xb_csv_number(csv, rated ? strtod(run->rules->id, NULL) : NAN);
    xb_csv_text(csv, run->mode);
    xb_csv_number(csv, run->ranks);
    xb_csv_text(csv, xb_outcome_of_run(run));
    xb_csv_text(csv, run->changes);
    const char *digest = cJSON_GetStringValue(cJSON_GetArrayItem(c->input_digests, 0));
    xb_csv_text(csv, digest ? digest : "");
    xb_csv_end_row(csv);
    return XB_OK;
}

xb_status xb_write_csv_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    const xb_collection *results = ranking->results;
    xb_csv csv = {.stream = stream};
    fputs(headings, stream);
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (size_t i = 0; i < r->run.case_count; i++)
            XB_TRY(write_case(&csv, r->path, &r->run, &r->run.cases[i], error));
    return XB_OK;
}
