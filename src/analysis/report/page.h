/* The HTML report: one file with inline SVG, and neither scripts nor links to elsewhere. */
#ifndef XB_ANALYSIS_REPORT_PAGE_H
#define XB_ANALYSIS_REPORT_PAGE_H

#include "analysis/report/report.h"
#include "result/matching.h"

/* Limits of the charts: more rows could not be told apart, and more cases or plots would make the page too long. */
enum { XB_MAX_CHARTED = 8, XB_MAX_CHARTED_CASES = 200, XB_MAX_PLOTS = 24 };

typedef struct {
    FILE *stream;
    const xb_ranking *ranking;
    size_t charted;     /* how many rows the charts show. Row n has the CSS class sn, which gives its colour. */
    xb_case_list cases; /* the cases of those rows, matched; a case's source is its row */
} xb_page;

/* Like fprintf, but every %s is masked and escaped, so that it stays text between tags and in quoted attributes. It
   knows only %s, %zu, %% and the conversions of a double. */
void xb_html(FILE *stream, const char *format, ...) XB_PRINTF(2);

/* A row's number, on its colour if it is charted. */
void xb_write_badge(const xb_page *page, size_t row);

/* The sections that have charts. Each writes nothing if there is nothing to show. */
xb_status xb_write_shares(const xb_page *page, xb_error *error);
xb_status xb_write_scaling(const xb_page *page, xb_error *error);
xb_status xb_write_studies(const xb_page *page, xb_error *error);
xb_status xb_write_roofline(const xb_page *page, xb_error *error);
xb_status xb_write_distributions(const xb_page *page, xb_error *error);
void xb_write_ranks(const xb_page *page);
xb_status xb_write_device_tables(const xb_page *page, xb_error *error);
xb_status xb_write_rank_tables(const xb_page *page, xb_error *error);
void xb_write_links(const xb_page *page);
void xb_write_soaks(const xb_page *page);

#endif
