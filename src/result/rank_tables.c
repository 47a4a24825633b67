#include "result/rank_tables.h"

#include "base/integer.h"
#include "base/table.h"
#include "result/hosts.h"
#include "result/matching.h"
#include "result/scaling.h"
#include "result/tables.h"

#include <stdlib.h>

/* A rank or a host, as a candidate for a table that cannot hold them all. */
typedef struct {
    size_t index;
    bool is_suspect;
    double speed;
} candidate;

static candidate candidate_of(size_t index, bool is_suspect, double fraction_of_median) {
    return (candidate){index, is_suspect, isnan(fraction_of_median) ? 0 : fraction_of_median};
}

static int by_index(const void *a, const void *b) {
    return XB_COMPARE(((const candidate *)a)->index, ((const candidate *)b)->index);
}

static int by_concern(const void *a, const void *b) {
    const candidate *first = a, *second = b;
    int order = second->is_suspect - first->is_suspect;
    order = order ? order : XB_COMPARE(first->speed, second->speed);
    return order ? order : by_index(a, b);
}

/* Moves all suspects, and then the slowest up to the bound, to the front in their own order. Returns their number. */
static size_t choose(candidate *candidates, size_t count) {
    qsort(candidates, count, sizeof *candidates, by_concern);
    size_t chosen = xb_min(count, XB_MAX_LISTED_RANKS);
    while (chosen < count && candidates[chosen].is_suspect)
        chosen++;
    qsort(candidates, chosen, sizeof *candidates, by_index);
    return chosen;
}

static void add_rank(xb_table *table, const xb_figures *rank) {
    xb_table_cell(table, XB_LEFT, "%.0f", rank->rank);
    XB_TABLE_CELLS(table, XB_LEFT, rank->host, rank->device, xb_address_of(rank));
    XB_TABLE_CELLS(table, XB_RIGHT, xb_show_seconds(rank->seconds.median).text, xb_show_rate(rank->gflops).text,
                   xb_show_rate(rank->gbytes_per_second).text, xb_show_percentage(rank->fraction_of_median, 0).text);
    xb_table_cell(table, XB_LEFT, "%s", xb_state_of_rank(rank));
    if (!isnan(rank->merit))
        xb_table_cell(table, XB_LEFT, "rating %s GFLOP/s", xb_show_rate(rank->merit).text);
    xb_table_end_row(table);
}

static void add_host(xb_table *table, const xb_host_total *host) {
    XB_TABLE_CELLS(table, XB_LEFT, "total", host->host,
                   xb_format("%zu rank%s", host->ranks, xb_plural((double)host->ranks)).text, "");
    XB_TABLE_CELLS(table, XB_RIGHT, "", xb_show_rate(host->gflops).text, xb_show_rate(host->gbytes_per_second).text,
                   "");
    xb_table_cell(table, XB_LEFT, host->slow > 0 ? "%zu valid, %zu slow" : "%zu valid", host->valid, host->slow);
    xb_table_end_row(table);
}

static xb_status print_rows(const xb_case_view *c, const xb_host_total *hosts, size_t host_count, candidate *candidates,
                            FILE *stream, xb_error *error) {
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "rank", "host", "device", "address");
    XB_TABLE_CELLS(&table, XB_RIGHT, "median", "GFLOP/s", "GB/s", "of median");
    xb_table_cell(&table, XB_LEFT, "check");
    xb_table_end_row(&table);
    for (size_t i = 0; i < c->each_count; i++)
        candidates[i] =
            candidate_of(i, c->each[i].is_slow || xb_went_wrong(c->each[i].status), c->each[i].fraction_of_median);
    const size_t listed_ranks = choose(candidates, c->each_count);
    for (size_t i = 0; i < listed_ranks; i++)
        add_rank(&table, &c->each[candidates[i].index]);
    for (size_t i = 0; i < host_count; i++)
        candidates[i] = candidate_of(i, hosts[i].slow + hosts[i].wrong > 0, hosts[i].slowest);
    const size_t listed_hosts = choose(candidates, host_count);
    for (size_t i = 0; i < listed_hosts; i++)
        add_host(&table, &hosts[candidates[i].index]);
    XB_TRY(xb_table_print(&table, "  ", stream, error));
    if (listed_ranks < c->each_count)
        fprintf(stream,
                "  The slowest %zu of %zu ranks, and %zu of %zu host%s. `xbench report --format ranks` has them all.\n",
                listed_ranks, c->each_count, listed_hosts, host_count, xb_plural((double)host_count));
    return XB_OK;
}

static xb_status print_case(const xb_case_view *c, FILE *stream, xb_error *error) {
    xb_string title = xb_format("%.300s %s, %s", xb_name_case(c, NULL, NULL).text, xb_name_ranks(c).text, c->backend);
    if (c->label[0])
        xb_list_add(title.text, sizeof title.text, ": ", c->label);
    xb_make_printable(title.text, false);
    fprintf(stream, "\n%s\n", title.text);
    xb_host_total *hosts;
    size_t host_count;
    XB_TRY(xb_total_by_host(c, &hosts, &host_count, error));
    candidate *candidates = calloc(c->each_count, sizeof *candidates);
    const xb_status status =
        candidates ? print_rows(c, hosts, host_count, candidates, stream, error) : XB_OUT_OF_MEMORY(error);
    free(candidates);
    free(hosts);
    return status;
}

xb_status xb_print_rank_tables(const xb_run_view *run, FILE *stream, xb_error *error) {
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        if (xb_has_rank_rows(c))
            XB_TRY(print_case(c, stream, error));
    return XB_OK;
}
