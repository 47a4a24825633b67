/* The page's tables of the cases that every rank ran by itself. */
#include "analysis/report/page.h"

#include "result/hosts.h"
#include "result/rank_tables.h"

#include <stdlib.h>

static void write_hosts(FILE *stream, const xb_host_total *hosts, size_t count) {
    xb_html(stream, "<div class='scroll'><table><tr><th>Host<th class='n'>Ranks<th class='n'>Valid<th "
                    "class='n'>Slow<th class='n'>Total GFLOP/s<th class='n'>Total GB/s<th class='n'>Slowest\n");
    for (const xb_host_total *host = hosts; host < hosts + count; host++)
        xb_html(stream,
                "<tr class='%s'><td>%s<td class='n'>%zu<td class='n'>%zu<td class='n'>%zu<td class='n'>%s<td "
                "class='n'>%s<td class='n'>%s\n",
                host->slow + host->wrong > 0 ? "bad" : "", host->host, host->ranks, host->valid, host->slow,
                xb_show_rate(host->gflops).text, xb_show_rate(host->gbytes_per_second).text,
                xb_show_percentage(host->slowest, 0).text);
    xb_html(stream, "</table></div>\n");
}

static void write_each_rank(FILE *stream, const xb_case_view *c) {
    xb_html(stream, "<div class='scroll'><table><tr><th class='n'>Rank<th>Host<th>Device<th>Address<th "
                    "class='n'>Median<th class='n'>GFLOP/s<th class='n'>GB/s<th class='n'>Of median<th>Check\n");
    for (const xb_figures *rank = c->each; rank < c->each + c->each_count; rank++) {
        xb_html(stream,
                "<tr class='%s'><td class='n'>%.0f<td>%s<td>%s<td>%s<td class='n'>%s<td class='n'>%s<td "
                "class='n'>%s<td class='n'>%s<td>%s",
                rank->is_slow || xb_went_wrong(rank->status) ? "bad" : "", rank->rank, rank->host, rank->device,
                xb_address_of(rank), xb_show_seconds(rank->seconds.median).text, xb_show_rate(rank->gflops).text,
                xb_show_rate(rank->gbytes_per_second).text, xb_show_percentage(rank->fraction_of_median, 0).text,
                xb_state_of_rank(rank));
        if (rank->merit > 0)
            xb_html(stream, ", rating %s GFLOP/s", xb_show_rate(rank->merit).text);
        xb_html(stream, "\n");
    }
    xb_html(stream, "</table></div>\n");
}

xb_status xb_write_rank_tables(const xb_page *page, xb_error *error) {
    size_t cases = 0;
    XB_FOR_SHOWN (c, &page->shown) {
        if (!xb_has_rank_rows(c->view) || ++cases > XB_MAX_CHARTED_CASES)
            continue;
        xb_host_total *hosts;
        size_t count;
        XB_TRY(xb_total_by_host(c->view, &hosts, &count, error));
        if (cases == 1)
            xb_html(page->stream, "<details><summary>Every host and rank</summary>\n");
        xb_html(page->stream, "<details><summary>%s <small>%s</small> ", xb_title_case(c).text, xb_section_of(c));
        xb_write_origin(page, c->machine, c->result);
        xb_html(page->stream, "</summary>\n");
        write_hosts(page->stream, hosts, count);
        free(hosts);
        write_each_rank(page->stream, c->view);
        xb_html(page->stream, "</details>\n");
    }
    xb_write_left_out(page->stream, cases, XB_MAX_CHARTED_CASES, "case");
    if (cases > 0)
        xb_html(page->stream, "</details>\n");
    return XB_OK;
}
