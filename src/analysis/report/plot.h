/* An SVG plot with a logarithmic x. */
#ifndef XB_ANALYSIS_REPORT_PLOT_H
#define XB_ANALYSIS_REPORT_PLOT_H

#include "analysis/report/page.h"

typedef struct {
    double x, y; /* both above 0 */
    size_t source;
    const char *name;
    bool joins_next; /* by a line, and if it has no name it is not marked */
} xb_point;

typedef struct {
    const char *caption, *x_title, *y_title;
    double x_base; /* 2 or 10 */
    bool has_log_y;
} xb_axes;

void xb_write_plot(FILE *stream, const xb_axes *axes, const xb_point *points, size_t count);

#endif
