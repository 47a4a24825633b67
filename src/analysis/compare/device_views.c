/* The devices and hosts of a comparison, as text and as CSV. */
#include "analysis/compare/devices.h"

#include "base/csv.h"
#include "base/integer.h"
#include "base/table.h"
#include "result/rank_tables.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    return XB_COMPARE(*(const double *)a, *(const double *)b);
}

static void add_row(xb_table *table, const cJSON *item) {
    const double rank = xb_json_number(item, "rank"), ranks = xb_json_number(item, "ranks"),
                 slow = xb_json_number(item, "slow_ranks");
    xb_table_cell(table, XB_LEFT, isnan(rank) ? "total" : "%.0f", rank);
    XB_TABLE_CELLS(table, XB_LEFT, xb_json_text(item, "host"),
                   isnan(rank) ? xb_format("%.0f rank%s", ranks, xb_plural(ranks)).text
                               : xb_json_text(item, "address"));
    XB_TABLE_CELLS(table, XB_RIGHT, xb_show_rate(xb_json_number(item, "a_gbytes_per_second")).text,
                   xb_show_rate(xb_json_number(item, "b_gbytes_per_second")).text);
    xb_table_cell(table, XB_RIGHT, "%.3f", xb_json_number(item, "ratio"));
    if (slow > 0)
        xb_table_cell(table, XB_LEFT, isnan(rank) ? "%.0f slow in B" : "slow in B", slow);
    xb_table_end_row(table);
}

/* Adds the items with the least ratios, and all that are slow in B. Returns how many that is. */
static size_t add_rows(xb_table *table, const cJSON *list, double *ratios) {
    size_t count = 0, listed = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        ratios[count++] = xb_json_number(item, "ratio");
    }
    qsort(ratios, count, sizeof *ratios, ascending);
    const size_t room = xb_min(count, XB_MAX_LISTED_RANKS);
    size_t ties = 0; /* the room that is left for items at the bound */
    for (size_t i = 0; i < room; i++)
        ties += ratios[i] == ratios[room - 1];
    cJSON_ArrayForEach (item, list) {
        const double ratio = xb_json_number(item, "ratio");
        const bool is_tied = ratio == ratios[room - 1] && ties > 0;
        ties -= is_tied;
        if (is_tied || ratio < ratios[room - 1] || xb_json_number(item, "slow_ranks") > 0) {
            add_row(table, item);
            listed++;
        }
    }
    return listed;
}

static xb_status print_case(const cJSON *row, FILE *stream, xb_error *error) {
    const cJSON *devices = xb_json_get(row, "devices"), *hosts = xb_json_get(row, "hosts");
    const size_t count = (size_t)cJSON_GetArraySize(devices), host_count = (size_t)cJSON_GetArraySize(hosts);
    double *ratios = calloc(count + 1, sizeof *ratios);
    if (!ratios)
        return XB_OUT_OF_MEMORY(error);
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "rank", "host", "address");
    XB_TABLE_CELLS(&table, XB_RIGHT, "A GB/s", "B GB/s", "B's speed");
    xb_table_end_row(&table);
    const size_t listed = add_rows(&table, devices, ratios), listed_hosts = add_rows(&table, hosts, ratios);
    free(ratios);
    fprintf(stream, "%s, by device\n", xb_json_text(row, "case"));
    XB_TRY(xb_table_print(&table, "  ", stream, error));
    if (listed < count)
        fprintf(stream, "  The worst %zu of %zu devices, and %zu of %zu host%s. `--format ranks` has them all.\n",
                listed, count, listed_hosts, host_count, xb_plural((double)host_count));
    fputc('\n', stream);
    return XB_OK;
}

xb_status xb_print_devices(const cJSON *pair, FILE *stream, xb_error *error) {
    const cJSON *row;
    cJSON_ArrayForEach (row, xb_json_get(pair, "cases")) {
        if (xb_json_get(row, "devices"))
            XB_TRY(print_case(row, stream, error));
    }
    return XB_OK;
}

static void write_rows(xb_csv *csv, const cJSON *pair, const cJSON *row, bool are_hosts) {
    static const char *const numbers[] = {"rank", "ranks", "slow_ranks", "a_gbytes_per_second", "b_gbytes_per_second",
                                          "ratio"};
    const cJSON *item;
    cJSON_ArrayForEach (item, xb_json_get(row, are_hosts ? "hosts" : "devices")) {
        const char *const texts[] = {xb_json_text(row, "case"),
                                     xb_json_text(row, "label"),
                                     xb_json_text(xb_json_get(pair, "a"), "backend"),
                                     xb_json_text(xb_json_get(pair, "b"), "backend"),
                                     are_hosts ? "host" : "rank",
                                     xb_json_text(item, "host"),
                                     xb_json_text(item, "address"),
                                     xb_json_text(item, "uuid")};
        for (size_t i = 0; i < XB_COUNT(texts); i++)
            xb_csv_text(csv, texts[i]);
        for (size_t i = 0; i < XB_COUNT(numbers); i++)
            xb_csv_number(csv, xb_json_number(item, numbers[i]));
        xb_csv_end_row(csv);
    }
}

void xb_print_devices_as_csv(const cJSON *comparison, FILE *stream) {
    fputs("case,label,a_backend,b_backend,scope,host,address,uuid,rank,ranks,slow_ranks,a_gbytes_per_second,"
          "b_gbytes_per_second,ratio\n",
          stream);
    xb_csv csv = {.stream = stream};
    const cJSON *pair, *row;
    cJSON_ArrayForEach (pair, xb_json_get(comparison, "pairs")) {
        cJSON_ArrayForEach (row, xb_json_get(pair, "cases")) {
            write_rows(&csv, pair, row, false);
            write_rows(&csv, pair, row, true);
        }
    }
}
