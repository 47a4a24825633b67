#include "analysis/report/plot.h"

#include <math.h>

#define LEFT 52.0
#define RIGHT 340.0
#define TOP 10.0
#define BOTTOM 190.0

/* `first`, `last` and `step` are exponents of the base, or plain values if the base is 0. */
typedef struct {
    double base, first, last, step, from_pixel, to_pixel;
} axis;

static axis logarithmic(double base, double min, double max, double from_pixel, double to_pixel) {
    const double first = floor(log(min) / log(base) + 1e-9), span = fmax(ceil(log(max) / log(base) - 1e-9) - first, 1);
    const double step = ceil(span / 6);
    return (axis){base, first, first + step * ceil(span / step), step, from_pixel, to_pixel};
}

double xb_tick_step(double rough) {
    const double unit = pow(10, floor(log10(rough))), digit = rough / unit;
    return unit * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

static axis linear(double max) {
    const double step = xb_tick_step(max / 5);
    return (axis){0, 0, step * ceil(max / step), step, BOTTOM, TOP};
}

static double pixel(const axis *a, double value) {
    const double place = a->base > 0 ? log(value) / log(a->base) : value;
    return a->from_pixel + (a->to_pixel - a->from_pixel) * (place - a->first) / (a->last - a->first);
}

void xb_write_x_tick(FILE *stream, double x, double top, double bottom, double value) {
    xb_html(stream, "<path class='rule' d='M%.1f %gV%g'/><text x='%.1f' y='%g' text-anchor='middle'>%g</text>", x, top,
            bottom, x, bottom + 15, value);
}

void xb_write_y_tick(FILE *stream, double y, double left, double right, double value) {
    xb_html(stream, "<path class='rule' d='M%g %.1fH%g'/><text x='%g' y='%.1f' text-anchor='end'>%g</text>", left, y,
            right, left - 4, y + 4, value);
}

void xb_write_axis_titles(FILE *stream, double x, double baseline, const char *x_title, double y, const char *y_title) {
    xb_html(stream,
            "<text x='%g' y='%g' text-anchor='middle'>%s</text><text transform='translate(11 %g) rotate(-90)' "
            "text-anchor='middle'>%s</text>\n",
            x, baseline, x_title, y, y_title);
}

static void write_ticks(FILE *stream, const axis *a, bool is_x) {
    for (int i = 0; a->first + i * a->step < a->last + a->step / 2; i++) {
        const double place = a->first + i * a->step, value = a->base > 0 ? pow(a->base, place) : place,
                     at = pixel(a, value);
        if (is_x)
            xb_write_x_tick(stream, at, TOP, BOTTOM, value);
        else
            xb_write_y_tick(stream, at, LEFT, RIGHT, value);
    }
}

void xb_write_plot(const xb_page *page, const xb_axes *axes, const xb_point *points, size_t count) {
    FILE *stream = page->stream;
    xb_point min = points[0], max = points[0];
    for (const xb_point *p = points; p < points + count; p++) {
        min.x = fmin(min.x, p->x), min.y = fmin(min.y, p->y);
        max.x = fmax(max.x, p->x), max.y = fmax(max.y, p->y);
    }
    const axis x = logarithmic(axes->x_base, min.x, max.x, LEFT, RIGHT);
    const axis y = axes->has_log_y ? logarithmic(axes->y_base, min.y, max.y, BOTTOM, TOP) : linear(max.y);
    xb_html(stream, "<figure><svg role='img' viewBox='0 0 360 224'>");
    write_ticks(stream, &x, true);
    write_ticks(stream, &y, false);
    xb_write_axis_titles(stream, (LEFT + RIGHT) / 2, 220, axes->x_title, (TOP + BOTTOM) / 2, axes->y_title);
    for (const xb_point *p = points; p < points + count; p++) {
        const size_t number = xb_colour_of(p->source);
        if (p->joins_next)
            xb_html(stream, "<path class='line s%zu%s' d='M%.1f %.1fL%.1f %.1f'/>", number,
                    p->is_dashed ? " dashed" : "", pixel(&x, p->x), pixel(&y, p->y), pixel(&x, p[1].x),
                    pixel(&y, p[1].y));
        if (p->name) /* later ones are smaller, so that all show where they coincide */
            xb_html(stream,
                    "<circle class='mark s%zu' cx='%.1f' cy='%.1f' r='%.1f'><title>%s%s: %.4g %s</title></circle>",
                    number, pixel(&x, p->x), pixel(&y, p->y), number ? fmax(4 - 1.3 * (double)p->source, 2) : 4,
                    number ? xb_format("%s: ", xb_label_of(page, p->source)).text : "", p->name, p->y, axes->y_title);
    }
    xb_html(stream, "</svg><figcaption>%s</figcaption></figure>\n", axes->caption);
}
