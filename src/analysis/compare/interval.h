/* How much faster one side is than the other, and how sure that is. docs/comparing.md gives the reasons. */
#ifndef XB_ANALYSIS_COMPARE_INTERVAL_H
#define XB_ANALYSIS_COMPARE_INTERVAL_H

#include <stddef.h>

/* One case on one side, in logarithms of speed. Starts zeroed. */
typedef struct {
    size_t launches;
    double mean, squares; /* Welford's sums over the launches' medians */
    double low, high;     /* the span of all their intervals; NaN if one has none */
} xb_speeds;

void xb_add_launch(xb_speeds *speeds, double median, double low, double high);

/* Logarithms of B's speed over A's. The bounds are NaN where there is no interval. */
typedef struct {
    double ratio, low, high;
} xb_contrast;

/* The value that Student's |t| exceeds with probability `risk`. The degrees of freedom are rounded down. */
double xb_student_point(double freedom, double risk);

/* Welch's interval, which misses with probability `risk`. If one side has a single launch, it is taken to scatter as
   the other side's repeats do, which gives Student's prediction interval. */
xb_contrast xb_contrast_launches(const xb_speeds *a, const xb_speeds *b, double risk);

/* For single launches: the half-widths of their own intervals, added in quadrature, and a further factor each way. */
xb_contrast xb_contrast_rounds(const xb_speeds *a, const xb_speeds *b, double allowance);

typedef enum { XB_EQUIVALENT, XB_FASTER, XB_INCONCLUSIVE, XB_NOT_COMPARABLE, XB_SLOWER, XB_VERDICTS } xb_verdict;
extern const char *const xb_verdict_names[XB_VERDICTS];

/* Faster or slower if all of the interval is beyond a factor of 1 + margin, and equivalent if it is all within. */
xb_verdict xb_judge(xb_contrast contrast, double margin);

#endif
