/* Throughput against size and against vectors, and the roofline. */
#include "analysis/report/plot.h"

#include "base/integer.h"

#include <stdlib.h>

/* A case on a curve, whose other cases differ from it in one key. */
typedef struct {
    xb_case_name curve;
    xb_point point;
} placed_case;

static int by_curve(const void *a, const void *b) {
    const placed_case *first = a, *second = b;
    const xb_point *p = &first->point, *q = &second->point;
    const int order = strcmp(first->curve.text, second->curve.text);
    return order ? order : p->source != q->source ? XB_COMPARE(p->source, q->source) : XB_COMPARE(p->x, q->x);
}

/* A benchmark's first key is its size. */
static bool place_case(const xb_listed_case *c, bool by_size, placed_case *placed) {
    if (!c->view->definition)
        return false;
    placed->curve = xb_name_matched_case(c, by_size ? c->view->definition->keys[0].name : "vectors");
    placed->point = (xb_point){.x = by_size ? c->view->device_bytes / 1e6
                                            : strtod(xb_json_text(c->view->parameters, "vectors"), NULL),
                               .y = by_size ? c->view->figures.gbytes_per_second : c->view->figures.gflops,
                               .source = c->source,
                               .name = c->name};
    return placed->point.x > 0 && placed->point.x < 1e30 && placed->point.y > 0;
}

static void write_curves(FILE *stream, const placed_case *cases, size_t count, bool by_size, xb_point *points) {
    size_t plots = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool has_line = false;
        for (; end < count && strcmp(cases[end].curve.text, cases[first].curve.text) == 0; end++) {
            xb_point *p = &points[end - first];
            *p = cases[end].point;
            if (end > first && p[-1].source == p->source && strcmp(p[-1].name, p->name) != 0)
                has_line = p[-1].joins_next = true;
        }
        if (!has_line || ++plots > XB_MAX_PLOTS)
            continue;
        if (plots == 1)
            xb_html(stream, "<h2 id='%s'>Throughput against %s</h2><div class='plots'>\n", by_size ? "size" : "vectors",
                    by_size ? "size" : "vectors");
        const xb_axes axes = {cases[first].curve.text, by_size ? "MB on a device" : "vectors",
                              by_size ? "GB/s" : "GFLOP/s", by_size ? 10 : 2, .has_log_y = false};
        xb_write_plot(stream, &axes, points, end - first);
    }
    if (plots > 0)
        xb_html(stream, "</div>\n");
    if (plots > XB_MAX_PLOTS)
        xb_html(stream, "<p>This leaves out %zu more plot%s.</p>\n", plots - XB_MAX_PLOTS,
                xb_plural((double)(plots - XB_MAX_PLOTS)));
}

xb_status xb_write_scaling(const xb_page *page, xb_error *error) {
    placed_case *cases = calloc(page->cases.count + 1, sizeof *cases);
    xb_point *points = calloc(page->cases.count + 1, sizeof *points);
    const xb_status status = cases && points ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (int by_size = 1; by_size >= 0 && status == XB_OK; by_size--) {
        size_t count = 0;
        for (size_t i = 0; i < page->cases.count; i++)
            count += place_case(&page->cases.cases[i], by_size, &cases[count]);
        qsort(cases, count, sizeof *cases, by_curve);
        write_curves(page->stream, cases, count, by_size, points);
    }
    free(cases);
    free(points);
    return status;
}

xb_status xb_write_roofline(const xb_page *page, xb_error *error) {
    xb_point *points = calloc(page->cases.count + (size_t)2 * XB_MAX_CHARTED, sizeof *points);
    if (!points)
        return XB_OUT_OF_MEMORY(error);
    double triads[XB_MAX_CHARTED] = {0}, min = INFINITY, max = 0;
    size_t count = 0;
    for (const xb_listed_case *c = page->cases.cases; c < page->cases.cases + page->cases.count; c++) {
        const double gflops = c->view->figures.gflops, gbytes = c->view->figures.gbytes_per_second;
        if (!(gflops > 0 && gbytes > 0) || count == (size_t)XB_MAX_CHARTED * XB_MAX_CHARTED_CASES)
            continue;
        points[count++] = (xb_point){gflops / gbytes, gflops, c->source, c->name, .joins_next = false};
        triads[c->source] = fmax(triads[c->source], gbytes / c->view->figures.fraction_of_triad);
        min = fmin(min, gflops / gbytes), max = fmax(max, gflops / gbytes);
    }
    for (size_t source = 0; source < page->charted; source++)
        for (int end = 0; end < 2 && triads[source] > 0; end++) {
            const double x = end ? 1.2 * max : min / 1.2;
            points[count++] = (xb_point){x, x * triads[source], source, NULL, .joins_next = end == 0};
        }
    if (count > 0) {
        xb_html(page->stream, "<h2 id='roofline'>Roofline</h2><div class='plots one'>\n");
        const xb_axes axes = {"Each line is what a triad's bandwidth allows. Point at a case for its name.",
                              "flops a compulsory byte",
                              "GFLOP/s",
                              10,
                              true,
                              10};
        xb_write_plot(page->stream, &axes, points, count);
        xb_html(page->stream, "</div>\n");
    }
    free(points);
    return XB_OK;
}
