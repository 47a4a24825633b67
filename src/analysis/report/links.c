/* The page's section on links: fallbacks, slow pairs, and a matrix for each node. */
#include "analysis/report/page.h"

#include "base/integer.h"
#include "deck/transport_key.h"
#include "result/links.h"
#include "result/pairs.h"

static void write_ranges(FILE *stream, const xb_case_view *c) {
    xb_html(stream,
            "<div class='scroll'><table><tr><th>Nodes<th>Via<th class='n'>Pairs<th class='n'>Slowest<th class='n'>GB/s"
            "<th class='n'>Fastest<th class='n'>GB/s\n");
    for (int between = 0; between < 2; between++)
        for (int transport = 0; transport < XB_TRANSPORTS; transport++) {
            const xb_pair_range range = xb_range_of_pairs(c, transport, between);
            if (range.count > 0)
                xb_html(stream,
                        "<tr><td>%s<td>%s<td class='n'>%zu<td class='n'>%s<td class='n'>%s<td class='n'>%s<td "
                        "class='n'>%s\n",
                        between ? "between" : "within", xb_transport_choices[transport].name, range.count,
                        xb_show_seconds(range.max_seconds).text, xb_show_rate(range.min_rate).text,
                        xb_show_seconds(range.min_seconds).text, xb_show_rate(range.max_rate).text);
        }
    xb_html(stream, "</table></div>\n");
}

static void write_cell(FILE *stream, const xb_pair_matrix *m, const xb_pair_view *pair, double fastest) {
    if (!pair) {
        xb_html(stream, "<td>");
        return;
    }
    xb_html(stream, "<td class='n%s' style='background:rgba(0,114,178,%.2f)' title='%s by %s'>%s",
            pair->is_slow ? " bad" : "", 0.35 * pair->gbytes_per_second / fastest, xb_show_seconds(pair->seconds).text,
            pair->transport, xb_show_cell(m, pair).text);
    if (m->mixes_transports)
        xb_html(stream, " <small>%s</small>", pair->transport);
}

static void write_matrix(FILE *stream, const xb_pair_matrix *m, double fastest) {
    xb_html(stream, "<p>%s on %s", m->shows_times ? "Times" : "GB/s", m->host);
    if (m->size < m->node_size)
        xb_html(stream, ", among the first %zu of its %zu ranks", m->size, m->node_size);
    xb_html(stream, "</p><div class='scroll'><table><tr><th>Rank");
    for (size_t column = 0; column < m->size; column++)
        xb_html(stream, "<th class='n'>%.0f", m->ranks[column]);
    for (size_t row = 0; row < m->size; row++) {
        xb_html(stream, "\n<tr><td class='n'><b>%.0f</b>", m->ranks[row]);
        for (size_t column = 0; column < m->size; column++)
            write_cell(stream, m, m->cells[row][column], fastest);
    }
    xb_html(stream, "</table></div>\n");
}

static void write_pairs(const xb_page *page, const xb_shown_case *c, bool is_open) {
    xb_html(page->stream, "<details%s><summary>%s <small>%s</small> ", is_open ? " open" : "", c->listed->name,
            c->view->label);
    xb_write_origin(page, c->machine, c->result);
    xb_html(page->stream, "</summary>\n");
    write_ranges(page->stream, c->view);
    double fastest = 0;
    for (size_t i = 0; i < c->view->pair_count; i++)
        fastest = fmax(fastest, c->view->pairs[i].gbytes_per_second);
    const xb_shown_nodes shown = xb_choose_nodes(c->view, XB_MAX_MATRICES);
    for (size_t i = 0; i < shown.count; i++) {
        xb_pair_matrix matrix;
        xb_fill_matrix(c->view, shown.nodes[i], XB_MAX_MATRIX_RANKS, &matrix);
        write_matrix(page->stream, &matrix, fastest);
    }
    if (shown.total > shown.count)
        xb_html(page->stream, "<p>This leaves out %zu more node%s. The report of format pairs has every pair.</p>\n",
                shown.total - shown.count, xb_plural((double)(shown.total - shown.count)));
    xb_html(page->stream, "</details>\n");
}

static void write_slow_pairs(FILE *stream, const xb_run_view *run) {
    xb_slow_pair slowest[XB_MAX_CHARTED_CASES];
    const size_t count = xb_find_slowest_pairs(run, slowest, XB_COUNT(slowest));
    if (count == 0)
        return;
    xb_html(stream,
            "<div class='scroll'><table><tr><th>Slow pair<th>Via<th>Case<th class='n'>GB/s<th class='n'>Of like\n");
    for (const xb_slow_pair *slow = slowest; slow < slowest + count; slow++)
        xb_html(stream, "<tr><td class='t bad'>%s<td>%s<td class='t'>%s on %s<td class='n'>%s<td class='n'>%s\n",
                xb_name_pair(slow->pair).text, slow->pair->transport, xb_name_case(slow->of_case, NULL, NULL).text,
                slow->of_case->backend, xb_show_rate(slow->pair->gbytes_per_second).text,
                xb_show_percentage(slow->pair->fraction_of_like, 0).text);
    xb_html(stream, "</table></div>\n");
    if (count < run->slow_pair_count)
        xb_html(stream, "<p>These are the slowest %zu of %zu.</p>\n", count, run->slow_pair_count);
}

static void write_faults(const xb_page *page) {
    const xb_collection *results = page->ranking->results;
    size_t files = 0;
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++) {
        xb_fallback_lines fallbacks;
        xb_list_fallbacks(&r->run, &fallbacks);
        if (fallbacks.count + r->run.slow_pair_count == 0 || ++files > XB_MAX_PLOTS)
            continue;
        if (results->count > 1)
            xb_html(page->stream, "<h3>%s</h3>\n", r->path);
        for (size_t i = 0; i < fallbacks.count; i++)
            xb_html(page->stream, "<p>Fallback from peer: %s</p>\n", fallbacks.lines[i].text);
        write_slow_pairs(page->stream, &r->run);
    }
    xb_write_left_out(page->stream, files, XB_MAX_PLOTS, "file");
}

xb_status xb_write_links(const xb_page *page, xb_error *error) {
    (void)error;
    write_faults(page);
    size_t cases = 0;
    XB_FOR_SHOWN (c, &page->shown) {
        if (c->view->pair_count > 0 && c->view->ranks > 1 && ++cases <= XB_MAX_PLOTS)
            write_pairs(page, c, cases == 1 || c->view->slow_pair_count > 0);
    }
    xb_write_left_out(page->stream, cases, XB_MAX_PLOTS, "case");
    return XB_OK;
}
