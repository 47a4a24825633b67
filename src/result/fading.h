/* Whether a device has lost speed in a soak. */
#ifndef XB_RESULT_FADING_H
#define XB_RESULT_FADING_H

#include <stdbool.h>
#include <stddef.h>

/* A series with fewer points is not judged. */
enum { XB_MIN_JUDGED_POINTS = 12 };

/* The medians of a series' first few points and of its last quarter, leaving out NaN. There are at most
   XB_MAX_POINTS values, here and below. */
double xb_first_level(const double *values, size_t count);
double xb_last_level(const double *values, size_t count);

/* The share of the first speed that is lost at three in four points of the last quarter. */
double xb_lasting_loss(const double *run_seconds, size_t count);

/* The standard deviation of a point's logarithm, by estimates that a fade, a step or a few stalls hardly raise. The
   series has at least XB_MIN_JUDGED_POINTS. */
double xb_scatter_of(const double *run_seconds, size_t count);

/* Whether this share of the speed is more than scatter can explain, in any of so many series. */
bool xb_is_clear_loss(double lasting_loss, double scatter, size_t series);

#endif
