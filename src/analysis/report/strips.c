/* Charts with a row for each case. Their x is in percent of the width, so their text keeps its size on any screen. */
#include "analysis/report/plot.h"

#include "base/integer.h"

#include <math.h>
#include <stdlib.h>

enum { LANE = 13, MAX_DOTS = 120 };

typedef struct {
    double min, max, step;
} scale;

/* A value's x, from 5% to 85%. The rest of the width is for labels. */
static double across(scale s, double value) {
    return 5 + 80 * (fmin(fmax(value, s.min), s.max) - s.min) / (s.max - s.min);
}

/* A scale from 0 to at least `max`, in at most so many steps. */
static scale scale_to(double max, double steps) {
    const double step = xb_tick_step(max / steps);
    return (scale){0, step * ceil(max / step - 1e-9), step};
}

static void write_grid_lines(FILE *stream, scale s, bool has_labels) {
    for (int i = 0; s.min + i * s.step < s.max + s.step / 2; i++) {
        const double value = s.min + i * s.step;
        if (has_labels)
            xb_html(stream, "<text x='%.1f%%' y='11' text-anchor='middle'>%.5g%%</text>", across(s, value),
                    100 * value);
        else
            xb_html(stream, "<line class='rule' x1='%.1f%%' x2='%.1f%%' y2='100%%'/>", across(s, value),
                    across(s, value));
    }
}

static void open_rows(FILE *stream, scale s) {
    xb_html(stream, "<div class='rows'><div></div><svg height='14'>");
    write_grid_lines(stream, s, true);
    xb_html(stream, "</svg>\n");
}

static void open_row(FILE *stream, const xb_shown_case *c, size_t lanes, scale s) {
    xb_html(stream, "<div>%s <small>%s</small></div><svg role='img' height='%zu'>", xb_title_case(c).text,
            xb_section_of(c), LANE * lanes);
    write_grid_lines(stream, s, false);
}

static void close_rows(FILE *stream, size_t rows) {
    xb_html(stream, "</div>\n");
    xb_write_left_out(stream, rows, XB_MAX_CHARTED_CASES, "case");
}

static bool has_samples(const xb_shown_case *c) {
    return c->is_median && c->view->figures.status == XB_CASE_VALID;
}

static xb_status write_samples(const xb_page *page, const xb_shown_case *c, size_t top, scale s, xb_error *error) {
    const xb_statistics *seconds = &c->view->figures.seconds;
    const double median = seconds->median;
    const double q1 = seconds->q1 / median - 1, q3 = seconds->q3 / median - 1;
    size_t count;
    double *samples = xb_json_flatten(c->view->samples, &count);
    if (!samples)
        return XB_OUT_OF_MEMORY(error);
    xb_html(page->stream, "<g class='s%zu'><title>%s: %zu sample%s, from %s to %s</title>", xb_colour_of(c->machine),
            xb_label_of(page, c->machine), count, xb_plural((double)count), xb_show_seconds(seconds->min).text,
            xb_show_seconds(seconds->max).text);
    for (size_t i = 0; i < count; i++)
        if (i % xb_ceil_div(count, MAX_DOTS) == 0)
            xb_html(page->stream, "<circle class='dot' cx='%.1f%%' cy='%zu' r='2'/>",
                    across(s, samples[i] / median - 1), top + 4 + i % 6);
    xb_html(page->stream,
            "<rect class='line' x='%.2f%%' y='%zu' width='%.2f%%' height='10'/><text x='100%%' y='%zu' "
            "text-anchor='end'>%s</text></g>",
            across(s, q1), top + 1, across(s, q3) - across(s, q1), top + 11, xb_show_seconds(median).text);
    free(samples);
    return XB_OK;
}

/* A row for each case, with a lane for each machine. */
static xb_status write_sample_rows(const xb_page *page, scale s, xb_error *error) {
    const xb_shown_case *const last = page->shown.cases + page->shown.count;
    size_t rows = 0;
    open_rows(page->stream, s);
    for (const xb_shown_case *first = page->shown.cases, *end; first < last; first = end) {
        size_t lanes = 0, lane = 0;
        for (end = first; end < last && end->listed->match == first->listed->match; end++)
            lanes += has_samples(end);
        if (lanes == 0 || ++rows > XB_MAX_CHARTED_CASES)
            continue;
        open_row(page->stream, first, lanes, s);
        for (const xb_shown_case *c = first; c < end; c++)
            if (has_samples(c))
                XB_TRY(write_samples(page, c, LANE * lane++, s, error));
        xb_html(page->stream, "</svg>\n");
    }
    close_rows(page->stream, rows);
    return XB_OK;
}

xb_status xb_write_distributions(const xb_page *page, xb_error *error) {
    double reach = -1;
    XB_FOR_SHOWN (c, &page->shown) {
        const xb_statistics *seconds = &c->view->figures.seconds;
        reach = fmax(reach, 2 * (seconds->q3 - seconds->q1) / seconds->median);
    }
    if (reach < 0)
        return XB_OK;
    scale s = scale_to(fmin(fmax(reach, 0.01), 1), 2);
    s.min = -s.max;
    xb_html(page->stream, "<p>The time of each sample against its case's median, with a box for the quartiles. Samples "
                          "beyond the scale stand at its end. Of repeats, this is the median launch.</p>\n");
    xb_write_legend(page);
    return write_sample_rows(page, s, error);
}

/* Ranks go down the strip in their order. A slow one is ringed. Of many ranks, those are left out whose dot another
   would hide, which bounds the page. */
static void write_rank_dots(FILE *stream, const xb_shown_case *c, scale s) {
    enum { BANDS = 11, PERCENTS = 100 };
    bool is_taken[BANDS][PERCENTS][2] = {0};
    const size_t count = c->view->each_count;
    open_row(stream, c, 2, s);
    xb_html(stream, "<g class='s%zu'>", xb_colour_of(c->machine));
    for (const xb_figures *rank = c->view->each; rank < c->view->each + count; rank++) {
        const double share = rank->fraction_of_median, y = 3 + 20 * (rank->rank + 0.5) / (double)count;
        if (isnan(share))
            continue;
        bool *spot = &is_taken[(size_t)(rank - c->view->each) * BANDS / count][(int)across(s, share)][rank->is_slow];
        if (*spot && count > MAX_DOTS)
            continue;
        *spot = true;
        xb_html(stream, rank->is_slow ? "<circle class='mark whisker' r='4'" : "<circle class='dot' r='3'");
        xb_html(stream, " cx='%.1f%%' cy='%.0f'><title>rank %.0f on %s: %s</title></circle>", across(s, share), y,
                rank->rank, rank->host, xb_show_percentage(share, 1).text);
    }
    xb_html(stream, "</g></svg>\n");
}

static void write_suspect_ranks(const xb_page *page) {
    size_t rows = 0;
    XB_FOR_SHOWN (c, &page->shown) {
        for (const xb_figures *rank = c->view->each; rank < c->view->each + c->view->each_count; rank++) {
            if (!(rank->is_slow || xb_went_wrong(rank->status)) || ++rows > XB_MAX_CHARTED_CASES)
                continue;
            if (rows == 1)
                xb_html(page->stream, "<div class='scroll'><table><tr><th "
                                      "class='n'>Rank<th>Host<th>Device<th>Case<th>Is<th class='n'>Of median<th>\n");
            xb_html(page->stream,
                    "<tr><td class='n'>%.0f<td>%s<td class='t'>%s %s<td class='t'>%s<td class='bad'>%s<td "
                    "class='n'>%s<td>",
                    rank->rank, rank->host, rank->device, rank->pci_address, xb_title_case(c).text,
                    rank->is_slow ? "slow" : xb_status_names[rank->status],
                    xb_show_percentage(rank->fraction_of_median, 0).text);
            xb_write_origin(page, c->machine, c->result);
        }
    }
    xb_html(page->stream, rows > 0 ? "</table>" : "<div><p>No rank of the charted runs is shown to be slow.</p>");
    close_rows(page->stream, rows);
}

static void write_rank_chart(const xb_page *page) {
    double min = NAN, max = NAN;
    XB_FOR_SHOWN (c, &page->shown) {
        for (const xb_figures *rank = c->view->each; rank < c->view->each + c->view->each_count; rank++) {
            min = fmin(fmin(min, 0.95), rank->fraction_of_median);
            max = fmax(fmax(max, 1.05), rank->fraction_of_median);
        }
    }
    if (isnan(min))
        return;
    const double step = xb_tick_step((fmin(max, 2) - min) / 5);
    const scale s = {step * floor(min / step + 1e-9), step * ceil(fmin(max, 2) / step - 1e-9), step};
    xb_html(page->stream, "<p>Where every rank ran a case by itself, its speed against the median rank's. Slow ones "
                          "are ringed.</p>\n");
    xb_write_legend(page);
    open_rows(page->stream, s);
    size_t rows = 0;
    XB_FOR_SHOWN (c, &page->shown) {
        if (c->view->each_count > 0 && ++rows <= XB_MAX_CHARTED_CASES)
            write_rank_dots(page->stream, c, s);
    }
    close_rows(page->stream, rows);
    write_suspect_ranks(page);
}

xb_status xb_write_ranks(const xb_page *page, xb_error *error) {
    write_rank_chart(page);
    return xb_write_rank_tables(page, error);
}
