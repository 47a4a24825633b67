#include "result/fading.h"

#include "base/integer.h"
#include "harness/statistics.h"
#include "harness/time_series.h"

#include <math.h>
#include <string.h>

#define SIGMAS_PER_MAD 1.4826
#define MIN_LOSS 0.01

/* A point is a stall if it takes so much longer than the median of the points around it. */
#define MIN_STALL 1.05
enum { STALL_WINDOW = 5 };

static double level_of(const double *values, size_t count) {
    double known[XB_MAX_POINTS];
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[found++] = values[i];
    return found ? xb_median(known, found) : NAN;
}

double xb_first_level(const double *values, size_t count) {
    return level_of(values, xb_min(count, count < 48 ? 3 : 5));
}

double xb_last_level(const double *values, size_t count) {
    while (count > 0 && isnan(values[count - 1])) /* the power of the last points may not be known yet */
        count--;
    return level_of(values + count - (count + 3) / 4, (count + 3) / 4);
}

double xb_lasting_loss(const double *run_seconds, size_t count) {
    const size_t quarter = (count + 3) / 4;
    double sorted[XB_MAX_POINTS];
    memcpy(sorted, run_seconds + count - quarter, quarter * sizeof *sorted);
    xb_median(sorted, quarter);
    return 1 - xb_first_level(run_seconds, count) / sorted[(quarter - 1) / 4];
}

/* The scatter of the first so many second differences, which a steady trend does not enter. */
static double scatter_at_lag(const double *t, size_t lag, size_t count) {
    double differences[XB_MAX_POINTS];
    for (size_t i = 0; i < count; i++)
        differences[i] = fabs(log(t[i] / t[i + lag] * t[i + 2 * lag] / t[i + lag])) / sqrt(6);
    return SIGMAS_PER_MAD * xb_median(differences, count);
}

/* A stall cannot make the start seem fast. Yet it enters three differences, so a few stalls would set their median. */
static double early_scatter(const double *run_seconds, size_t count) {
    const size_t differences = xb_max(count / 8, 6);
    double without_stalls[XB_MAX_POINTS] = {0};
    for (size_t i = 0; i < differences + 2; i++) {
        const double around = level_of(run_seconds + i - xb_min(i, STALL_WINDOW / 2), STALL_WINDOW);
        without_stalls[i] = run_seconds[i] > MIN_STALL * around ? around : run_seconds[i];
    }
    return scatter_at_lag(without_stalls, 1, differences);
}

/* Points a sixteenth of the series apart show slow wandering too. The first points are the shortest and may scatter
   more, though their median scatters less than they do. */
double xb_scatter_of(const double *run_seconds, size_t count) {
    const size_t lag = (count + 8) / 16;
    return fmax(scatter_at_lag(run_seconds, lag, count - 2 * lag), 0.7 * early_scatter(run_seconds, count));
}

/* The largest of n normal deviates is seldom above sqrt(2 ln 20n). The rest allows for slow wandering, and for a
 * scatter that is only estimated. */
bool xb_is_clear_loss(double lasting_loss, double scatter, size_t series) {
    return lasting_loss >= MIN_LOSS &&
           -log1p(-lasting_loss) > (0.5 + 1.25 * sqrt(2 * log(20 * (double)series))) * scatter;
}
