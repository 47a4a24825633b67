/* With mode = each: which ranks of a case are slow. */
#ifndef XB_RESULT_SLOW_RANKS_H
#define XB_RESULT_SLOW_RANKS_H

#include "result/view.h"

/* The speed by which ranks are compared. NaN unless the case is valid. */
double xb_speed_of_rank(const xb_figures *rank);

typedef struct {
    xb_pace pace;
    double lower_quartile; /* the speed that three quarters of the median rank's samples reach */
} xb_rank_test;

/* `margin` is a fraction. */
xb_status xb_make_rank_test(const xb_figures *ranks, size_t count, double margin, xb_rank_test *test, xb_error *error);

/* A slow rank is an outlier among the ranks, and its quartiles lie below the median rank's. */
bool xb_is_slow_rank(const xb_figures *rank, const xb_rank_test *test);

/* The slowest rank that is below the median by the margin but is not slow, as the case scatters too much; or NULL. */
const xb_figures *xb_find_possibly_slow_rank(const xb_figures *ranks, size_t count, double margin);

#endif
