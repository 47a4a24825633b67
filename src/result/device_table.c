#include "result/device_table.h"

#include "base/integer.h"
#include "result/rank_devices.h"
#include "result/soak_view.h"
#include "result/tables.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CASES = 12, MAX_PRINTED_ROWS = 64 };

const char xb_device_table_caption[] =
    "in GB/s, or GFLOP/s for a rating; watts and degrees Celsius are the highest with all running";

/* One case, as the devices ran it in turn and all at once. Either may be missing. */
typedef struct {
    const xb_case_view *alone, *together;
} column;

typedef struct {
    column list[MAX_CASES];
    size_t count;
} columns;

static bool is_alone(const xb_case_view *c) {
    return strcmp(c->mode, "alone") == 0;
}

bool xb_has_device_table(const xb_run_view *run) {
    for (size_t i = 0; i < run->case_count; i++)
        if (is_alone(&run->cases[i]))
            return true;
    return false;
}

static const xb_case_view *either_of(const column *c) {
    return c->alone ? c->alone : c->together;
}

static columns find_columns(const xb_run_view *run, const char *backend) {
    columns found = {0};
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++) {
        if (strcmp(c->backend, backend) != 0 || strcmp(c->mode, "coupled") == 0)
            continue;
        column *same = found.list;
        while (same < found.list + found.count &&
               ((is_alone(c) ? same->alone : same->together) || strcmp(either_of(same)->benchmark, c->benchmark) != 0 ||
                !cJSON_Compare(either_of(same)->parameters, c->parameters, true)))
            same++;
        if (same == found.list + MAX_CASES)
            continue;
        found.count += same == found.list + found.count;
        *(is_alone(c) ? &same->alone : &same->together) = c;
    }
    return found;
}

/* A job of one rank lists none. */
static const xb_figures *figures_of(const xb_case_view *c, size_t rank) {
    return !c ? NULL : rank < c->each_count ? &c->each[rank] : &c->figures;
}

static bool is_amiss(const xb_figures *figures) {
    return figures && (figures->is_slow || figures->status == XB_CASE_INVALID || figures->status == XB_CASE_FAILED);
}

static bool has_trouble(const columns *all, size_t rank) {
    bool has_any = false;
    for (const column *c = all->list; c < all->list + all->count; c++)
        has_any |= is_amiss(figures_of(c->alone, rank)) || is_amiss(figures_of(c->together, rank));
    return has_any;
}

static void add_headings(xb_table *table, const columns *all) {
    XB_TABLE_CELLS(table, XB_LEFT, "", "", "");
    for (const column *c = all->list; c < all->list + all->count; c++) {
        const char *benchmark = either_of(c)->benchmark, *dot = strchr(benchmark, '.');
        if (c->alone && c->together && dot) {
            xb_table_cell(table, XB_RIGHT, "%.*s", (int)(dot - benchmark), benchmark);
            xb_table_cell(table, XB_CONTINUED, "%s", dot + 1);
        } else {
            xb_table_cells(table, XB_RIGHT, (const char *[]){benchmark, c->alone && c->together ? "" : NULL, NULL});
        }
    }
    xb_table_end_row(table);
    XB_TABLE_CELLS(table, XB_LEFT, "rank", "host", "UUID");
    for (const column *c = all->list; c < all->list + all->count; c++) {
        if (c->alone)
            xb_table_cell(table, XB_RIGHT, "alone");
        if (c->together)
            xb_table_cell(table, XB_RIGHT, "all");
    }
    XB_TABLE_CELLS(table, XB_RIGHT, "W", "C");
    xb_table_end_row(table);
}

static void add_figure(xb_table *table, const xb_figures *figures) {
    if (figures && figures->status != XB_CASE_VALID)
        xb_table_cell(table, XB_RIGHT, "%s", xb_status_names[figures->status]);
    else if (figures)
        xb_table_cell(table, XB_RIGHT, "%s%s", figures->is_slow ? "slow " : "",
                      xb_show_rate(isnan(figures->merit) ? figures->gbytes_per_second : figures->merit).text);
}

/* The level that a sensor has at the end of a rank's series, or NaN. */
static double final_reading(const xb_case_view *c, size_t rank, int quantity) {
    const xb_series_view *series = c && rank < c->series_count ? &c->series[rank] : NULL;
    return series && series->device.rank == (double)rank ? series->last[quantity] : NAN;
}

static void add_row(xb_table *table, const columns *all, const xb_rank_device *device) {
    const size_t rank = device->rank;
    const char *address = device->uuid[0] ? device->uuid : device->pci_address;
    xb_table_cell(table, XB_LEFT, "%zu", rank);
    XB_TABLE_CELLS(table, XB_LEFT, device->host, address[0] ? address : "-");
    double watts = NAN, celsius = NAN;
    for (const column *c = all->list; c < all->list + all->count; c++) {
        add_figure(table, figures_of(c->alone, rank));
        add_figure(table, figures_of(c->together, rank));
        watts = fmax(watts, final_reading(c->together, rank, XB_AT_WATTS));
        celsius = fmax(celsius, final_reading(c->together, rank, XB_AT_CELSIUS));
    }
    xb_table_cell(table, XB_RIGHT, isnan(watts) ? "-" : "%.0f", watts);
    xb_table_cell(table, XB_RIGHT, isnan(celsius) ? "-" : "%.0f", celsius);
    xb_table_end_row(table);
}

xb_status xb_fill_device_table(const xb_run_view *run, const xb_device_view *device, size_t max_rows, xb_table *table,
                               size_t *left_out, xb_error *error) {
    xb_rank_device *devices = xb_list_rank_devices(run, device);
    if (!devices)
        return XB_OUT_OF_MEMORY(error);
    const columns all = find_columns(run, device->backend);
    const size_t ranks = (size_t)run->ranks;
    size_t troubled = 0, shown = 0;
    for (size_t rank = 0; rank < ranks; rank++)
        troubled += has_trouble(&all, rank);
    add_headings(table, &all);
    for (size_t rank = 0, sound = max_rows - xb_min(troubled, max_rows); rank < ranks && shown < max_rows; rank++) {
        const bool is_sound = !has_trouble(&all, rank);
        if (is_sound && sound == 0)
            continue;
        sound -= is_sound;
        add_row(table, &all, &devices[rank]);
        shown++;
    }
    free(devices);
    *left_out = ranks - shown;
    return XB_OK;
}

xb_status xb_print_device_tables(const xb_run_view *run, FILE *stream, xb_error *error) {
    for (const xb_device_view *device = run->devices; device < run->devices + run->device_count; device++) {
        xb_table table = {0};
        size_t left_out;
        XB_TRY(xb_fill_device_table(run, device, MAX_PRINTED_ROWS, &table, &left_out, error));
        fprintf(stream, "\ndevices on %s, %s\n", device->backend, xb_device_table_caption);
        XB_TRY(xb_table_print(&table, "  ", stream, error));
        if (left_out > 0)
            fprintf(stream, "  and %zu more; `xbench report --format ranks` has them all\n", left_out);
    }
    return XB_OK;
}
