/* The page's scaling studies: speed-up and efficiency against the ideal, and where the time went. */
#include "analysis/report/plot.h"

#include "base/integer.h"

#include <stdlib.h>

static const char *const share_names[XB_SHARES] = {"compute", "halo", "sums"};
static const char *const share_colours[XB_SHARES] = {"#8c959f", "#e69f00", "#5d3a9b"};

/* The machine whose colour a study has. A joined one has none. */
static size_t source_of(const xb_page *page, const xb_study *study) {
    const xb_study_row *row = &page->ranking->studies.rows[study->first_row];
    return study->is_joined ? XB_NO_SOURCE : xb_find_machine(&page->all, &row->result->run, row->first->backend);
}

/* `points` has room for two more than the rows: the ends of the ideal line. */
static void write_gain(const xb_page *page, const xb_study *study, bool is_efficiency, xb_point *points) {
    const xb_study_row *rows = &page->ranking->studies.rows[study->first_row];
    size_t count = 2;
    for (const xb_study_row *row = rows; row < rows + study->row_count; row++) {
        const double ranks = xb_ranks_in(row->first),
                     gain = is_efficiency ? 100 * row->gain.efficiency : row->gain.speedup;
        if (!(gain > 0 && isfinite(gain)))
            continue;
        points[1] = (xb_point){.x = ranks, .y = is_efficiency ? 100 : ranks / row->gain.baseline_ranks};
        points[1].source = XB_NO_SOURCE;
        if (count == 2)
            points[0] = points[1];
        points[count == 2 ? 0 : count - 1].joins_next = true;
        points[count++] =
            (xb_point){.x = ranks, .y = gain, .source = source_of(page, study), .name = row->first->benchmark};
    }
    points[0].is_dashed = true;
    const xb_axes axes = {.caption = "The dashed line is the ideal.",
                          .x_title = "ranks",
                          .y_title = is_efficiency ? "% efficiency" : "speed-up",
                          .x_base = 2,
                          .has_log_y = !is_efficiency,
                          .y_base = 2};
    if (count > 2)
        xb_write_plot(page, &axes, points, count);
}

/* A bar for each number of ranks, in the frame of the other plots. */
static void write_share_bars(FILE *stream, const xb_study_row *rows, size_t count) {
    const double left = 52, width = 288, top = 10, height = 180, step = width / (double)count;
    xb_html(stream, "<figure><svg role='img' viewBox='0 0 360 224'>");
    for (int percent = 0; percent <= 100; percent += 25)
        xb_write_y_tick(stream, top + height * (1 - percent / 100.0), left, left + width, percent);
    for (size_t i = 0; i < count; i++) {
        const double middle = left + step * ((double)i + 0.5), bar = fmin(0.7 * step, 40);
        double below = 0;
        for (int share = 0; share < XB_SHARES; share++) {
            const double part = fmin(fmax(rows[i].shares[share], 0), 1 - below);
            below += part;
            if (part > 0)
                xb_html(stream,
                        "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'><title>%s: %s</title></rect>",
                        middle - bar / 2, top + height * (1 - below), bar, height * part, share_colours[share],
                        share_names[share], xb_show_percentage(rows[i].shares[share], 1).text);
        }
        if (i % xb_ceil_div(count, 8) == 0)
            xb_html(stream, "<text x='%.1f' y='204' text-anchor='middle'>%.0f</text>", middle,
                    xb_ranks_in(rows[i].first));
    }
    xb_write_axis_titles(stream, left + width / 2, 220, "ranks", top + height / 2, "% of the time");
    xb_html(stream, "</svg><figcaption>");
    for (int share = 0; share < XB_SHARES; share++)
        xb_html(stream, "<span style='color:%s'>&#9632;</span> %s ", share_colours[share], share_names[share]);
    xb_html(stream, "</figcaption></figure>\n");
}

static void write_table(FILE *stream, const xb_studies *studies, const xb_study *study) {
    xb_html(stream, "<div class='scroll'><table><tr><th class='n'>Ranks<th>Whole<th>Part<th class='n'>Median<th "
                    "class='n'>GB/s<th class='n'>Speed-up<th class='n'>Efficiency<th class='n'>Compute<th "
                    "class='n'>Halo<th class='n'>Sums");
    xb_html(stream, study->is_joined ? "<th class='n'>Repeats<th>\n" : "<th>\n");
    for (size_t i = 0; i < study->row_count; i++) {
        const xb_study_row *row = &studies->rows[study->first_row + i];
        const xb_case_sizes sizes = xb_sizes_of(row->first);
        xb_html(stream,
                "<tr><td class='n'>%.0f<td>%s<td>%s<td class='n'>%s<td class='n'>%s<td class='n'>%s<td class='n'>%s",
                xb_ranks_in(row->first), sizes.whole.text, sizes.part.text, xb_show_seconds(row->seconds).text,
                xb_show_rate(row->gbytes_per_second).text, xb_show_speedup(row->gain.speedup).text,
                xb_show_percentage(row->gain.efficiency, 0).text);
        for (int share = 0; share < XB_SHARES; share++)
            xb_html(stream, "<td class='n'>%s", xb_show_percentage(row->shares[share], 0).text);
        if (study->is_joined)
            xb_html(stream, "<td class='n'>%zu", row->repeats);
        xb_html(stream, "<td class='t%s'>%s\n", xb_went_wrong(row->first->figures.status) ? " bad" : "",
                xb_note_on_row(studies, study, row).text);
    }
    xb_html(stream, "</table></div>\n");
}

static xb_status write_study(const xb_page *page, const xb_study *study, bool is_open, xb_error *error) {
    const xb_studies *studies = &page->ranking->studies;
    const xb_study_row *rows = &studies->rows[study->first_row];
    xb_point *points = calloc(study->row_count + 2, sizeof *points);
    if (!points)
        return XB_OUT_OF_MEMORY(error);
    const xb_study_row *widest = xb_widest_row(studies, study);
    xb_html(page->stream, "<details%s><summary>%s, %s scaling", is_open ? " open" : "",
            xb_name_study(studies, study).text, study->scaling);
    if (widest)
        xb_html(page->stream, ": <b>%s efficient on %.0f ranks</b>",
                xb_show_percentage(widest->gain.efficiency, 0).text, xb_ranks_in(widest->first));
    if (study->is_joined) {
        xb_html(page->stream, " <small>%s (%s), joined from separate launches</small>", rows->first->figures.device,
                rows->first->backend);
    } else {
        xb_html(page->stream, " <small>%s</small> ",
                strcmp(rows->first->label, study->scaling) == 0 ? "" : rows->first->label);
        xb_write_origin(page, source_of(page, study), rows->result);
    }
    xb_html(page->stream, "</summary><div class='plots'>\n");
    for (int is_efficiency = 0; is_efficiency < 2; is_efficiency++)
        write_gain(page, study, is_efficiency, points);
    free(points);
    write_share_bars(page->stream, rows, study->row_count);
    xb_html(page->stream, "</div>\n");
    write_table(page->stream, studies, study);
    xb_html(page->stream, "</details>\n");
    return XB_OK;
}

xb_status xb_write_studies(const xb_page *page, xb_error *error) {
    const xb_studies *studies = &page->ranking->studies;
    if (studies->count > 0)
        xb_html(page->stream, "<p>Speed-up is the rate of work over that on the fewest "
                              "ranks, and efficiency is the speed-up over the ratio of the ranks.</p>\n");
    const size_t shown = xb_min(studies->count, XB_MAX_PLOTS);
    for (size_t i = 0; i < shown; i++)
        XB_TRY(write_study(page, &studies->studies[i], i == 0 || shown == 2, error));
    if (shown < studies->count)
        xb_html(page->stream, "<p>These are %zu of %zu studies. <code>--format scaling</code> has them all.</p>\n",
                shown, studies->count);
    return XB_OK;
}

/* Among the findings: the first few studies, each with a bar of its efficiency on its most ranks. */
xb_status xb_write_efficiencies(const xb_page *page, xb_error *error) {
    (void)error;
    const xb_studies *studies = &page->ranking->studies;
    size_t count = 0;
    for (size_t i = 0; i < studies->count; i++) {
        const xb_study *study = &studies->studies[i];
        const xb_study_row *row = xb_widest_row(studies, study);
        if (!row || ++count > XB_MAX_CHARTED)
            continue;
        if (count == 1)
            xb_html(page->stream,
                    "<div class='panel' id='efficiencies'><h2>Efficiency of scaling</h2><div class='bars'>\n");
        xb_html(page->stream, "<div class='who'>%s, %s", xb_name_study(studies, study).text, study->scaling);
        if (page->all.count > 1)
            xb_html(page->stream, " <small>%s</small>",
                    study->is_joined ? row->first->figures.device : xb_label_of(page, source_of(page, study)));
        xb_html(page->stream, "</div>");
        xb_write_bar(page->stream, source_of(page, study), fmin(row->gain.efficiency, 1), NAN, NAN);
        xb_html(page->stream, "<b class='n'>%s</b><small>%.0f to %.0f ranks</small>\n",
                xb_show_percentage(row->gain.efficiency, 0).text, row->gain.baseline_ranks, xb_ranks_in(row->first));
    }
    if (count > 0)
        xb_html(page->stream, "</div>");
    xb_write_left_out(page->stream, count, XB_MAX_CHARTED, "bar");
    if (count > 0)
        xb_html(page->stream, "</div>\n");
    return XB_OK;
}
