/* The page's frame and its tables. */
#include "analysis/report/page.h"

#include "analysis/history/views.h"
#include "base/integer.h"
#include "base/version.h"
#include "result/facts.h"
#include "result/links.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TABLE_ROWS = 2000 };

static const char head[] =
    "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
    "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<title>xbench report</title>\n<style>\n"
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2128;background:#fff;max-width:1120px;margin:auto;padding:0 "
    "14px 40px;overflow-wrap:anywhere}\n"
    "h2{margin:1.8em 0 .3em;border-bottom:1px solid #d0d7de} p,figcaption,small{color:#57606a} p{margin:.3em 0 .8em}\n"
    ".scroll{overflow:auto;max-height:80vh} table{border-collapse:collapse;font-size:14px;overflow-wrap:normal}\n"
    "th,td{padding:3px 9px;text-align:left;border-bottom:1px solid #eaeef2;vertical-align:top}\n"
    "th{position:sticky;top:0;background:#fff} "
    ".n{text-align:right;white-space:nowrap;font-variant-numeric:tabular-nums}\n"
    ".t{min-width:13em;overflow-wrap:anywhere} .bad{color:#b42318;font-weight:600}\n"
    ".s0{--c:#6e7781}.s1{--c:#0072b2}.s2{--c:#d55e00}.s3{--c:#00875f}.s4{--c:#b8588e}.s5{--c:#a87400}\n"
    ".s6{--c:#3494c9}.s7{--c:#5d3a9b}.s8{--c:#333}\n"
    ".badge{background:var(--c);color:#fff;border-radius:4px;padding:0 6px;white-space:nowrap}\n"
    ".rows{display:grid;grid-template-columns:minmax(0,2fr) minmax(0,3fr);gap:7px "
    "16px;font-size:13px;align-items:center}\n"
    ".plots{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(330px,100%),1fr));gap:16px}\n"
    ".plots.one{grid-template-columns:minmax(0,440px)} figure{margin:0} figcaption{font-size:13px;min-height:2.9em}\n"
    "@media(max-width:640px){.rows{grid-template-columns:minmax(0,1fr);gap:2px}.rows svg{margin-bottom:8px}}\n"
    "svg{display:block;width:100%;font-size:11px} text{fill:#57606a} .mark{fill:var(--c)} "
    ".dot{fill:var(--c);opacity:.45}\n"
    ".line{stroke:var(--c);fill:none;stroke-width:1.5} .rule{stroke:#d8dee4} .whisker{stroke:#000;stroke-width:2}\n"
    "h3{margin:1.2em 0 .2em;font-size:16px} .dashed{stroke-dasharray:5 4}\n"
    "details{border-bottom:1px solid #eaeef2;padding:4px 0} summary{cursor:pointer}\n"
    "</style></head><body>\n<h1>xbench report</h1>\n";

static xb_status write_verdict(const xb_page *page, const xb_stored_result *result, bool is_bad, xb_error *error) {
    char *description;
    XB_TRY(xb_describe_run(&result->run, &description, error));
    xb_html(page->stream, "<tr><td class='%s'>%s<td class='t'>%s<td class='t'>%s\n", is_bad ? "bad" : "",
            xb_outcome_of_run(&result->run), result->path, description);
    free(description);
    return XB_OK;
}

/* The files that are not simply valid come first, so that a long table cannot hide them. */
static xb_status write_verdicts(const xb_page *page, xb_error *error) {
    const xb_collection *results = page->ranking->results;
    xb_html(page->stream, "<div class='scroll' id='verdicts'><table><tr><th>Verdict<th>File<th>\n");
    for (int is_bad = 1; is_bad >= 0; is_bad--)
        for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
            if ((strcmp(xb_outcome_of_run(&r->run), "VALID") != 0) == is_bad)
                XB_TRY(write_verdict(page, r, is_bad, error));
    xb_html(page->stream, "</table></div>\n");
    return XB_OK;
}

static void mark_changes(const xb_page *page, const xb_run_view *run) {
    if (run->changes[0])
        xb_html(page->stream, " <span class='bad'>declared changes: %s</span>", run->changes);
}

static void write_ranking_row(const xb_page *page, size_t place) {
    const xb_ranking_row *row = &page->ranking->rows[place];
    const xb_run_view *run = row->run;
    const xb_rating *rating = &row->device->rating;
    const size_t families = page->ranking->rows->run->rules->family_count; /* as in the heading */
    if (row->place == 1)
        xb_html(page->stream, "<tr><td colspan='%zu'><b>Under %s</b>\n", 8 + families, row->terms.text);
    if (place > 0 && place == page->ranking->rated_count)
        xb_html(page->stream, "<tr><td colspan='%zu'><b>Without a rating</b>\n", 8 + families);
    xb_html(page->stream, "<tr><td>");
    xb_write_badge(page, place);
    xb_html(page->stream, "<td class='t'>%s, %s<br><small>%s</small>", row->device->name, row->device->backend,
            xb_system_of_run(run).text);
    mark_changes(page, run);
    if (run->is_rated) {
        const xb_ranking_row *best = row - (row->place - 1);
        xb_html(page->stream, "<td class='n'>%zu", row->place);
        xb_html(page->stream,
                "<td class='n s%zu'><b>%s</b><svg height='6' style='width:90px;margin-left:auto'><rect class='mark' "
                "height='6' width='%.1f%%'/></svg><td class='n'>%s",
                place < page->charted ? place + 1 : 0, xb_show_rate(rating->gbytes_per_second).text,
                100 * rating->gbytes_per_second / best->device->rating.gbytes_per_second,
                xb_show_percentage(rating->efficiency, 0).text);
        for (size_t i = 0; i < families; i++)
            xb_html(page->stream, "<td class='n'>%s", xb_show_rate(rating->families[i]).text);
        xb_html(page->stream, "<td class='n'>%s", rating->rules->id);
    } else {
        xb_error reason = {""};
        const bool has_reason = xb_is_nearly_rated(run) && xb_check_ratable(run, &reason) != XB_OK;
        xb_html(page->stream, "<td colspan='%zu' class='t'>not rated%s%s", 4 + families, has_reason ? ": " : "",
                reason.message);
    }
    xb_html(page->stream, "<td class='n'>%s%zu<td class='t'>%s\n", run->is_per_rank ? "each of " : "",
            (size_t)run->ranks, row->path);
}

static void write_ratings(const xb_page *page) {
    xb_html(page->stream,
            "<h2 id='ratings'>Ratings</h2><p>In GB/s. Places are among runs with the same rules, mode and ranks. "
            "The numbers and colours are those of the charts");
    if (page->charted < page->ranking->count)
        xb_html(page->stream, ", which show the first %zu of %zu; report on fewer files to see others", page->charted,
                page->ranking->count);
    xb_html(page->stream, ".</p>\n<div class='scroll'><table><tr><th><th>System<th class='n'>Place<th class='n'>Rating"
                          "<th class='n'>Of triad");
    const xb_rules *rules = page->ranking->rows->run->rules;
    for (size_t f = 0; f < rules->family_count; f++)
        xb_html(page->stream, "<th class='n'>%s", rules->families[f].title);
    xb_html(page->stream, "<th class='n'>Rules<th class='n'>Ranks<th>File\n");
    for (size_t place = 0; place < page->ranking->count; place++)
        write_ranking_row(page, place);
    xb_html(page->stream, "</table></div>\n");
}

static void write_case_row(const xb_page *page, const xb_listed_case *c, bool has_via, bool has_energy) {
    const xb_case_view *view = c->view;
    xb_html(page->stream, "<tr><td>");
    xb_write_badge(page, c->source);
    xb_html(page->stream,
            "<td class='t'>%s <small>%s</small><td class='n'>%s<td class='n'>%s<td class='n'>%s<td class='n'>%s",
            xb_name_matched_case(c, NULL).text, view->label, xb_show_seconds(view->figures.seconds.median).text,
            xb_show_rate(view->figures.gflops).text, xb_show_rate(view->figures.gbytes_per_second).text,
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
    if (page->ranking->rows[c->source].run->changes[0])
        xb_html(page->stream, ", <span class='bad'>declared changes</span>");
    xb_html(page->stream, "\n");
}

static void write_cases(const xb_page *page) {
    const size_t rows = xb_min(page->cases.count, MAX_TABLE_ROWS);
    bool has_via = false, has_energy = false;
    for (size_t i = 0; i < rows; i++) {
        has_via |= xb_show_via(page->cases.cases[i].view).text[0] != '\0';
        has_energy |= page->cases.cases[i].view->has_energy;
    }
    xb_html(page->stream, "<h2 id='cases'>Cases</h2>\n");
    if (rows < page->cases.count)
        xb_html(page->stream, "<p>The first %zu of %zu. The CSV report has them all.</p>\n", rows, page->cases.count);
    xb_html(page->stream, "<div class='scroll'><table><tr><th><th>Case<th class='n'>Median<th class='n'>GFLOP/s<th "
                          "class='n'>GB/s<th class='n'>Of triad");
    if (has_via)
        xb_html(page->stream, "<th>Via");
    xb_html(page->stream, has_energy ? "<th class='n'>GB/J<th>Check\n" : "<th>Check\n");
    for (size_t i = 0; i < rows; i++)
        write_case_row(page, &page->cases.cases[i], has_via, has_energy);
    xb_html(page->stream, "</table></div>\n");
}

static void write_provenance(const xb_page *page) {
    xb_html(page->stream, "<h2 id='provenance'>Provenance</h2>\n");
    for (size_t place = 0; place < page->ranking->count; place++) {
        const xb_ranking_row *row = &page->ranking->rows[place];
        const xb_run_view *run = row->run;
        const cJSON *fact;
        cJSON *facts = xb_list_facts(run, row->device->backend);
        xb_html(page->stream, page->ranking->count == 1 ? "<details open><summary>" : "<details><summary>");
        xb_write_badge(page, place);
        xb_html(page->stream, " %s, %s: %s, %s%s", row->device->name, row->device->backend, xb_system_of_run(run).text,
                run->started, run->is_complete ? "" : ", incomplete");
        mark_changes(page, run);
        xb_html(page->stream, "</summary><table>\n<tr><td>file<td class='t'>%s<tr><td>sha256<td class='t'>%s\n",
                row->path, run->sha256);
        cJSON_ArrayForEach (fact, facts) {
            xb_html(page->stream, "<tr><td class='t'>%s<td class='t'>%s\n", fact->string, fact->valuestring);
        }
        xb_html(page->stream, "</table></details>\n");
        cJSON_Delete(facts);
    }
}

static xb_status write_page(xb_page *page, xb_error *error) {
    for (size_t i = 0; i < page->charted; i++) {
        const xb_ranking_row *row = &page->ranking->rows[i];
        XB_TRY(xb_list_cases(&page->cases, row->run, row->device->backend, i, error));
    }
    xb_match_cases(&page->cases);
    const size_t files = page->ranking->results->count;
    fputs(head, page->stream);
    xb_html(page->stream,
            "<p>%zu result file%s, verified by xbench " XB_VERSION ". GB/s counts compulsory bytes.</p>\n", files,
            xb_plural((double)files));
    XB_TRY(write_verdicts(page, error));
    XB_TRY(xb_write_history_section(page->ranking->results, page->stream, error));
    write_ratings(page);
    XB_TRY(xb_write_device_tables(page, error));
    XB_TRY(xb_write_studies(page, error));
    XB_TRY(xb_write_shares(page, error));
    XB_TRY(xb_write_scaling(page, error));
    XB_TRY(xb_write_roofline(page, error));
    XB_TRY(xb_write_distributions(page, error));
    xb_write_ranks(page);
    XB_TRY(xb_write_rank_tables(page, error));
    xb_write_links(page);
    xb_write_soaks(page);
    write_cases(page);
    write_provenance(page);
    fputs("</body></html>\n", page->stream);
    return xb_json_check_memory(error);
}

xb_status xb_write_html_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    xb_page page = {stream, ranking, .charted = xb_min(ranking->count, XB_MAX_CHARTED)};
    const xb_status status = write_page(&page, error);
    xb_free_case_list(&page.cases);
    return status;
}
