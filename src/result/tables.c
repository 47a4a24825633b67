#include "result/tables.h"

#include "base/table.h"
#include "result/device_table.h"
#include "result/division.h"
#include "result/links.h"
#include "result/parameters.h"
#include "result/rank_tables.h"
#include "result/rating.h"
#include "result/scaling.h"
#include "result/soak_tables.h"

#include <math.h>
#include <string.h>

/* Consecutive cases of one benchmark, mode and scaling: from `first` up to, but not including, `end`. */
typedef struct {
    const xb_run_view *run;
    const xb_case_view *first, *end;
    bool has_labels, has_energy, communicates, has_each, ranks_vary, has_speedups;
    bool has_sizes; /* the whole problem and a rank's part stand in for the size */
} case_group;

static bool share_table(const xb_case_view *a, const xb_case_view *b) {
    return strcmp(a->benchmark, b->benchmark) == 0 && strcmp(a->mode, b->mode) == 0 &&
           strcmp(a->scaling, b->scaling) == 0;
}

static case_group group_from(const xb_run_view *run, const xb_case_view *first) {
    case_group group = {.run = run, .first = first, .end = first};
    for (; group.end < run->cases + run->case_count && share_table(group.end, first); group.end++) {
        group.has_each |= group.end->each_count > 0;
        group.ranks_vary |= xb_ranks_in(group.end) != xb_ranks_in(first);
        group.has_speedups |= !isnan(group.end->speedup);
        group.has_labels |= group.end->label[0] != '\0';
        group.has_energy |= group.end->has_energy;
        group.communicates |= group.end->ranks > 1 || !isnan(group.end->compute_seconds);
    }
    group.has_sizes = xb_size_key(first)[0] && !xb_times_links(first) && !group.has_each &&
                      (group.ranks_vary || strcmp(first->scaling, "weak") != 0);
    return group;
}

static const char *parameter(const xb_case_view *c, const char *key) {
    return xb_parameter_applied(c->definition, c->parameters, key) ? xb_json_text(c->parameters, key) : "-";
}

/* The ranks and the mode are named where they are not the run's. */
static void print_ranks_in_heading(const case_group *group, const char *separator, FILE *stream) {
    const xb_case_view *c = group->first;
    char list[128] = "";
    if (!group->ranks_vary && xb_ranks_in(c) != group->run->ranks)
        xb_print(list, sizeof list, "ranks %.0f", xb_ranks_in(c));
    if (strcmp(c->mode, group->run->mode) != 0)
        xb_list_add(list, sizeof list, ", ", xb_format("mode %s", c->mode).text);
    if (group->has_sizes)
        xb_list_add(list, sizeof list, ", ", xb_format("scaling %s", c->scaling).text);
    fprintf(stream, "%s%s\n", list[0] ? separator : "", list);
}

/* Parameters that vary get columns, and other notable ones go in the heading. Returns the number of columns. */
static size_t print_heading(const case_group *group, const cJSON *changed_keys, const char *columns[XB_MAX_COLUMNS],
                            FILE *stream) {
    size_t count = 0;
    const char *separator = ": ";
    const cJSON *key;
    fprintf(stream, "\n%s", group->first->benchmark);
    cJSON_ArrayForEach (key, group->first->parameters) {
        if (group->has_sizes && strcmp(key->string, xb_size_key(group->first)) == 0)
            continue;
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
    print_ranks_in_heading(group, separator, stream);
    return count;
}

static void add_rank_figures(xb_table *table, const xb_case_view *c, const case_group *group) {
    for (int share = 0; share < XB_SHARES && group->communicates; share++)
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_percentage(xb_share_of(c, share), 0).text);
    const xb_string via = xb_show_via(c);
    if (group->communicates)
        xb_table_cell(table, XB_LEFT, "%s", via.text[0] ? via.text : "-");
    if (!group->has_each)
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
    if (group->has_speedups) {
        const xb_speedup_view gain = xb_speedup_of(group->run, c);
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_speedup(gain.speedup).text,
                       xb_show_percentage(gain.efficiency, 0).text);
    }
    add_rank_figures(table, c, group);
    if (group->has_energy) {
        xb_table_cell(table, XB_RIGHT, isnan(c->joules_per_run) ? "-" : "%.4g", c->joules_per_run);
        XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(c->watts).text, xb_show_rate(c->gbytes_per_joule).text);
    }
    xb_table_cell(table, XB_LEFT, "%s", xb_status_names[c->figures.status]);
    add_notes(table, c);
}

static void add_problem(xb_table *table, const xb_case_view *c, const case_group *group) {
    if (group->ranks_vary)
        xb_table_cell(table, XB_RIGHT, "%.0f", xb_ranks_in(c));
    if (group->has_sizes) {
        const xb_case_sizes sizes = xb_sizes_of(c);
        XB_TABLE_CELLS(table, XB_LEFT, sizes.whole.text[0] ? sizes.whole.text : "-",
                       sizes.part.text[0] ? sizes.part.text : "-");
    }
}

static xb_status print_group(const case_group *group, const cJSON *changed_keys, FILE *stream, xb_error *error) {
    const char *columns[XB_MAX_COLUMNS];
    const size_t count = print_heading(group, changed_keys, columns, stream);
    xb_table table = {0};
    if (group->has_labels)
        xb_table_cell(&table, XB_LEFT, "label");
    if (group->ranks_vary)
        xb_table_cell(&table, XB_RIGHT, "ranks");
    if (group->has_sizes)
        XB_TABLE_CELLS(&table, XB_LEFT, "whole", "part");
    for (size_t i = 0; i < count; i++)
        xb_table_cell(&table, XB_LEFT, "%s", columns[i]);
    xb_table_cell(&table, XB_LEFT, "backend");
    XB_TABLE_CELLS(&table, XB_RIGHT, "median", "spread", "GFLOP/s", "GB/s", "of triad");
    if (group->has_speedups)
        XB_TABLE_CELLS(&table, XB_RIGHT, "speed-up", "efficiency");
    if (group->communicates) {
        XB_TABLE_CELLS(&table, XB_RIGHT, "compute", "halo", "sums");
        xb_table_cell(&table, XB_LEFT, "via");
    }
    if (group->has_each)
        XB_TABLE_CELLS(&table, XB_RIGHT, "slowest", "fastest");
    if (group->has_energy)
        XB_TABLE_CELLS(&table, XB_RIGHT, "J a run", "W", "GB/J");
    xb_table_cell(&table, XB_LEFT, "check");
    xb_table_end_row(&table);
    for (const xb_case_view *c = group->first; c != group->end; c++) {
        if (group->has_labels)
            xb_table_cell(&table, XB_LEFT, "%s", c->label);
        add_problem(&table, c, group);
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
        const case_group group = group_from(run, first);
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
    if (run->rules->has_small)
        xb_table_cell(&table, XB_RIGHT, "small");
    xb_table_end_row(&table);
    for (const xb_device_view *device = run->devices; device < run->devices + run->device_count; device++) {
        xb_table_cell(&table, XB_LEFT, "%s", device->backend);
        XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_rate(device->rating.gbytes_per_second).text,
                       xb_show_percentage(device->rating.efficiency, 0).text);
        for (size_t f = 0; f < run->rules->family_count; f++)
            XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_rate(device->rating.families[f]).text);
        if (run->rules->has_small)
            XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_rate(device->rating.small).text);
        xb_table_end_row(&table);
    }
    XB_TRY(xb_table_print(&table, "  ", stream, error));
    if (run->rules->has_divisions && xb_why_open(run)[0])
        fprintf(stream, "  It is in the open division, as %s.\n", xb_why_open(run));
    return XB_OK;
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
    XB_TRY(xb_has_device_table(run) ? xb_print_device_tables(run, stream, error)
                                    : xb_print_rank_tables(run, stream, error));
    if (run->is_rated)
        XB_TRY(print_ratings(run, stream, error));
    XB_TRY(xb_print_link_faults(run, stream, error));
    if (run->slow_rank_count > 0)
        XB_TRY(print_slow_ranks(run, stream, error));
    fputc('\n', stream);
    return XB_OK;
}
