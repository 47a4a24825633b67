/* Throughput against size and against vectors. */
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
static bool place_case(const xb_shown_case *c, bool by_size, placed_case *placed) {
    if (!c->view->definition || !c->is_median)
        return false;
    placed->curve = xb_name_matched_case(c->listed, by_size ? c->view->definition->keys[0].name : "vectors");
    placed->point = (xb_point){.x = by_size ? c->view->device_bytes / 1e6
                                            : strtod(xb_json_text(c->view->parameters, "vectors"), NULL),
                               .y = by_size ? c->view->figures.gbytes_per_second : c->view->figures.gflops,
                               .source = c->machine,
                               .name = c->listed->name};
    return placed->point.x > 0 && placed->point.x < 1e30 && placed->point.y > 0;
}

static void write_curves(const xb_page *page, const placed_case *cases, size_t count, bool by_size, xb_point *points) {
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
        if (plots == 1) {
            xb_write_legend(page);
            xb_html(page->stream, "<div class='plots'>\n");
        }
        const xb_axes axes = {cases[first].curve.text, by_size ? "MB on a device" : "vectors",
                              by_size ? "GB/s" : "GFLOP/s", by_size ? 10 : 2, .has_log_y = false};
        xb_write_plot(page, &axes, points, end - first);
    }
    if (plots > 0)
        xb_html(page->stream, "</div>\n");
    xb_write_left_out(page->stream, plots, XB_MAX_PLOTS, "plot");
}

static xb_status place_and_write(const xb_page *page, bool by_size, xb_error *error) {
    placed_case *cases = calloc(page->shown.count + 1, sizeof *cases);
    xb_point *points = calloc(page->shown.count + 1, sizeof *points);
    const xb_status status = cases && points ? XB_OK : XB_OUT_OF_MEMORY(error);
    if (status == XB_OK) {
        size_t count = 0;
        XB_FOR_SHOWN (c, &page->shown) {
            count += place_case(c, by_size, &cases[count]);
        }
        qsort(cases, count, sizeof *cases, by_curve);
        write_curves(page, cases, count, by_size, points);
    }
    free(cases);
    free(points);
    return status;
}

xb_status xb_write_size_curves(const xb_page *page, xb_error *error) {
    return place_and_write(page, true, error);
}

xb_status xb_write_vector_curves(const xb_page *page, xb_error *error) {
    return place_and_write(page, false, error);
}
