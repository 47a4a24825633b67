/* The HTML report: one file with inline SVG, and neither scripts nor links to elsewhere. */
#ifndef XB_ANALYSIS_REPORT_PAGE_H
#define XB_ANALYSIS_REPORT_PAGE_H

#include "analysis/history/history.h"
#include "analysis/report/shown_cases.h"
#include "base/table.h"

/* Limits of the charts: more cases or plots would make the page too long. */
enum { XB_MAX_CHARTED_CASES = 200, XB_MAX_PLOTS = 24 };

typedef struct {
    FILE *stream;
    const xb_ranking *ranking;
    xb_machine_list all;
    size_t charted;       /* the charts show so many machines, from the first */
    xb_shown_cases shown; /* the cases of those machines */
    xb_history history;
} xb_page;

/* Like fprintf, but every %s is masked and escaped, so that it stays text between tags and in quoted attributes. It
   knows only %s, %zu, %% and the conversions of a double. */
void xb_html(FILE *stream, const char *format, ...) XB_PRINTF(2);

/* The n of the CSS class sn, which gives a machine its colour. 0 is grey. */
static inline size_t xb_colour_of(size_t machine) {
    return machine < XB_MAX_CHARTED ? machine + 1 : 0;
}

static inline const char *xb_label_of(const xb_page *page, size_t machine) {
    return page->all.machines[machine].label.text;
}

/* A machine's colour and label. */
void xb_write_machine(const xb_page *page, size_t machine);

/* Opens the first cell of a row in a grid of class `bars`, with the machine's label. */
void xb_open_bar_row(const xb_page *page, size_t machine);

/* The machine of a launch if the page has several, and its file if the machine has repeats. */
void xb_write_origin(const xb_page *page, size_t machine, const xb_stored_result *launch);

/* Which colour is which machine, if there are several. */
void xb_write_legend(const xb_page *page);

/* Says how many of `count` things are beyond the limit, if any are. */
void xb_write_left_out(FILE *stream, size_t count, size_t limit, const char *noun);

/* Writes a table of text, and empties it. Figures that begin with "slow" are red. */
xb_status xb_write_table(FILE *stream, xb_table *table, size_t heading_rows, xb_error *error);

/* A bar in a grid of class `bars`, with a black line from `low` to `high` unless they are NaN. All are shares of the
   full length. */
void xb_write_bar(FILE *stream, size_t machine, double length, double low, double high);

/* A ratio of speeds, with as many digits as can matter. */
xb_string xb_show_ratio(double ratio);

/* A ratio above 1 in words, as in "12% faster than" or "3.41 times as fast as". */
xb_string xb_show_lead(double ratio);

/* The parts of the findings, and the sections. Each writes nothing if there is nothing to show. */
typedef xb_status xb_part_writer(const xb_page *page, xb_error *error);
xb_part_writer xb_write_verdicts, xb_write_leaders, xb_write_contests, xb_write_efficiencies, xb_write_warnings;
xb_part_writer xb_write_speeds, xb_write_league, xb_write_device_tables, xb_write_studies, xb_write_roofline;
xb_part_writer xb_write_size_curves, xb_write_vector_curves, xb_write_ranks, xb_write_links, xb_write_soaks;
xb_part_writer xb_write_history, xb_write_distributions, xb_write_cases, xb_write_provenance;

/* The end of the section on ranks. */
xb_part_writer xb_write_rank_tables;

extern const char xb_page_style[];

#endif
