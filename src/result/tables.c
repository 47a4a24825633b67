#include "result/tables.h"

#include "base/integer.h"
#include "base/table.h"
#include "result/links.h"
#include "result/parameters.h"
#include "result/rating.h"
#include "result/soak_tables.h"

#include <math.h>
#include <string.h>

/* Consecutive cases of one benchmark: from `first` up to, but not including, `end`. */
typedef struct {
    const xb_case_view *first, *end;
    bool has_labels, has_energy, communicates;
} case_group;

static case_group group_from(const xb_case_view *first, const xb_case_view *end) {
    case_group group = {.first = first, .end = first};
    for (; group.end < end && strcmp(group.end->benchmark, first->benchmark) == 0; group.end++) {
        group.has_labels |= group.end->label[0] != '\0';
        group.has_energy |= group.end->has_energy;
        group.communicates |= group.end->ranks > 1 || !isnan(group.end->compute_seconds);
    }
    return group;
}

static const char *parameter(const xb_case_view *c, const char *key) {
    return xb_parameter_applied(c->definition, c->parameters, key) ? xb_json_text(c->parameters, key) : "-";
}

/* Parameters that vary get columns, and other notable ones go in the heading. Returns the number of columns. */
static size_t print_heading(const case_group *group, const cJSON *changed_keys, const char *columns[XB_MAX_COLUMNS],
                            FILE *stream) {
    size_t count = 0;
    const char *separator = ": ";
    const cJSON *key;
    fprintf(stream, "\n%s", group->first->benchmark);
    cJSON_ArrayForEach (key, group->first->parameters) {
        const char *value = parameter(group->first, key->string);
        const xb_case_view *c = group->first;
        while (c != group->end && strcmp(parameter(c, key->string), value) == 0)
            c++;
        if (c != group->end && count < XB_MAX_COLUMNS) {
            columns[count++] = key->string;
        } else if (xb_parameter_applied(group->first->definition, group->first->parameters, key->string) &&
                   xb_parameter_is_notable(group->first, key->string, changed_keys)) {
            fprintf(stream, "%s%s %s", separator, key->string, value);
            separator = ", ";
        }
    }
    fputc('\n', stream);
    return count;
}

static void add_rank_figures(xb_table *table, const xb_case_view *c, bool communicates) {
    const double parts[] = {c->compute_seconds, c->exposed_seconds, c->reduction_seconds};
    for (size_t i = 0; i < XB_COUNT(parts) && communicates; i++)
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_percentage(parts[i] / c->figures.seconds.mean, 0).text);
    const xb_string via = xb_show_via(c);
    if (communicates)
        xb_table_cell(table, XB_LEFT, "%s", via.text[0] ? via.text : "-");
    if (c->each_count == 0)
        return;
    double slowest = NAN, fastest = NAN;
    for (size_t rank = 0; rank < c->each_count; rank++) {
        slowest = fmin(slowest, c->each[rank].fraction_of_median);
        fastest = fmax(fastest, c->each[rank].fraction_of_median);
    }
    XB_TABLE_CELLS(table, XB_RIGHT, xb_show_percentage(slowest, 0).text, xb_show_percentage(fastest, 0).text);
}

static void add_notes(xb_table *table, const xb_case_view *c) {
    const double iterations = c->figures.seconds.median / c->seconds_per_iteration;
    char notes[256];
    xb_print(notes, sizeof notes, "%.*s", (int)strcspn(c->reason, "\n"), c->reason);
    if (!isnan(c->figures.merit))
        xb_print(notes, sizeof notes, "rating %s GFLOP/s, %.0f iteration%s", xb_show_rate(c->figures.merit).text,
                 c->iterations, xb_plural(c->iterations));
    if (!c->reason[0] && !isnan(c->seconds_per_iteration))
        xb_print(notes, sizeof notes, "%.0f iteration%s of %s", iterations, xb_plural(round(iterations)),
                 xb_show_seconds(c->seconds_per_iteration).text);
    if (!isnan(c->host_sum_seconds))
        xb_list_add(notes, sizeof notes, ", ", xb_show_host_sums(c).text);
    for (const cJSON *flag = c->reason[0] ? NULL : cJSON_GetArrayItem(c->flag_names, 0); flag; flag = flag->next)
        xb_list_add(notes, sizeof notes, ", ", flag->valuestring);
    xb_table_cell(table, XB_LEFT, "%s", notes);
}

static void add_figures(xb_table *table, const xb_case_view *c, const case_group *group) {
    const xb_statistics *seconds = &c->figures.seconds;
    XB_TABLE_CELLS(
        table, XB_RIGHT, xb_show_seconds(seconds->median).text,
        xb_show_percentage(isnan(seconds->variance) ? NAN : (seconds->q3 - seconds->q1) / seconds->median, 1).text,
        xb_show_rate(c->figures.gflops).text, xb_show_rate(c->figures.gbytes_per_second).text,
        xb_show_percentage(c->figures.fraction_of_triad, 0).text);
    add_rank_figures(table, c, group->communicates);
    if (group->has_energy) {
        xb_table_cell(table, XB_RIGHT, isnan(c->joules_per_run) ? "-" : "%.4g", c->joules_per_run);
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(c->watts).text, xb_show_rate(c->gbytes_per_joule).text);
    }
    xb_table_cell(table, XB_LEFT, "%s", xb_status_names[c->figures.status]);
    add_notes(table, c);
}

static xb_status print_group(const case_group *group, const cJSON *changed_keys, FILE *stream, xb_error *error) {
    const char *columns[XB_MAX_COLUMNS];
    const size_t count = print_heading(group, changed_keys, columns, stream);
    xb_table table = {0};
    if (group->has_labels)
        xb_table_cell(&table, XB_LEFT, "label");
    for (size_t i = 0; i < count; i++)
        xb_table_cell(&table, XB_LEFT, "%s", columns[i]);
    xb_table_cell(&table, XB_LEFT, "backend");
    XB_TABLE_CELLS(&table, XB_RIGHT, "median", "spread", "GFLOP/s", "GB/s", "of triad");
    if (group->communicates) {
        XB_TABLE_CELLS(&table, XB_RIGHT, "compute", "halo", "sums");
        xb_table_cell(&table, XB_LEFT, "via");
    }
    if (group->first->each_count > 0)
        XB_TABLE_CELLS(&table, XB_RIGHT, "slowest", "fastest");
    if (group->has_energy)
        XB_TABLE_CELLS(&table, XB_RIGHT, "J a run", "W", "GB/J");
    xb_table_cell(&table, XB_LEFT, "check");
    xb_table_end_row(&table);
    for (const xb_case_view *c = group->first; c != group->end; c++) {
        if (group->has_labels)
            xb_table_cell(&table, XB_LEFT, "%s", c->label);
        for (size_t i = 0; i < count; i++)
            xb_table_cell(&table, XB_LEFT, "%s", parameter(c, columns[i]));
        xb_table_cell(&table, XB_LEFT, "%s", c->backend);
        add_figures(&table, c, group);
        xb_table_end_row(&table);
    }
    XB_TRY(xb_table_print(&table, "  ", stream, error));
    for (const xb_case_view *c = group->first; c != group->end; c++)
        XB_TRY(xb_print_pairs(c, stream, error));
    return XB_OK;
}

static xb_status print_cases(const xb_run_view *run, FILE *stream, xb_error *error) {
    cJSON *changed_keys = xb_find_changed_keys(run);
    xb_status status = XB_OK;
    for (const xb_case_view *first = run->cases, *end = first + run->case_count; first < end && status == XB_OK;) {
        const case_group group = group_from(first, end);
        status = print_group(&group, changed_keys, stream, error);
        first = group.end;
    }
    cJSON_Delete(changed_keys);
    return status;
}

static void print_device(const xb_run_view *run, const xb_device_view *device, FILE *stream) {
    fprintf(stream, "%s: %s, %.0f %s%s\n", device->backend, device->name, device->compute_units,
            strcmp(device->backend, xb_cpu_driver.name) == 0 ? "thread" : "compute unit",
            xb_plural(device->compute_units));
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        if (c->why_no_energy[0] && strcmp(c->backend, device->backend) == 0) {
            fprintf(stream, "  no energy: %s\n", c->why_no_energy);
            return;
        }
}

static xb_status print_ratings(const xb_run_view *run, FILE *stream, xb_error *error) {
    fprintf(stream, "\nxbench rating, %s, in GB/s\n", xb_terms_of(run, &run->devices->rating).text);
    xb_table table = {0};
    xb_table_cell(&table, XB_LEFT, "backend");
    XB_TABLE_CELLS(&table, XB_RIGHT, "rating", "of triad");
    for (size_t f = 0; f < run->rules->family_count; f++)
        xb_table_cell(&table, XB_RIGHT, "%s", run->rules->families[f].name);
    xb_table_end_row(&table);
    for (const xb_device_view *device = run->devices; device < run->devices + run->device_count; device++) {
        xb_table_cell(&table, XB_LEFT, "%s", device->backend);
        XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_rate(device->rating.gbytes_per_second).text,
                       xb_show_percentage(device->rating.efficiency, 0).text);
        for (size_t f = 0; f < run->rules->family_count; f++)
            XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_rate(device->rating.families[f]).text);
        xb_table_end_row(&table);
    }
    return xb_table_print(&table, "  ", stream, error);
}

static xb_status print_slow_ranks(const xb_run_view *run, FILE *stream, xb_error *error) {
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "rank", "host", "device", "address", "slow cases", "worst", "of median");
    xb_table_end_row(&table);
    for (const xb_slow_rank *slow = run->slow_ranks; slow < run->slow_ranks + run->slow_rank_count; slow++) {
        xb_table_cell(&table, XB_LEFT, "%.0f", slow->figures.rank);
        XB_TABLE_CELLS(&table, XB_LEFT, slow->figures.host, slow->figures.device, xb_address_of(&slow->figures));
        xb_table_cell(&table, XB_LEFT, "%.0f", slow->cases);
        xb_table_cell(&table, XB_LEFT, "%s on %s", slow->benchmark, slow->backend);
        xb_table_cell(&table, XB_LEFT, "%.0f%%", 100 * slow->figures.fraction_of_median);
        xb_table_end_row(&table);
    }
    fputs("\nslow ranks\n", stream);
    return xb_table_print(&table, "  ", stream, error);
}

xb_status xb_print_tables(const xb_run_view *run, FILE *stream, xb_error *error) {
    if (run->nodes > 0)
        fprintf(stream, "%d ranks on %d node%s, mode %s, %s; rank 0 has\n", run->ranks, run->nodes,
                xb_plural(run->nodes), run->mode, run->mpi);
    for (size_t d = 0; d < run->device_count; d++)
        print_device(run, &run->devices[d], stream);
    XB_TRY(print_cases(run, stream, error));
    XB_TRY(xb_print_soaks(run, stream, error));
    if (run->is_rated)
        XB_TRY(print_ratings(run, stream, error));
    XB_TRY(xb_print_link_faults(run, stream, error));
    if (run->slow_rank_count > 0)
        XB_TRY(print_slow_ranks(run, stream, error));
    fputc('\n', stream);
    return XB_OK;
}
