/* The roofline, drawn twice: wide with the cases' names at its side, and narrow with letters and a list. */
#include "analysis/report/plot.h"

#include "base/integer.h"

#include <stdlib.h>

enum { MAX_LABELS = 26, MAX_LABEL_BYTES = 56 };

#define TOP 12.0
#define LINE_HEIGHT 17.0

typedef struct {
    double width, height, left, right;
    bool has_names;
} frame;

/* The figures of one rank, so that one roof serves all cases of a machine. */
typedef struct {
    const xb_shown_case *c;
    double intensity, gflops;
} point;

typedef struct {
    point *points; /* from the highest down */
    size_t count;
    const point *labelled[MAX_LABELS]; /* the highest point of each case */
    double lowest[MAX_LABELS];         /* the GFLOP/s of its lowest, down to which its line leads */
    size_t label_count, case_count;
    double triads[XB_MAX_CHARTED], min_x, max_x, min_y, max_y;
    bool has_roof;
} roofline;

static int by_height(const void *a, const void *b) {
    const point *first = a, *second = b;
    const int order = XB_COMPARE(second->gflops, first->gflops);
    return order ? order : XB_COMPARE(first->c, second->c);
}

static void place_cases(const xb_page *page, roofline *r) {
    XB_FOR_SHOWN (c, &page->shown) {
        const xb_figures *f = &c->view->figures;
        const double ranks = fmax(c->view->ranks, 1);
        if (!(c->is_median && f->gflops > 0 && f->gbytes_per_second > 0) || xb_times_links(c->view) ||
            r->count == (size_t)XB_MAX_CHARTED * XB_MAX_CHARTED_CASES)
            continue;
        r->points[r->count++] = (point){c, f->gflops / f->gbytes_per_second, f->gflops / ranks};
    }
    for (size_t machine = 0; machine < page->charted; machine++) {
        const xb_case_view *ceiling = xb_find_ceiling(&page->shown, machine);
        r->triads[machine] = ceiling ? ceiling->figures.gbytes_per_second / fmax(ceiling->ranks, 1) : 0;
        r->has_roof |= ceiling != NULL;
    }
    qsort(r->points, r->count, sizeof *r->points, by_height);
}

static void choose_ranges(roofline *r) {
    r->min_x = r->min_y = INFINITY;
    for (const point *p = r->points; p < r->points + r->count; p++) {
        r->min_x = fmin(r->min_x, p->intensity / 1.3), r->max_x = fmax(r->max_x, p->intensity * 1.3);
        r->min_y = fmin(r->min_y, p->gflops / 1.6), r->max_y = fmax(r->max_y, p->gflops * 1.6);
    }
    for (size_t machine = 0; machine < XB_MAX_CHARTED; machine++)
        r->max_y = fmax(r->max_y, r->max_x * r->triads[machine]);
}

/* Without its ranks, since a case lies at much the same place on any number of them. */
static xb_string name_of(const point *p) {
    const xb_shown_case *c = p->c;
    const xb_string whole =
        c->rated ? xb_format("%s %s", c->rated->benchmark, c->rated->title)
                 : xb_format("%s", c->view->is_ceiling ? c->view->benchmark : xb_name_case(c->view, NULL, NULL).text);
    xb_string cut;
    xb_print(cut.text, MAX_LABEL_BYTES, "%s", whole.text);
    return xb_format("%s%s", cut.text, strlen(cut.text) < strlen(whole.text) ? "\u2026" : "");
}

static bool is_same_case(const point *a, const point *b) {
    return a->c->listed->match == b->c->listed->match ||
           (fabs(a->intensity / b->intensity - 1) < 0.02 && strcmp(name_of(a).text, name_of(b).text) == 0);
}

static void choose_labels(roofline *r) {
    for (const point *p = r->points; p < r->points + r->count; p++) {
        size_t i = 0;
        while (i < r->label_count && !is_same_case(r->labelled[i], p))
            i++;
        r->case_count += i == r->label_count;
        if (i == r->label_count && i < MAX_LABELS)
            r->labelled[r->label_count++] = p;
        if (i < MAX_LABELS)
            r->lowest[i] = p->gflops;
    }
}

static double bottom_of(const frame *f) {
    return f->height - 40;
}

static double x_of(const roofline *r, const frame *f, double intensity) {
    return f->left + (f->right - f->left) * log(intensity / r->min_x) / log(r->max_x / r->min_x);
}

static double y_of(const roofline *r, const frame *f, double gflops) {
    return bottom_of(f) + (TOP - bottom_of(f)) * log(gflops / r->min_y) / log(r->max_y / r->min_y);
}

/* Ticks stand at 1, 2 and 5 times the powers of ten, or on a long axis at some of the powers alone. */
static void write_ticks(FILE *stream, const roofline *r, const frame *f, bool is_x) {
    static const double digits[] = {1, 2, 5};
    const double min = is_x ? r->min_x : r->min_y, max = is_x ? r->max_x : r->max_y, decades = log10(max / min);
    const size_t digit_count = decades > (is_x && !f->has_names ? 2.5 : 4.5) ? 1 : XB_COUNT(digits);
    for (int power = (int)floor(log10(min)); pow(10, power) <= max; power += 1 + (int)(decades / 9))
        for (size_t i = 0; i < digit_count; i++) {
            const double value = digits[i] * pow(10, power), at = (is_x ? x_of : y_of)(r, f, value);
            if (value < min || value > max)
                continue;
            if (is_x)
                xb_write_x_tick(stream, at, TOP, bottom_of(f), value);
            else
                xb_write_y_tick(stream, at, f->left, f->right, value);
        }
}

static void write_roofs(FILE *stream, const roofline *r, const frame *f) {
    for (size_t machine = XB_MAX_CHARTED; machine-- > 0;) {
        const double triad = r->triads[machine];
        if (triad == 0)
            continue;
        const double from = fmax(r->min_x, r->min_y / triad);
        xb_html(stream, "<path class='line s%zu' d='M%.1f %.1fL%g %.1f'/>", xb_colour_of(machine), x_of(r, f, from),
                y_of(r, f, from * triad), f->right, y_of(r, f, r->max_x * triad));
    }
}

/* Each label stands level with its point, or as near to that as its neighbours allow. */
static void write_labels(FILE *stream, const roofline *r, const frame *f) {
    const double step = f->has_names ? LINE_HEIGHT : 13;
    double heights[MAX_LABELS];
    for (size_t i = 0; i < r->label_count; i++)
        heights[i] = fmax(y_of(r, f, r->labelled[i]->gflops), i > 0 ? heights[i - 1] + step : TOP);
    for (size_t i = r->label_count; i-- > 0;)
        heights[i] = fmin(heights[i], i + 1 < r->label_count ? heights[i + 1] - step : bottom_of(f));
    for (size_t i = 0; i < r->label_count; i++) {
        const point *p = r->labelled[i];
        const double end = f->right + (f->has_names ? 36 : 16);
        xb_html(stream,
                "<path class='leader' d='M%.1f %.1fV%.1fH%gL%g %.1f'/><text class='ink' x='%g' y='%.1f'>%s</text>\n",
                x_of(r, f, p->intensity), y_of(r, f, r->lowest[i]), y_of(r, f, p->gflops), f->right, end, heights[i],
                end + 4, heights[i] + 4, (f->has_names ? name_of(p) : xb_format("%c", (int)('a' + i))).text);
    }
}

static void write_chart(const xb_page *page, const roofline *r, const frame *f) {
    FILE *stream = page->stream;
    xb_html(stream, "<svg role='img' aria-label='Roofline' viewBox='0 0 %g %g' style='font-size:inherit'>", f->width,
            f->height);
    write_ticks(stream, r, f, true);
    write_ticks(stream, r, f, false);
    xb_write_axis_titles(stream, (f->left + f->right) / 2, f->height - 6, "flops for each byte that must move",
                         (TOP + bottom_of(f)) / 2, "GFLOP/s of one rank");
    write_roofs(stream, r, f);
    write_labels(stream, r, f);
    for (const point *p = r->points + r->count; p-- > r->points;)
        xb_html(stream,
                "<circle class='mark s%zu' cx='%.1f' cy='%.1f' r='%g' stroke='#fff'><title>%s: %s: %s "
                "GFLOP/s</title></circle>",
                xb_colour_of(p->c->machine), x_of(r, f, p->intensity), y_of(r, f, p->gflops), f->has_names ? 5.0 : 4.0,
                xb_label_of(page, p->c->machine), p->c->listed->name, xb_show_rate(p->gflops).text);
    xb_html(stream, "</svg>");
}

static void write_roofline(const xb_page *page, const roofline *r) {
    xb_html(page->stream,
            "<p>A sloping line is the most that a machine's triad allows. A case on its line is bound by memory, "
            "one above it mostly reads or is helped by the cache, and one below it is held back by "
            "something else.</p><p class='legend'>");
    for (size_t machine = 0; machine < page->charted; machine++)
        xb_html(page->stream, "<span class='key s%zu'>%s: %s</span>", xb_colour_of(machine), xb_label_of(page, machine),
                r->triads[machine] > 0 ? xb_format("%s GB/s", xb_show_rate(r->triads[machine]).text).text
                                       : "no ceiling");
    xb_html(page->stream, "</p>\n<figure class='wide'>");
    write_chart(page, r, &(frame){1120, 560, 66, 690, .has_names = true});
    xb_html(page->stream, "</figure>\n<figure class='narrow' style='font-size:11px'>");
    write_chart(page, r, &(frame){340, 400, 52, 308, .has_names = false});
    xb_html(page->stream, "<figcaption><ol type='a'>");
    for (size_t i = 0; i < r->label_count; i++)
        xb_html(page->stream, "<li>%s", name_of(r->labelled[i]).text);
    xb_html(page->stream, "</ol></figcaption></figure>\n");
    if (r->case_count > r->label_count)
        xb_html(page->stream, "<p>The highest %zu cases are named. Point at another for its name.</p>\n",
                r->label_count);
}

xb_status xb_write_roofline(const xb_page *page, xb_error *error) {
    roofline r = {.points = calloc(page->shown.count + 1, sizeof *r.points)};
    if (!r.points)
        return XB_OUT_OF_MEMORY(error);
    place_cases(page, &r);
    choose_ranges(&r);
    choose_labels(&r);
    if (r.has_roof && r.case_count > 1 && isfinite(r.max_x / r.min_x) && isfinite(r.max_y / r.min_y))
        write_roofline(page, &r);
    free(r.points);
    return XB_OK;
}
