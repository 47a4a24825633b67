/* The findings, and a plot for each device of its cases' speeds against the date. */
#include "analysis/history/wording.h"
#include "analysis/report/plot.h"
#include "base/integer.h"

#define LEFT 44.0
#define RIGHT 325.0
#define TOP 10.0
#define BOTTOM 170.0

enum { DATE_STEPS = 3, MAX_MARKED_DAYS = 40 };

typedef struct {
    FILE *stream;
    const xb_case_history *cases[XB_MAX_CHARTED];
    size_t count;
    long first_day, day_step;
    double min, max, step; /* shares of the speed at the start */
} plot;

/* The median of the first three days, so that one odd day does not shift the whole line. */
static double speed_at_start(const xb_case_history *c) {
    if (c->day_count < 3)
        return c->days->speed;
    const double a = c->days[0].speed, b = c->days[1].speed;
    return fmax(fmin(a, b), fmin(fmax(a, b), c->days[2].speed));
}

/* What is more than twice as fast stands at the top. */
static double share_on(const xb_case_history *c, size_t day) {
    return fmin(c->days[day].speed / speed_at_start(c), 2);
}

static double x_of(const plot *p, long day) {
    return LEFT + (RIGHT - LEFT) * (double)(day - p->first_day) / (double)(DATE_STEPS * p->day_step);
}

static double y_of(const plot *p, double share) {
    return BOTTOM + (TOP - BOTTOM) * (share - p->min) / (p->max - p->min);
}

/* Cases with a drop are the first to get a line. */
static void choose_cases(plot *p, const xb_device_history *device) {
    for (int has_drop = 1; has_drop >= 0; has_drop--)
        for (size_t i = 0; i < device->case_count && p->count < XB_MAX_CHARTED; i++)
            if ((device->cases[i].drop_count > 0) == has_drop)
                p->cases[p->count++] = &device->cases[i];
}

static void choose_shares(plot *p) {
    double min = 0.95, max = 1.05;
    for (size_t i = 0; i < p->count; i++)
        for (size_t day = 0; day < p->cases[i]->day_count; day++) {
            min = fmin(min, share_on(p->cases[i], day));
            max = fmax(max, share_on(p->cases[i], day));
        }
    p->step = xb_tick_step((max - min) / 6);
    p->min = p->step * floor(min / p->step + 1e-9);
    p->max = p->step * ceil(max / p->step - 1e-9);
}

static void write_axes(const plot *p) {
    for (long i = 0, day = p->first_day; i <= DATE_STEPS; i++, day += p->day_step)
        xb_html(p->stream, "<path class='rule' d='M%.1f %gV%g'/><text x='%.1f' y='%g' text-anchor='middle'>%s</text>",
                x_of(p, day), TOP, BOTTOM, x_of(p, day), BOTTOM + 15, xb_show_day(day).text);
    for (int i = 0; p->min + i * p->step < p->max + p->step / 2; i++) {
        const double share = p->min + i * p->step;
        xb_html(p->stream, "<path class='rule' d='M%g %.1fH%g'/><text x='%g' y='%.1f' text-anchor='end'>%.0f%%</text>",
                LEFT, y_of(p, share), RIGHT, LEFT - 4, y_of(p, share) + 4, 100 * share);
    }
}

static void write_line(const plot *p, const xb_case_history *c, size_t colour) {
    xb_html(p->stream, "\n<g class='s%zu'><polyline class='line' points='", colour);
    for (size_t day = 0; day < c->day_count; day++)
        xb_html(p->stream, "%.1f,%.1f ", x_of(p, xb_day_of(c->days[day].launch)), y_of(p, share_on(c, day)));
    xb_html(p->stream, "'/>");
    for (size_t day = 0; day < c->day_count && c->day_count <= MAX_MARKED_DAYS; day++) {
        const long date = xb_day_of(c->days[day].launch);
        xb_html(p->stream, "<circle class='mark' cx='%.1f' cy='%.1f' r='2'><title>%s: %s</title></circle>",
                x_of(p, date), y_of(p, share_on(c, day)), xb_show_day(date).text,
                xb_show_speed(c, c->days[day].speed).text);
    }
    for (size_t i = 0; i < c->drop_count; i++)
        xb_html(p->stream, "<path class='line' stroke-dasharray='3 3' d='M%.1f %gV%g'/>",
                x_of(p, xb_day_of(c->days[c->drops[i].first].launch)), TOP, BOTTOM);
    xb_html(p->stream, "</g>");
}

static void write_plot(const xb_history *history, const xb_device_history *device, FILE *stream) {
    plot p = {.stream = stream,
              .first_day = history->first_day,
              .day_step = (history->last_day - history->first_day + DATE_STEPS - 1) / DATE_STEPS};
    choose_cases(&p, device);
    choose_shares(&p);
    xb_html(stream, "<figure><svg role='img' viewBox='0 0 360 192'>");
    write_axes(&p);
    for (size_t i = 0; i < p.count; i++)
        write_line(&p, p.cases[i], i + 1);
    xb_html(stream, "</svg><figcaption><b>%s</b>", xb_name_owner(device->latest).text);
    for (size_t i = 0; i < p.count; i++) {
        const xb_case_history *c = p.cases[i];
        xb_html(stream, "<br><span class='key s%zu'></span>%s: %s, last %s", i + 1, xb_name_series(c).text,
                xb_show_speed(c, speed_at_start(c)).text, xb_show_speed(c, c->days[c->day_count - 1].speed).text);
    }
    if (p.count < device->case_count)
        xb_html(stream, "<br>These are %zu of %zu cases.", p.count, device->case_count);
    xb_html(stream, "</figcaption></figure>\n");
}

static void write_finding(FILE *stream, const char *line, bool is_alarm) {
    xb_html(stream, "<p class='%s'>%s</p>\n", is_alarm ? "bad" : "", line);
}

static void write_section(const xb_history *history, FILE *stream) {
    const size_t plots = xb_min(history->device_count, XB_MAX_PLOTS);
    xb_html(stream, "<div class='scroll'>\n");
    xb_tell_findings(history, write_finding, stream);
    xb_html(stream, "</div><p>Each case's speed against its first days. A dashed line marks the first day of a drop. "
                    "Figures are GB/s, or the time of a run.</p><div class='cards'>\n");
    for (size_t i = 0; i < plots; i++)
        write_plot(history, &history->devices[i], stream);
    xb_html(stream, "</div>\n");
    if (plots < history->device_count)
        xb_html(stream,
                "<p>These are %zu of %zu devices, those with a drop first. --format history has them all.</p>\n", plots,
                history->device_count);
}

xb_status xb_write_history(const xb_page *page, xb_error *error) {
    (void)error;
    if (xb_is_worth_showing(&page->history))
        write_section(&page->history, page->stream);
    return XB_OK;
}
