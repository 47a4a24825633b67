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
    for (int i = 0; x->first + i * x->step < x->last + x->step / 2; i++)
        xb_write_x_tick(stream, pixel(x, x->first + i * x->step), TOP, BOTTOM, x->first + i * x->step);
    for (int i = 0; y->first + i * y->step < y->last + y->step / 2; i++)
        xb_write_y_tick(stream, pixel(y, y->first + i * y->step), LEFT, RIGHT, y->first + i * y->step);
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
    const char *unit_name = unit == 1 ? "seconds" : unit == 60 ? "minutes" : "hours";
    xb_write_axis_titles(stream, (LEFT + RIGHT) / 2, 180, unit_name, (TOP + BOTTOM) / 2, title);
    const bool is_common = quantity == XB_RUN_SECONDS && ch->c->ranks > 1;
    for (size_t d = is_common ? 1 : ch->count; d-- > 0;) /* the worst lies on top */
        write_line(stream, ch->series[d], quantity, is_common ? 0 : d + 1, &x, unit, &y);
    xb_html(stream, "</svg></figure>\n");
}

static void write_legend(FILE *stream, const chart *ch) {
    xb_html(stream, "<p>");
    for (size_t d = 0; d < ch->count; d++) {
        const xb_series_view *series = ch->series[d];
        xb_html(stream, "<span class='key s%zu'></span><span class='%s'>%s</span><br>\n", d + 1,
                series->is_slow ? "bad" : "",
                (series->fades ? xb_describe_fade(ch->c, series) : xb_name_soaked_device(series)).text);
    }
    if (ch->count < ch->c->series_count)
        xb_html(stream, "These are the worst of %zu devices.", ch->c->series_count);
    xb_html(stream, "</p>\n");
}

typedef struct {
    const xb_case_view *view;
    const xb_stored_result *result;
    size_t machine;
} soak;

static void write_soak(const xb_page *page, const soak *s, bool is_open) {
    const xb_case_view *c = s->view;
    chart ch = {.c = c};
    ch.count = xb_find_worst_series(c, ch.series, XB_COUNT(ch.series));
    const char *const titles[XB_QUANTITIES] = {[XB_RUN_SECONDS] =
                                                   c->series->device.bytes > 0 ? "GB/s" : "runs a second",
                                               [XB_AT_CORE_MHZ] = "core clock, MHz",
                                               [XB_AT_MEMORY_MHZ] = "memory clock, MHz",
                                               [XB_AT_WATTS] = "power, W",
                                               [XB_AT_CELSIUS] = "temperature, \u00b0C"};
    xb_html(page->stream, "<details%s><summary>%s <small>%s</small> <span class='%s'>%s</span>", is_open ? " open" : "",
            xb_name_soak(c).text, xb_list_soak_parameters(c).text, c->figures.status == XB_CASE_VALID ? "" : "bad",
            xb_describe_soak(c).text);
    if (ch.series[0]->is_judged)
        xb_html(page->stream, ": <b>%s%s from start to end</b>", ch.series[0]->loss <= 0 ? "+" : "\u2212",
                xb_show_percentage(fabs(ch.series[0]->loss), 1).text);
    xb_html(page->stream, " ");
    xb_write_origin(page, s->machine, s->result);
    xb_html(page->stream, "</summary>\n");
    write_legend(page->stream, &ch);
    xb_html(page->stream, "<div class='plots'>\n");
    for (int quantity = XB_RUN_SECONDS; quantity < XB_QUANTITIES; quantity++)
        write_plot(page->stream, &ch, quantity, titles[quantity]);
    xb_html(page->stream, "</div></details>\n");
}

static bool needs_attention(const xb_case_view *c) {
    const xb_series_view *worst;
    return xb_find_worst_series(c, &worst, 1) > 0 && (worst->fades || c->figures.status != XB_CASE_VALID);
}

typedef struct {
    soak soaks[XB_MAX_PLOTS];
    size_t count; /* also of those beyond the limit */
} soak_list;

static void add_soak(soak_list *list, soak s) {
    if (list->count++ < XB_MAX_PLOTS)
        list->soaks[list->count - 1] = s;
}

static void list_urgent_soaks(const xb_page *page, soak_list *list) {
    const xb_collection *results = page->ranking->results;
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (size_t i = 0; i < xb_count_with_unfinished(&r->run); i++) {
            const xb_case_view *c = xb_case_or_unfinished(&r->run, i);
            if (needs_attention(c))
                add_soak(list, (soak){c, r, xb_find_machine(&page->all, &r->run, c->backend)});
        }
}

/* The soaks that fade or did not end well come first, so that the limit on plots cannot hide them. */
xb_status xb_write_soaks(const xb_page *page, xb_error *error) {
    (void)error;
    soak_list list = {0};
    list_urgent_soaks(page, &list);
    XB_FOR_SHOWN (c, &page->shown) {
        if (xb_is_notable_soak(&c->result->run, c->view) && !needs_attention(c->view))
            add_soak(&list, (soak){c->view, c->result, c->machine});
    }
    if (list.count > 0)
        xb_html(page->stream, "<p>Speed, clocks, power and temperature against time. The warm-up is shaded.</p>\n");
    for (size_t i = 0; i < xb_min(list.count, XB_MAX_PLOTS); i++)
        write_soak(page, &list.soaks[i], i == 0 || list.count == 2);
    xb_write_left_out(page->stream, list.count, XB_MAX_PLOTS, "soak");
    return XB_OK;
}
