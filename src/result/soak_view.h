/* The series of a run's soaks, in the typed view. */
#ifndef XB_RESULT_SOAK_VIEW_H
#define XB_RESULT_SOAK_VIEW_H

#include "result/view.h"

/* The last part of xb_view_run: fills in and judges the series of all cases. */
xb_status xb_view_soaks(xb_run_view *run, xb_error *error);

/* The values of a quantity, with NaN where there is none. Returns the number of points. */
size_t xb_read_quantity(const xb_series_view *series, int quantity, double values[XB_MAX_POINTS]);

/* The finished cases, and after them those that were cut short. */
static inline size_t xb_count_with_unfinished(const xb_run_view *run) {
    return run->case_count + run->unfinished_count;
}

static inline xb_case_view *xb_case_or_unfinished(const xb_run_view *run, size_t index) {
    return index < run->case_count ? &run->cases[index] : &run->unfinished[index - run->case_count];
}

/* Fills `chosen` with at most `room` of a case's series: those that fade, and then the others, each by falling loss of
   speed and then of clock. Returns their number. */
size_t xb_find_worst_series(const xb_case_view *c, const xb_series_view **chosen, size_t room);

/* The share of its core or memory clock that a device has lost, whichever is more; 0 if that is unknown. */
double xb_clock_loss(const xb_series_view *series);

/* Whether a series fades only because the speed of ranks that share a problem is down, and no clock says whose fault
   that is. */
bool xb_lacks_culprit(const xb_case_view *c, const xb_series_view *series);

/* Whether a case keeps only its first rank's series. Otherwise the deck `rated` would not fit in a result on the
   largest systems. */
static inline bool xb_keeps_one_series(double coupled_ranks, double duration) {
    return coupled_ranks > 4096 && duration < 10;
}

#endif
