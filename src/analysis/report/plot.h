/* An SVG plot with a logarithmic x. */
#ifndef XB_ANALYSIS_REPORT_PLOT_H
#define XB_ANALYSIS_REPORT_PLOT_H

#include "analysis/report/page.h"

/* The source of a point that belongs to no machine. It is grey. */
#define XB_NO_SOURCE SIZE_MAX

typedef struct {
    double x, y;      /* both above 0 */
    size_t source;    /* its machine */
    const char *name; /* NULL for a point without a mark */
    bool joins_next;  /* a line leads on to the next point */
    bool is_dashed;
} xb_point;

typedef struct {
    const char *caption, *x_title, *y_title;
    double x_base; /* 2 or 10 */
    bool has_log_y;
    double y_base; /* of a logarithmic y */
} xb_axes;

/* The step between ticks: the least of 1, 2 or 5 times a power of ten that is not below `rough`. */
double xb_tick_step(double rough);

/* A grid line at this place and between those two, with its value. */
void xb_write_x_tick(FILE *stream, double x, double top, double bottom, double value);
void xb_write_y_tick(FILE *stream, double y, double left, double right, double value);

/* The x title is centred on (x, baseline), and the y title stands upright at the left edge, centred on y. */
void xb_write_axis_titles(FILE *stream, double x, double baseline, const char *x_title, double y, const char *y_title);

void xb_write_plot(const xb_page *page, const xb_axes *axes, const xb_point *points, size_t count);

#endif
