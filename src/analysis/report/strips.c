/* Charts with a row for each case. Their x is in percent of the width, so their text keeps its size on any screen. */
#include "analysis/report/page.h"

#include "base/integer.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { LANE = 13, MAX_DOTS = 120 };

typedef struct {
    double min, max, step;
} scale;

/* The rest of the width is for a figure. */
static double across(scale s, double value) {
    return 5 + 80 * (fmin(fmax(value, s.min), s.max) - s.min) / (s.max - s.min);
}

/* From 0, in up to 6 steps of 1, 2 or 5 times a power of ten. */
static scale scale_to(double max, double steps) {
    const double unit = pow(10, floor(log10(max / steps))), rough = max / steps / unit;
    const double step = unit * (rough <= 1 ? 1 : rough <= 2 ? 2 : rough <= 5 ? 5 : 10);
    return (scale){0, step * ceil(max / step - 1e-9), step};
}

static void write_rules(FILE *stream, scale s, bool has_labels) {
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
    write_rules(stream, s, true);
    xb_html(stream, "</svg>\n");
}

static void open_row(FILE *stream, const xb_listed_case *c, size_t lanes, scale s) {
    xb_html(stream, "<div>%s <small>%s</small></div><svg role='img' height='%zu'>", c->name,
            cJSON_IsTrue(xb_json_get(c->entry, "ceiling")) ? "" : xb_json_text(c->entry, "label"), LANE * lanes);
    write_rules(stream, s, false);
}

static void close_rows(FILE *stream, size_t rows) {
    xb_html(stream, "</div>\n");
    if (rows > XB_MAX_CHARTED_CASES)
        xb_html(stream, "<p>This leaves out %zu more case%s.</p>\n", rows - XB_MAX_CHARTED_CASES,
                xb_plural((double)(rows - XB_MAX_CHARTED_CASES)));
}

static size_t count_with(xb_match match, const char *key) {
    size_t count = 0;
    for (const xb_listed_case *c = match.first; c < match.end; c++)
        count += xb_json_number(c->entry, key) >= 0;
    return count;
}

/* The share at one end of the interval of the times. */
static double share_at(const cJSON *entry, int end) {
    const cJSON *seconds = xb_json_get(entry, "seconds");
    return xb_json_number(entry, "fraction_of_triad") * xb_json_number(seconds, "median") /
           xb_json_element(xb_json_get(seconds, "ci95"), end);
}

static void write_share(FILE *stream, const xb_listed_case *c, size_t top, scale s) {
    const double share = xb_json_number(c->entry, "fraction_of_triad"), low = share_at(c->entry, 1),
                 high = share_at(c->entry, 0);
    xb_html(stream,
            "<g class='s%zu'><title>%zu: %s, %s GB/s</title><rect class='mark' x='5%%' y='%zu' width='%.2f%%' "
            "height='11'/>",
            c->source + 1, c->source + 1, xb_json_text(c->entry, "backend"),
            xb_show_rate(xb_json_number(c->entry, "gbytes_per_second")).text, top + 1, across(s, share) - 5);
    if (!isnan(low))
        xb_html(stream, "<line class='whisker' stroke-linecap='square' x1='%.2f%%' x2='%.2f%%' y1='%zu.5' y2='%zu.5'/>",
                across(s, low), across(s, high), top + 6, top + 6);
    xb_html(stream, "<text y='%zu'>%zu</text><text x='%.1f%%' dx='5' y='%zu'>%s</text></g>", top + 11, c->source + 1,
            across(s, fmax(share, high)), top + 11, xb_show_percentage(share, 0).text);
}

void xb_write_shares(const xb_page *page) {
    double max = 0;
    for (size_t i = 0; i < page->cases.count; i++)
        max = fmax(max, xb_json_number(page->cases.cases[i].entry, "fraction_of_triad"));
    if (max == 0)
        return;
    const scale s = scale_to(fmin(max, 3), 6);
    xb_html(page->stream, "<h2 id='shares'>Share of triad</h2><p>Each case against the triad of its own run and "
                          "backend. The black lines are 95%% "
                          "intervals within one process. What fits in the cache can pass 100%%.</p>\n");
    open_rows(page->stream, s);
    size_t rows = 0;
    XB_FOR_MATCHES (match, &page->cases) {
        const size_t lanes = count_with(match, "fraction_of_triad");
        if (lanes == 0 || ++rows > XB_MAX_CHARTED_CASES)
            continue;
        open_row(page->stream, match.first, lanes, s);
        size_t lane = 0;
        for (const xb_listed_case *c = match.first; c < match.end; c++)
            if (xb_json_number(c->entry, "fraction_of_triad") >= 0)
                write_share(page->stream, c, LANE * lane++, s);
        xb_html(page->stream, "</svg>\n");
    }
    close_rows(page->stream, rows);
}

static xb_status write_samples(FILE *stream, const xb_listed_case *c, size_t top, scale s, xb_error *error) {
    const cJSON *seconds = xb_json_get(c->entry, "seconds");
    const double median = xb_json_number(seconds, "median");
    const double q1 = xb_json_number(seconds, "q1") / median - 1, q3 = xb_json_number(seconds, "q3") / median - 1;
    size_t count;
    double *samples = xb_json_flatten(xb_json_get(seconds, "samples"), &count);
    if (!samples)
        return XB_OUT_OF_MEMORY(error);
    xb_html(stream, "<g class='s%zu'><title>%zu: %zu sample%s, from %s to %s</title>", c->source + 1, c->source + 1,
            count, xb_plural((double)count), xb_show_seconds(xb_json_number(seconds, "min")).text,
            xb_show_seconds(xb_json_number(seconds, "max")).text);
    for (size_t i = 0; i < count; i++)
        if (i % xb_ceil_div(count, MAX_DOTS) == 0)
            xb_html(stream, "<circle class='dot' cx='%.1f%%' cy='%zu' r='2'/>", across(s, samples[i] / median - 1),
                    top + 4 + i % 6);
    xb_html(stream,
            "<rect class='line' x='%.2f%%' y='%zu' width='%.2f%%' height='10'/><text y='%zu'>%zu</text><text x='100%%' "
            "y='%zu' text-anchor='end'>%s</text></g>",
            across(s, q1), top + 1, across(s, q3) - across(s, q1), top + 11, c->source + 1, top + 11,
            xb_show_seconds(median).text);
    free(samples);
    return XB_OK;
}

xb_status xb_write_distributions(const xb_page *page, xb_error *error) {
    double reach = -1;
    for (size_t i = 0; i < page->cases.count; i++) {
        const cJSON *seconds = xb_json_get(page->cases.cases[i].entry, "seconds");
        reach = fmax(reach, 2 * (xb_json_number(seconds, "q3") - xb_json_number(seconds, "q1")) /
                                xb_json_number(seconds, "median"));
    }
    if (reach < 0)
        return XB_OK;
    scale s = scale_to(fmin(fmax(reach, 0.01), 1), 2);
    s.min = -s.max;
    xb_html(page->stream, "<h2 id='samples'>Samples</h2><p>The time of each sample against its case's median, with a "
                          "box for the quartiles. "
                          "Samples beyond the scale stand at its end.</p>\n");
    open_rows(page->stream, s);
    size_t rows = 0;
    XB_FOR_MATCHES (match, &page->cases) {
        const size_t lanes = count_with(match, "gflops");
        if (lanes == 0 || ++rows > XB_MAX_CHARTED_CASES)
            continue;
        open_row(page->stream, match.first, lanes, s);
        size_t lane = 0;
        for (const xb_listed_case *c = match.first; c < match.end; c++)
            if (xb_json_number(c->entry, "gflops") >= 0)
                XB_TRY(write_samples(page->stream, c, LANE * lane++, s, error));
        xb_html(page->stream, "</svg>\n");
    }
    close_rows(page->stream, rows);
    return XB_OK;
}

/* Ranks go down the strip in their order. A slow one is ringed. */
static void write_rank_dots(FILE *stream, const xb_listed_case *c, scale s) {
    const cJSON *each = xb_json_get(c->entry, "each"), *rank;
    const double count = cJSON_GetArraySize(each);
    double number = 0;
    open_row(stream, c, 3, s);
    xb_html(stream, "<g class='s%zu'><text y='24'>%zu</text>", c->source + 1, c->source + 1);
    cJSON_ArrayForEach (rank, each) {
        const double share = xb_json_number(rank, "fraction_of_median"), y = 3 + 33 * (number++ + 0.5) / count;
        if (isnan(share))
            continue;
        xb_html(stream, cJSON_IsTrue(xb_json_get(rank, "slow")) ? "<circle class='mark whisker' r='4'"
                                                                : "<circle class='dot' r='3'");
        xb_html(stream, " cx='%.1f%%' cy='%.0f'><title>rank %.0f on %s: %s</title></circle>", across(s, share), y,
                xb_json_number(rank, "rank"), xb_json_text(rank, "host"), xb_show_percentage(share, 1).text);
    }
    xb_html(stream, "</g></svg>\n");
}

static void write_suspect_ranks(const xb_page *page) {
    size_t rows = 0;
    for (const xb_listed_case *c = page->cases.cases; c < page->cases.cases + page->cases.count; c++) {
        const cJSON *rank;
        cJSON_ArrayForEach (rank, xb_json_get(c->entry, "each")) {
            const bool is_slow = cJSON_IsTrue(xb_json_get(rank, "slow"));
            if (!(is_slow || xb_json_is(rank, "status", "invalid") || xb_json_is(rank, "status", "failed")) ||
                ++rows > XB_MAX_CHARTED_CASES)
                continue;
            if (rows == 1)
                xb_html(page->stream, "<div class='scroll'><table><tr><th><th "
                                      "class='n'>Rank<th>Host<th>Device<th>Case<th>Is<th class='n'>Of median\n");
            xb_html(page->stream, "<tr><td>");
            xb_write_badge(page, c->source);
            xb_html(page->stream,
                    "<td class='n'>%.0f<td class='t'>%s<td class='t'>%s %s<td class='t'>%s<td class='bad'>%s<td "
                    "class='n'>%s\n",
                    xb_json_number(rank, "rank"), xb_json_text(rank, "host"), xb_json_text(rank, "device"),
                    xb_json_text(rank, "pci_address"), c->name, is_slow ? "slow" : xb_json_text(rank, "status"),
                    xb_show_percentage(xb_json_number(rank, "fraction_of_median"), 0).text);
        }
    }
    xb_html(page->stream, rows > 0 ? "</table>" : "<div><p>No rank of the charted runs is shown to be slow.</p>");
    close_rows(page->stream, rows);
}

void xb_write_ranks(const xb_page *page) {
    double min = NAN, max = NAN;
    for (size_t i = 0; i < page->cases.count; i++) {
        const cJSON *rank;
        cJSON_ArrayForEach (rank, xb_json_get(page->cases.cases[i].entry, "each")) {
            min = fmin(fmin(min, 0.95), xb_json_number(rank, "fraction_of_median"));
            max = fmax(fmax(max, 1.05), xb_json_number(rank, "fraction_of_median"));
        }
    }
    if (isnan(min))
        return;
    const double step = scale_to(fmin(max, 2) - min, 5).step;
    const scale s = {step * floor(min / step + 1e-9), step * ceil(fmin(max, 2) / step - 1e-9), step};
    xb_html(page->stream, "<h2 id='ranks'>Ranks</h2><p>With mode = each, the speed of every rank against the median "
                          "rank's. Slow ones are ringed.</p>\n");
    open_rows(page->stream, s);
    size_t rows = 0;
    for (const xb_listed_case *c = page->cases.cases; c < page->cases.cases + page->cases.count; c++)
        if (xb_json_get(c->entry, "each") && ++rows <= XB_MAX_CHARTED_CASES)
            write_rank_dots(page->stream, c, s);
    close_rows(page->stream, rows);
    write_suspect_ranks(page);
}
