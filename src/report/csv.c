/* A row for each case of each result. */
#include "report/report.h"

#include "base/csv.h"
#include "base/integer.h"
#include "base/text.h"
#include "result/facts.h"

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

static xb_status write_case(xb_csv *csv, const xb_stored_result *result, const cJSON *entry, xb_error *error) {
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
    xb_csv_number(csv, xb_json_number(xb_find_backend(xb_json_get(record, "ratings"), xb_json_text(entry, "backend")),
                                      "gbytes_per_second"));
    xb_csv_end_row(csv);
    return XB_OK;
}

xb_status xb_write_csv_report(const xb_standings *standings, FILE *stream, xb_error *error) {
    fputs("file,site,system,host,started", stream);
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        fprintf(stream, ",%s", texts[i]);
    fputs(",parameters", stream);
    for (size_t i = 0; i < XB_COUNT(numbers); i++)
        fprintf(stream, ",%s", numbers[i].heading);
    fputs(",ci95_low_seconds,ci95_high_seconds,flags,xbench_rating\n", stream);
    xb_csv csv = {.stream = stream};
    for (size_t i = 0; i < standings->results->count; i++) {
        const cJSON *entry;
        cJSON_ArrayForEach (entry, xb_json_get(standings->results->results[i].record, "cases")) {
            XB_TRY(write_case(&csv, &standings->results->results[i], entry, error));
        }
    }
    return XB_OK;
}
