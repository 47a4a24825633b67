#include "result/case_tables.h"

#include "base/integer.h"
#include "base/table.h"
#include "result/parameters.h"
#include "result/rank_tables.h"
#include "result/verdict.h"

#include <math.h>
#include <string.h>

/* Consecutive cases of one benchmark: from `first` up to, but not including, `end`. */
typedef struct {
    const cJSON *first, *end;
    bool has_labels, has_energy;
} case_group;

static case_group group_from(const cJSON *first) {
    case_group group = {.first = first, .end = first};
    for (; group.end && strcmp(xb_json_text(group.end, "benchmark"), xb_json_text(first, "benchmark")) == 0;
         group.end = group.end->next) {
        group.has_labels |= xb_json_text(group.end, "label")[0] != '\0';
        group.has_energy |= cJSON_IsObject(xb_json_get(group.end, "energy"));
    }
    return group;
}

static const char *parameter(const cJSON *entry, const char *key) {
    return xb_parameter_applied(entry, key) ? xb_json_text(xb_json_get(entry, "parameters"), key) : "-";
}

/* Parameters that vary get columns, and other notable ones go in the heading. Returns the number of columns. */
static size_t print_heading(const case_group *group, const cJSON *changed_keys, const char *columns[XB_MAX_COLUMNS],
                            FILE *stream) {
    size_t count = 0;
    const char *separator = ": ";
    const cJSON *key;
    fprintf(stream, "\n%s", xb_json_text(group->first, "benchmark"));
    cJSON_ArrayForEach (key, xb_json_get(group->first, "parameters")) {
        const char *value = parameter(group->first, key->string);
        const cJSON *entry = group->first;
        while (entry != group->end && strcmp(parameter(entry, key->string), value) == 0)
            entry = entry->next;
        if (entry != group->end && count < XB_MAX_COLUMNS) {
            columns[count++] = key->string;
        } else if (xb_parameter_applied(group->first, key->string) &&
                   xb_parameter_is_notable(group->first, key->string, changed_keys)) {
            fprintf(stream, "%s%s %s", separator, key->string, value);
            separator = ", ";
        }
    }
    fputc('\n', stream);
    return count;
}

static void add_rate(xb_table *table, double rate) {
    xb_table_cell(table, XB_RIGHT, "%s", xb_show_rate(rate).text);
}

static void add_percentage(xb_table *table, double fraction, int decimals) {
    xb_table_cell(table, XB_RIGHT, "%s", xb_show_percentage(fraction, decimals).text);
}

/* The headings of the columns that several ranks add, ending with NULL. */
static const char *const *rank_columns(const cJSON *entry) {
    static const char *const coupled[] = {"compute", "halo", "sums", NULL}, *const each[] = {"slowest", "fastest",
                                                                                             NULL};
    return xb_json_get(entry, "each") ? each : xb_json_number(entry, "ranks") > 1 ? coupled : each + 2;
}

static void add_rank_figures(xb_table *table, const cJSON *entry) {
    static const char *const parts[] = {"compute_seconds", "exposed_seconds", "reduction_seconds"};
    const double mean = xb_json_number(xb_json_get(entry, "seconds"), "mean");
    for (size_t i = 0; i < XB_COUNT(parts) && xb_json_number(entry, "ranks") > 1; i++)
        add_percentage(table, xb_json_number(xb_json_get(entry, "communication"), parts[i]) / mean, 0);
    if (!xb_json_get(entry, "each"))
        return;
    double slowest = NAN, fastest = NAN;
    const cJSON *rank;
    cJSON_ArrayForEach (rank, xb_json_get(entry, "each")) {
        slowest = fmin(slowest, xb_json_number(rank, "fraction_of_median"));
        fastest = fmax(fastest, xb_json_number(rank, "fraction_of_median"));
    }
    add_percentage(table, slowest, 0);
    add_percentage(table, fastest, 0);
}

static void add_energy(xb_table *table, const cJSON *energy) {
    const double joules = xb_json_number(energy, "joules_per_run");
    xb_table_cell(table, XB_RIGHT, isnan(joules) ? "-" : "%.4g", joules);
    add_rate(table, xb_json_number(energy, "watts"));
    add_rate(table, xb_json_number(energy, "gbytes_per_joule"));
}

static void add_figures(xb_table *table, const cJSON *entry, bool has_energy) {
    const cJSON *seconds = xb_json_get(entry, "seconds"), *flag;
    const double median = xb_json_number(seconds, "median");
    xb_table_cell(table, XB_RIGHT, "%s", xb_show_seconds(median).text);
    const double spread = (xb_json_number(seconds, "q3") - xb_json_number(seconds, "q1")) / median;
    add_percentage(table, isnan(xb_json_number(seconds, "variance")) ? NAN : spread, 1);
    add_rate(table, xb_json_number(entry, "gflops"));
    add_rate(table, xb_json_number(entry, "gbytes_per_second"));
    add_percentage(table, xb_json_number(entry, "fraction_of_triad"), 0);
    add_rank_figures(table, entry);
    if (has_energy)
        add_energy(table, xb_json_get(entry, "energy"));
    xb_table_cell(table, XB_LEFT, "%s", xb_json_text(entry, "status"));
    const char *reason = xb_json_text(entry, "reason");
    char notes[256];
    xb_print(notes, sizeof notes, "%.*s", (int)strcspn(reason, "\n"), reason);
    const cJSON *observables = xb_json_get(entry, "observables");
    if (xb_json_get(observables, "rating_gflops"))
        xb_print(notes, sizeof notes, "rating %s GFLOP/s, %.0f iteration%s",
                 xb_show_rate(xb_json_number(observables, "rating_gflops")).text,
                 xb_json_number(observables, "iterations"), xb_plural(xb_json_number(observables, "iterations")));
    if (!reason[0] && xb_json_get(observables, "seconds_per_iteration")) {
        const double each = xb_json_number(observables, "seconds_per_iteration");
        xb_print(notes, sizeof notes, "%.0f iteration%s of %s", median / each, xb_plural(round(median / each)),
                 xb_show_seconds(each).text);
    }
    const cJSON *flags = reason[0] ? NULL : xb_json_get(entry, "flags");
    cJSON_ArrayForEach (flag, flags) {
        xb_list_add(notes, sizeof notes, ", ", cJSON_IsString(flag) ? flag->valuestring : "");
    }
    xb_table_cell(table, XB_LEFT, "%s", notes);
}

static xb_status print_group(const case_group *group, const cJSON *changed_keys, FILE *stream, xb_error *error) {
    static const char *const figures[] = {"median", "spread", "GFLOP/s", "GB/s", "of triad"};
    static const char *const energy_figures[] = {"J a run", "W", "GB/J"};
    const char *columns[XB_MAX_COLUMNS];
    const size_t count = print_heading(group, changed_keys, columns, stream);
    xb_table table = {0};
    if (group->has_labels)
        xb_table_cell(&table, XB_LEFT, "label");
    for (size_t i = 0; i < count; i++)
        xb_table_cell(&table, XB_LEFT, "%s", columns[i]);
    xb_table_cell(&table, XB_LEFT, "backend");
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        xb_table_cell(&table, XB_RIGHT, "%s", figures[i]);
    for (const char *const *heading = rank_columns(group->first); *heading; heading++)
        xb_table_cell(&table, XB_RIGHT, "%s", *heading);
    for (size_t i = 0; group->has_energy && i < XB_COUNT(energy_figures); i++)
        xb_table_cell(&table, XB_RIGHT, "%s", energy_figures[i]);
    xb_table_cell(&table, XB_LEFT, "check");
    xb_table_end_row(&table);
    for (const cJSON *entry = group->first; entry != group->end; entry = entry->next) {
        if (group->has_labels)
            xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(entry, "label"));
        for (size_t i = 0; i < count; i++)
            xb_table_cell(&table, XB_LEFT, "%s", parameter(entry, columns[i]));
        xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(entry, "backend"));
        add_figures(&table, entry, group->has_energy);
        xb_table_end_row(&table);
    }
    return xb_table_print(&table, "  ", stream, error);
}

static xb_status print_cases(const cJSON *record, FILE *stream, xb_error *error) {
    cJSON *changed_keys = xb_find_changed_keys(record);
    xb_status status = xb_json_check_memory(error);
    for (const cJSON *first = cJSON_GetArrayItem(xb_json_get(record, "cases"), 0); first && status == XB_OK;) {
        const case_group group = group_from(first);
        status = print_group(&group, changed_keys, stream, error);
        first = group.end;
    }
    cJSON_Delete(changed_keys);
    return status;
}

/* Once for each backend. */
static void explain_missing_energy(const cJSON *record, const char *backend, FILE *stream) {
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        const char *reason = xb_json_text(xb_json_get(entry, "energy"), "reason");
        if (reason[0] && xb_json_is(entry, "backend", backend)) {
            fprintf(stream, "  no energy: %s\n", reason);
            return;
        }
    }
}

static xb_status print_ratings(const cJSON *record, FILE *stream, xb_error *error) {
    const cJSON *ratings = xb_json_get(record, "ratings"), *rating, *family;
    if (cJSON_GetArraySize(ratings) == 0)
        return XB_OK;
    fprintf(stream, "\nxbench rating, %s, in GB/s\n", xb_terms_of(record, ratings->child).text);
    xb_table table = {0};
    xb_table_cell(&table, XB_LEFT, "backend");
    xb_table_cell(&table, XB_RIGHT, "rating");
    xb_table_cell(&table, XB_RIGHT, "of triad");
    cJSON_ArrayForEach (family, xb_json_get(ratings->child, "families")) {
        xb_table_cell(&table, XB_RIGHT, "%s", family->string);
    }
    xb_table_end_row(&table);
    cJSON_ArrayForEach (rating, ratings) {
        xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(rating, "backend"));
        add_rate(&table, xb_json_number(rating, "gbytes_per_second"));
        add_percentage(&table, xb_json_number(rating, "efficiency"), 0);
        cJSON_ArrayForEach (family, xb_json_get(rating, "families")) {
            add_rate(&table, family->valuedouble);
        }
        xb_table_end_row(&table);
    }
    return xb_table_print(&table, "  ", stream, error);
}

xb_status xb_print_tables(const cJSON *record, FILE *stream, xb_error *error) {
    const cJSON *device;
    xb_print_job(record, stream);
    cJSON_ArrayForEach (device, xb_json_get(xb_json_get(record, "system"), "devices")) {
        const double units = xb_json_number(device, "compute_units");
        fprintf(stream, "%s: %s, %.0f %s%s\n", xb_json_text(device, "backend"), xb_json_text(device, "name"), units,
                xb_json_is(device, "backend", "cpu") ? "thread" : "compute unit", xb_plural(units));
        explain_missing_energy(record, xb_json_text(device, "backend"), stream);
    }
    XB_TRY(print_cases(record, stream, error));
    XB_TRY(print_ratings(record, stream, error));
    XB_TRY(xb_print_slow_ranks(record, stream, error));
    fputc('\n', stream);
    return XB_OK;
}
