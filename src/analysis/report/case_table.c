/* The page's table of cases. */
#include "analysis/report/page.h"

#include "base/integer.h"
#include "result/links.h"

enum { MAX_TABLE_ROWS = 2000 };

static void write_case_row(const xb_page *page, const xb_shown_case *c, bool has_via, bool has_energy) {
    const xb_case_view *view = c->view;
    xb_html(page->stream, "<tr><td class='t'>%s <small>%s</small><td class='t'>",
            xb_name_matched_case(c->listed, NULL).text, view->label);
    xb_write_machine(page, c->machine);
    xb_html(page->stream, "<td class='n'>%s<td class='n'>%s<td class='n'>%s<td class='n'>%s",
            xb_show_seconds(view->figures.seconds.median).text, xb_show_rate(view->figures.gflops).text,
            xb_show_rate(view->figures.gbytes_per_second).text,
            xb_show_percentage(view->figures.fraction_of_triad, 0).text);
    if (has_via)
        xb_html(page->stream, "<td>%s", xb_show_via(view).text);
    if (has_energy)
        xb_html(page->stream, "<td class='n'>%s", xb_show_rate(view->gbytes_per_joule).text);
    const bool is_bad = xb_went_wrong(view->figures.status);
    xb_html(page->stream, "<td class='t%s'>%s%s%s", is_bad ? " bad" : "", xb_status_names[view->figures.status],
            view->reason[0] ? ": " : "", view->reason);
    if (view->figures.merit > 0)
        xb_html(page->stream, ", %s %s GFLOP/s", view->definition->merit.title, xb_show_rate(view->figures.merit).text);
    if (!isnan(view->host_sum_seconds))
        xb_html(page->stream, ", %s", xb_show_host_sums(view).text);
    for (const cJSON *flag = view->flag_names->child; flag; flag = flag->next)
        xb_html(page->stream, ", %s", flag->valuestring);
    xb_html(page->stream, "<td class='t'>%s\n", c->result->path);
}

xb_status xb_write_cases(const xb_page *page, xb_error *error) {
    (void)error;
    const size_t rows = xb_min(page->shown.count, MAX_TABLE_ROWS);
    bool has_via = false, has_energy = false;
    for (size_t i = 0; i < rows; i++) {
        has_via |= xb_show_via(page->shown.cases[i].view).text[0] != '\0';
        has_energy |= page->shown.cases[i].view->has_energy;
    }
    xb_html(page->stream, "<p>Of repeats, the median launch and any with something amiss. The CSV report has every "
                          "case of every file.</p>\n");
    xb_html(page->stream,
            "<div class='scroll'><table><tr><th>Case<th>Machine<th class='n'>Median<th class='n'>GFLOP/s<th "
            "class='n'>GB/s<th class='n'>Of triad");
    if (has_via)
        xb_html(page->stream, "<th>Via");
    xb_html(page->stream, has_energy ? "<th class='n'>GB/J<th>Check<th>File\n" : "<th>Check<th>File\n");
    for (size_t i = 0; i < rows; i++)
        write_case_row(page, &page->shown.cases[i], has_via, has_energy);
    xb_html(page->stream, "</table></div>\n");
    xb_write_left_out(page->stream, page->shown.count, MAX_TABLE_ROWS, "case");
    return XB_OK;
}
