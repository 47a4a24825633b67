/* The constants that define HPCG 3.1, and the order in which xbench's smoother takes the points. */
#ifndef XB_HPCG_PROBLEM_H
#define XB_HPCG_PROBLEM_H

enum { XB_HPCG_LEVELS = 4, XB_HPCG_COLOURS = 8, XB_HPCG_REFERENCE_ITERATIONS = 50, XB_HPCG_MAX_ITERATIONS = 500 };
enum { XB_HPCG_UNPRECONDITIONED_LIMIT = 12, XB_HPCG_PRECONDITIONED_LIMIT = 2 };
enum { XB_HPCG_MAX_SECONDS = 86400 };

#define XB_HPCG_DIAGONAL 26.0 /* every other entry is -1 */

/* The parts of CG that HPCG times, and the observables that hold their times. */
typedef enum { XB_PHASE_DDOT, XB_PHASE_WAXPBY, XB_PHASE_SPMV, XB_PHASE_MG, XB_PHASES } xb_hpcg_phase;
extern const char *const xb_hpcg_phase_observables[XB_PHASES];

/* A solve's residual norm after each iteration, divided by the initial one. */
typedef struct {
    double residuals[XB_HPCG_MAX_ITERATIONS];
    unsigned count;
} xb_residual_history;

static inline void xb_add_residual(xb_residual_history *history, double residual) {
    if (history->count < XB_HPCG_MAX_ITERATIONS)
        history->residuals[history->count++] = residual;
}

/* For each level, the parity classes (x & 1) + 2 (y & 1) + 4 (z & 1) in the order of a forward sweep. Class 0 holds
   the points of the next level, and comes last. */
extern const unsigned char xb_hpcg_parities[XB_HPCG_LEVELS][XB_HPCG_COLOURS];

#endif
