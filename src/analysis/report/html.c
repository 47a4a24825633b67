/* The page's frame: the findings, the contents and the sections. */
#include "analysis/report/page.h"

#include "base/integer.h"
#include "base/version.h"

#include <stdlib.h>

static const struct {
    const char *id, *title;
    xb_part_writer *write;
    bool is_folded;
} sections[] = {
    {"speeds", "Speed, case by case", xb_write_speeds, false},
    {"ratings", "League table", xb_write_league, false},
    {"devices", "Devices", xb_write_device_tables, false},
    {"scaling", "Scaling", xb_write_studies, false},
    {"ranks", "Ranks", xb_write_ranks, false},
    {"links", "Links", xb_write_links, false},
    {"history", "History", xb_write_history, false},
    {"roofline", "Roofline", xb_write_roofline, false},
    {"soaks", "Sustained load", xb_write_soaks, false},
    {"size", "Speed against size", xb_write_size_curves, true},
    {"vectors", "Speed against vectors", xb_write_vector_curves, true},
    {"samples", "Samples", xb_write_distributions, true},
    {"cases", "Table of cases", xb_write_cases, true},
    {"provenance", "Provenance", xb_write_provenance, true},
};

/* The sections are written to memory first, so that the contents list only those that have something to show. */
static xb_status draft(xb_page page, xb_part_writer *write, char **text, xb_error *error) {
    size_t length;
    page.stream = open_memstream(text, &length);
    if (!page.stream)
        return XB_OUT_OF_MEMORY(error);
    const xb_status status = write(&page, error);
    const bool is_cut = ferror(page.stream);
    return (fclose(page.stream) != 0 || is_cut || !*text) && status == XB_OK ? XB_OUT_OF_MEMORY(error) : status;
}

static void write_head(const xb_page *page) {
    const size_t files = page->ranking->results->count;
    fprintf(page->stream,
            "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
            "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
            "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            "<title>xbench report</title>\n<style>\n%s</style></head><body>\n",
            xb_page_style);
    xb_html(page->stream,
            "<header><h1>xbench report</h1><p>%zu result file%s, verified by xbench " XB_VERSION
            ". GB/s counts the bytes that a problem must move.</p></header>\n",
            files, xb_plural((double)files));
}

static xb_status write_findings(const xb_page *page, xb_error *error) {
    xb_html(page->stream, "<section id='findings'>\n");
    XB_TRY(xb_write_verdicts(page, error));
    XB_TRY(xb_write_leaders(page, error));
    XB_TRY(xb_write_contests(page, error));
    XB_TRY(xb_write_efficiencies(page, error));
    XB_TRY(xb_write_warnings(page, error));
    xb_html(page->stream, "</section>\n");
    return XB_OK;
}

static void write_sections(const xb_page *page, char *const *texts) {
    xb_html(page->stream, "<nav><b>Contents</b>");
    for (size_t i = 0; i < XB_COUNT(sections); i++)
        if (texts[i][0])
            xb_html(page->stream, " <a href='#%s'>%s</a>", sections[i].id, sections[i].title);
    xb_html(page->stream, "</nav>\n");
    if (page->charted < page->all.count)
        xb_html(page->stream,
                "<p>The charts show the first %zu of %zu machines. Report on fewer files to see others.</p>\n",
                page->charted, page->all.count);
    for (size_t i = 0; i < XB_COUNT(sections); i++)
        if (texts[i][0])
            fprintf(page->stream, "<details class='section'%s><summary><h2 id='%s'>%s</h2></summary>\n%s</details>\n",
                    sections[i].is_folded ? "" : " open", sections[i].id, sections[i].title, texts[i]);
}

static xb_status write_page(xb_page *page, char **texts, xb_error *error) {
    XB_TRY(xb_list_machines(page->ranking, &page->all, error));
    page->charted = xb_min(page->all.count, XB_MAX_CHARTED);
    XB_TRY(xb_choose_cases(page->all.machines, page->charted, &page->shown, error));
    XB_TRY(xb_trace_history(page->ranking->results, &page->history, error));
    for (size_t i = 0; i < XB_COUNT(sections); i++)
        XB_TRY(draft(*page, sections[i].write, &texts[i], error));
    write_head(page);
    XB_TRY(write_findings(page, error));
    write_sections(page, texts);
    fputs("</body></html>\n", page->stream);
    return xb_json_check_memory(error);
}

xb_status xb_write_html_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    xb_page page = {.stream = stream, .ranking = ranking};
    char *texts[XB_COUNT(sections)] = {0};
    const xb_status status = write_page(&page, texts, error);
    for (size_t i = 0; i < XB_COUNT(sections); i++)
        free(texts[i]);
    xb_free_history(&page.history);
    xb_free_shown_cases(&page.shown);
    xb_free_machines(&page.all);
    return status;
}
