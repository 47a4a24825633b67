#include "result/links.h"

#include "base/integer.h"
#include "base/table.h"
#include "deck/transport_key.h"
#include "result/matching.h"
#include "result/pairs.h"

enum { MAX_NODES = 4, MAX_RANKS = 16, MAX_SLOW_PAIRS = 32 };

xb_string xb_show_via(const xb_case_view *c) {
    xb_string via = {""};
    for (int transport = 0; transport < XB_TRANSPORTS; transport++)
        if (c->sent[transport].messages > 0)
            xb_list_add(via.text, sizeof via.text, "+", xb_transport_choices[transport].name);
    if (c->sums[0] && strcmp(via.text, c->sums) != 0)
        xb_list_add(via.text, sizeof via.text, ", sums ", c->sums);
    return via;
}

xb_string xb_show_host_sums(const xb_case_view *c) {
    return isnan(c->host_sum_seconds)
               ? (xb_string){""}
               : xb_format("on the host %s, by MPI_Allreduce %s", xb_show_seconds(c->host_sum_seconds).text,
                           xb_show_seconds(c->mpi_allreduce_seconds).text);
}

void xb_list_fallbacks(const xb_run_view *run, xb_fallback_lines *list) {
    const char *reasons[XB_MAX_SHOWN_FALLBACKS];
    list->count = 0;
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        for (const xb_fallback_view *f = c->fallbacks; f < c->fallbacks + c->fallback_count; f++) {
            bool is_new = !f->backend_lacks_peers;
            for (size_t i = 0; i < list->count; i++)
                is_new &= strcmp(reasons[i], f->reason) != 0;
            if (!is_new)
                continue;
            if (list->count == XB_MAX_SHOWN_FALLBACKS) {
                list->lines[list->count++] = xb_format("the result has more reasons");
                return;
            }
            reasons[list->count] = f->reason;
            list->lines[list->count++] =
                xb_format("%.0f rank%s in %.60s on %.20s, first %.0f with %.0f: %.300s", f->ranks, xb_plural(f->ranks),
                          c->benchmark, c->backend, f->rank, f->neighbour, f->reason);
        }
}

static xb_status print_ranges(const xb_case_view *c, FILE *stream, xb_error *error) {
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "nodes", "via");
    XB_TABLE_CELLS(&table, XB_RIGHT, "pairs", "slowest", "GB/s", "fastest", "GB/s");
    xb_table_end_row(&table);
    for (int between = 0; between < 2; between++)
        for (int transport = 0; transport < XB_TRANSPORTS; transport++) {
            const xb_pair_range range = xb_range_of_pairs(c, transport, between);
            if (range.count == 0)
                continue;
            XB_TABLE_CELLS(&table, XB_LEFT, between ? "between" : "within", xb_transport_choices[transport].name);
            xb_table_cell(&table, XB_RIGHT, "%zu", range.count);
            XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_seconds(range.max_seconds).text, xb_show_rate(range.min_rate).text,
                           xb_show_seconds(range.min_seconds).text, xb_show_rate(range.max_rate).text);
            xb_table_end_row(&table);
        }
    return xb_table_print(&table, "  ", stream, error);
}

static xb_status print_matrix(const xb_pair_matrix *m, FILE *stream, xb_error *error) {
    xb_table table = {0};
    bool has_slow = false;
    xb_table_cell(&table, XB_RIGHT, "rank");
    for (size_t column = 0; column < m->size; column++)
        xb_table_cell(&table, XB_RIGHT, "%.0f", m->ranks[column]);
    xb_table_end_row(&table);
    for (size_t row = 0; row < m->size; row++) {
        xb_table_cell(&table, XB_RIGHT, "%.0f", m->ranks[row]);
        for (const xb_pair_view *const *cell = m->cells[row]; cell < m->cells[row] + m->size; cell++) {
            has_slow |= *cell && (*cell)->is_slow;
            xb_table_cell(&table, XB_RIGHT, "%s%s%s%s", *cell && (*cell)->is_slow ? "*" : "",
                          *cell ? xb_show_cell(m, *cell).text : "-", *cell && m->mixes_transports ? " " : "",
                          *cell && m->mixes_transports ? (*cell)->transport : "");
        }
        xb_table_end_row(&table);
    }
    fprintf(stream, "\n  %s on %s", m->shows_times ? "times" : "GB/s", m->host);
    if (m->size < m->node_size)
        fprintf(stream, ", among the first %zu of its %zu ranks", m->size, m->node_size);
    fputs(has_slow ? "; * is slow\n" : "\n", stream);
    return xb_table_print(&table, "  ", stream, error);
}

static xb_string title_of(const xb_case_view *c) {
    xb_string title = xb_format("%.200s", xb_name_case(c, NULL, NULL).text);
    if (strcmp(c->transport, xb_transport_choices[XB_AUTO_TRANSPORT].name) != 0)
        xb_list_add(title.text, sizeof title.text, " transport=", c->transport);
    return xb_format("%.250s%s%.100s on %.20s", title.text, c->label[0] ? " " : "", c->label, c->backend);
}

xb_status xb_print_pairs(const xb_case_view *c, FILE *stream, xb_error *error) {
    if (c->pair_count == 0 || !(c->ranks > 1))
        return XB_OK;
    fprintf(stream, "\npairs of %s, %.0f ranks\n", title_of(c).text, c->ranks);
    XB_TRY(print_ranges(c, stream, error));
    const xb_shown_nodes shown = xb_choose_nodes(c, MAX_NODES);
    for (size_t i = 0; i < shown.count; i++) {
        xb_pair_matrix matrix;
        xb_fill_matrix(c, shown.nodes[i], MAX_RANKS, &matrix);
        XB_TRY(print_matrix(&matrix, stream, error));
    }
    if (shown.total > shown.count)
        fprintf(stream, "\n  This leaves out %zu more node%s; `xbench report --format pairs` has every pair.\n",
                shown.total - shown.count, xb_plural((double)(shown.total - shown.count)));
    return XB_OK;
}

static xb_status print_slow_pairs(const xb_run_view *run, FILE *stream, xb_error *error) {
    xb_slow_pair slowest[MAX_SLOW_PAIRS];
    const size_t count = xb_find_slowest_pairs(run, slowest, MAX_SLOW_PAIRS);
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "pair", "via", "case");
    XB_TABLE_CELLS(&table, XB_RIGHT, "GB/s", "of like");
    xb_table_end_row(&table);
    for (const xb_slow_pair *slow = slowest; slow < slowest + count; slow++) {
        XB_TABLE_CELLS(&table, XB_LEFT, xb_name_pair(slow->pair).text, slow->pair->transport,
                       title_of(slow->of_case).text);
        XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_rate(slow->pair->gbytes_per_second).text,
                       xb_show_percentage(slow->pair->fraction_of_like, 0).text);
        xb_table_end_row(&table);
    }
    if (count < run->slow_pair_count)
        fprintf(stream, "\nslow pairs: the slowest %zu of %zu\n", count, run->slow_pair_count);
    else
        fputs("\nslow pairs\n", stream);
    return xb_table_print(&table, "  ", stream, error);
}

xb_status xb_print_link_faults(const xb_run_view *run, FILE *stream, xb_error *error) {
    xb_fallback_lines fallbacks;
    xb_list_fallbacks(run, &fallbacks);
    for (size_t i = 0; i < fallbacks.count; i++) {
        xb_make_printable(fallbacks.lines[i].text, false);
        fprintf(stream, "%s  %s\n", i == 0 ? "\nfallbacks from peer\n" : "", fallbacks.lines[i].text);
    }
    return run->slow_pair_count > 0 ? print_slow_pairs(run, stream, error) : XB_OK;
}
