/* Speed, clocks, power and temperature against time. */
#include "analysis/report/plot.h"

#include "base/integer.h"
#include "result/soak_tables.h"
#include "result/soak_view.h"

#define LEFT 52.0
#define RIGHT 340.0
#define TOP 10.0
#define BOTTOM 150.0

/* An axis spans at least this share of its values, so that a steady device has a flat line. */
#define MIN_SPAN 0.1

typedef struct {
    double first, last, step, from_pixel, to_pixel;
} axis;

/* The devices that a soak's plots show. Device n has the colour of the CSS class sn. */
typedef struct {
    const xb_case_view *c;
    const xb_series_view *series[XB_MAX_CHARTED];
    size_t count;
} chart;

static axis axis_over(double min, double max, double from_pixel, double to_pixel) {
    const double pad = fmax(MIN_SPAN * fmax(fabs(max), 1e-30) - (max - min), 0) / 2;
    const double step = xb_tick_step((max - min + 2 * pad) / 5);
    return (axis){step * floor((min - pad) / step), step * ceil((max + pad) / step), step, from_pixel, to_pixel};
}

static double pixel(const axis *a, double value) {
    return a->from_pixel + (a->to_pixel - a->from_pixel) * (value - a->first) / (a->last - a->first);
}

/* Speed is in GB/s, or in runs a second for a case that moves no bytes. */
static size_t read_values(const xb_series_view *series, int quantity, double values[XB_MAX_POINTS]) {
    const size_t count = xb_read_quantity(series, quantity, values);
    for (size_t i = 0; i < count && quantity == XB_RUN_SECONDS; i++)
        values[i] = (series->device.bytes > 0 ? series->device.bytes / 1e9 : 1) / values[i];
    return count;
}

static void find_range(const chart *ch, int quantity, double *min, double *max) {
    double values[XB_MAX_POINTS];
    *min = *max = NAN;
    for (size_t d = 0; d < ch->count; d++)
        for (size_t i = 0, count = read_values(ch->series[d], quantity, values); i < count; i++)
            *min = fmin(*min, values[i]), *max = fmax(*max, values[i]);
}

static void write_grid(FILE *stream, const axis *x, const axis *y) {
    for (int i = 0; x->first + i * x->step < x->last + x->step / 2; i++) {
        const double value = x->first + i * x->step, at = pixel(x, value);
        xb_html(stream, "<path class='rule' d='M%.1f %gV%g'/><text x='%.1f' y='%g' text-anchor='middle'>%g</text>", at,
                TOP, BOTTOM, at, BOTTOM + 14, value);
    }
    for (int i = 0; y->first + i * y->step < y->last + y->step / 2; i++) {
        const double value = y->first + i * y->step, at = pixel(y, value);
        xb_html(stream, "<path class='rule' d='M%g %.1fH%g'/><text x='%g' y='%.1f' text-anchor='end'>%g</text>", LEFT,
                at, RIGHT, LEFT - 4, at + 4, value);
    }
}

static void write_line(FILE *stream, const xb_series_view *series, int quantity, size_t colour, const axis *x,
                       double unit, const axis *y) {
    double times[XB_MAX_POINTS], values[XB_MAX_POINTS];
    xb_read_quantity(series, XB_AT_SECONDS, times);
    xb_html(stream, "<polyline class='line s%zu' points='", colour);
    for (size_t i = 0, count = read_values(series, quantity, values); i < count; i++)
        if (!isnan(values[i]))
            xb_html(stream, "%.1f,%.1f ", pixel(x, times[i] / unit), pixel(y, values[i]));
    xb_html(stream, "'/>");
}

static void write_plot(FILE *stream, const chart *ch, int quantity, const char *title) {
    double min, max, start, end;
    find_range(ch, quantity, &min, &max);
    find_range(ch, XB_AT_SECONDS, &start, &end);
    if (!isfinite(max - min))
        return;
    const double unit = end > 7200 ? 3600 : end > 120 ? 60 : 1;
    const axis x = axis_over(0, end / unit, LEFT, RIGHT), y = axis_over(min, max, BOTTOM, TOP);
    xb_html(stream, "<figure><svg role='img' viewBox='0 0 360 184'>");
    xb_html(stream, "<rect x='%g' y='%g' width='%.1f' height='%g' fill='#eaeef2'/>", LEFT, TOP,
            pixel(&x, fmin(ch->series[0]->warmed_at, end) / unit) - LEFT, BOTTOM - TOP);
    write_grid(stream, &x, &y);
    xb_html(stream,
            "<text x='%g' y='180' text-anchor='middle'>%s</text><text transform='translate(9 %g) rotate(-90)' "
            "text-anchor='middle'>%s</text>\n",
            (LEFT + RIGHT) / 2,
            unit == 1    ? "seconds"
            : unit == 60 ? "minutes"
                         : "hours",
            (TOP + BOTTOM) / 2, title);
    const bool is_common = quantity == XB_RUN_SECONDS && ch->c->ranks > 1;
    for (size_t d = is_common ? 1 : ch->count; d-- > 0;) /* the worst lies on top */
        write_line(stream, ch->series[d], quantity, is_common ? 0 : d + 1, &x, unit, &y);
    xb_html(stream, "</svg></figure>\n");
}

static void write_legend(FILE *stream, const chart *ch) {
    xb_html(stream, "<p>");
    for (size_t d = 0; d < ch->count; d++) {
        const xb_series_view *series = ch->series[d];
        xb_html(stream, "<b class='badge s%zu'>&nbsp;</b> <span class='%s'>%s</span><br>\n", d + 1,
                series->is_slow ? "bad" : "",
                (series->fades ? xb_describe_fade(ch->c, series) : xb_name_soaked_device(series)).text);
    }
    if (ch->count < ch->c->series_count)
        xb_html(stream, "These are the worst of %zu devices.", ch->c->series_count);
    xb_html(stream, "</p>\n");
}

static void write_soak(const xb_page *page, size_t row, const xb_case_view *c) {
    chart ch = {.c = c};
    ch.count = xb_find_worst_series(c, ch.series, XB_COUNT(ch.series));
    const char *const titles[XB_QUANTITIES] = {[XB_RUN_SECONDS] =
                                                   c->series->device.bytes > 0 ? "GB/s" : "runs a second",
                                               [XB_AT_CORE_MHZ] = "core clock, MHz",
                                               [XB_AT_MEMORY_MHZ] = "memory clock, MHz",
                                               [XB_AT_WATTS] = "power, W",
                                               [XB_AT_CELSIUS] = "temperature, \u00b0C"};
    xb_html(page->stream, "<p>");
    xb_write_badge(page, row);
    xb_html(page->stream, " <b>%s</b> (%s) <span class='%s'>%s</span></p>\n", xb_name_soak(c).text,
            xb_list_soak_parameters(c).text, c->figures.status == XB_CASE_VALID ? "" : "bad", xb_describe_soak(c).text);
    write_legend(page->stream, &ch);
    xb_html(page->stream, "<div class='plots'>\n");
    for (int quantity = XB_RUN_SECONDS; quantity < XB_QUANTITIES; quantity++)
        write_plot(page->stream, &ch, quantity, titles[quantity]);
    xb_html(page->stream, "</div>\n");
}

static bool needs_attention(const xb_case_view *c) {
    const xb_series_view *worst;
    return xb_find_worst_series(c, &worst, 1) > 0 && (worst->fades || c->figures.status != XB_CASE_VALID);
}

/* The soaks that fade or did not end well come first, so that the limit on plots cannot hide them. */
void xb_write_soaks(const xb_page *page) {
    size_t soaks = 0;
    for (int is_urgent = 1; is_urgent >= 0; is_urgent--)
        for (size_t row = 0; row < page->ranking->count; row++) {
            const xb_ranking_row *r = &page->ranking->rows[row];
            for (size_t i = 0; i < xb_count_with_unfinished(r->run); i++) {
                const xb_case_view *c = xb_case_or_unfinished(r->run, i);
                if (c->series_count == 0 || strcmp(c->backend, r->device->backend) != 0 ||
                    needs_attention(c) != is_urgent || ++soaks > XB_MAX_PLOTS)
                    continue;
                if (soaks == 1)
                    xb_html(page->stream, "<h2 id='soaks'>Sustained load</h2><p>The warm-up is shaded.</p>\n");
                write_soak(page, row, c);
            }
        }
    if (soaks > XB_MAX_PLOTS)
        xb_html(page->stream, "<p>This leaves out %zu more soak%s.</p>\n", soaks - XB_MAX_PLOTS,
                xb_plural((double)(soaks - XB_MAX_PLOTS)));
}
