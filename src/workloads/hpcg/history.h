/* The residuals of a solve, one for each iteration, over the initial one. */
#ifndef XB_HPCG_HISTORY_H
#define XB_HPCG_HISTORY_H

#include "workloads/hpcg/problem.h"

typedef struct {
    double residuals[XB_HPCG_MAX_ITERATIONS];
    unsigned count;
} xb_residual_history;

static inline void xb_add_residual(xb_residual_history *history, double residual) {
    if (history->count < XB_HPCG_MAX_ITERATIONS)
        history->residuals[history->count++] = residual;
}

#endif
