/* A row for each case of each result. */
#include "analysis/report/report.h"

#include "base/csv.h"
#include "base/integer.h"
#include "base/text.h"
#include "result/facts.h"

#include <math.h>
#include <stdlib.h>

static const char *const texts[] = {"backend", "device", "benchmark", "label", "status", "reason"};

static const struct {
    const char *heading, *object, *key; /* the object is a member of the case, or NULL for the case itself */
} numbers[] = {
    {"ranks", NULL, "ranks"},
    {"flops", "work", "flops"},
    {"bytes", "work", "bytes"},
    {"median_seconds", "seconds", "median"},
    {"variance", "seconds", "variance"},
    {"gflops", NULL, "gflops"},
    {"gbytes_per_second", NULL, "gbytes_per_second"},
    {"fraction_of_triad", NULL, "fraction_of_triad"},
    {"hpcg_rating_gflops", "observables", "rating_gflops"},
    {"joules_per_run", "energy", "joules_per_run"},
    {"gbytes_per_joule", "energy", "gbytes_per_joule"},
};

static xb_status write_parameters(xb_csv *csv, const cJSON *parameters, xb_error *error) {
    xb_member *members = xb_json_sorted_members(parameters);
    xb_text text = {.failed = !members};
    for (size_t i = 0; members && members[i].key; i++)
        xb_text_printf(&text, "%s%s=%s", i ? " " : "", members[i].key, members[i].value->valuestring);
    free(members);
    char *list;
    XB_TRY(xb_text_finish(&text, &list, error));
    xb_csv_text(csv, list);
    free(list);
    return XB_OK;
}

/* What is the same in all rows of a result, and takes a walk over its cases or ranks to find. */
typedef struct {
    const char *outcome;
    int ranks;
} run_summary;

static xb_status write_case(xb_csv *csv, const xb_stored_result *result, run_summary run, const cJSON *entry,
                            xb_error *error) {
    const cJSON *record = result->record, *interval = xb_json_get(xb_json_get(entry, "seconds"), "ci95"), *flag;
    xb_csv_text(csv, result->path);
    xb_csv_text(csv, xb_site_text(record, "site"));
    xb_csv_text(csv, xb_site_text(record, "system"));
    xb_csv_text(csv, xb_json_text(xb_json_get(record, "system"), "host"));
    xb_csv_text(csv, xb_json_text(record, "started"));
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        xb_csv_text(csv, xb_json_text(entry, texts[i]));
    XB_TRY(write_parameters(csv, xb_json_get(entry, "parameters"), error));
    for (size_t i = 0; i < XB_COUNT(numbers); i++)
        xb_csv_number(
            csv, xb_json_number(numbers[i].object ? xb_json_get(entry, numbers[i].object) : entry, numbers[i].key));
    xb_csv_number(csv, xb_json_element(interval, 0));
    xb_csv_number(csv, xb_json_element(interval, 1));
    char flags[256] = "";
    cJSON_ArrayForEach (flag, xb_json_get(entry, "flags")) {
        xb_list_add(flags, sizeof flags, " ", flag->valuestring);
    }
    xb_csv_text(csv, flags);
    const cJSON *rating = xb_find_backend(xb_json_get(record, "ratings"), xb_json_text(entry, "backend"));
    xb_csv_number(csv, xb_json_number(rating, "gbytes_per_second"));
    xb_csv_number(csv, rating ? strtod(xb_json_text(rating, "rules"), NULL) : NAN);
    xb_csv_text(csv, xb_json_text(record, "mode"));
    xb_csv_number(csv, run.ranks);
    xb_csv_text(csv, run.outcome);
    xb_csv_text(csv, xb_declared_changes(record));
    const cJSON *digests = xb_json_get(entry, "input_sha256");
    xb_csv_text(csv, digests && cJSON_IsString(digests->child) ? digests->child->valuestring : "");
    xb_csv_end_row(csv);
    return XB_OK;
}

xb_status xb_write_csv_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    fputs("file,site,system,host,started", stream);
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        fprintf(stream, ",%s", texts[i]);
    fputs(",parameters", stream);
    for (size_t i = 0; i < XB_COUNT(numbers); i++)
        fprintf(stream, ",%s", numbers[i].heading);
    fputs(",ci95_low_seconds,ci95_high_seconds,flags,xbench_rating,rules,mode,job_ranks,verdict,changes,input_sha256\n",
          stream);
    xb_csv csv = {.stream = stream};
    for (size_t i = 0; i < ranking->results->count; i++) {
        const xb_stored_result *result = &ranking->results->results[i];
        const run_summary run = {xb_outcome_of_run(result->record), xb_count_ranks(result->record)};
        const cJSON *entry;
        cJSON_ArrayForEach (entry, xb_json_get(result->record, "cases")) {
            XB_TRY(write_case(&csv, result, run, entry, error));
        }
    }
    return XB_OK;
}
