/* Runs a schedule of Gauss-Seidel steps on a device, from r to z. */
#ifndef XB_HPCG_SMOOTHER_H
#define XB_HPCG_SMOOTHER_H

#include "workloads/hpcg/persistent.h"

enum { XB_SMOOTHER_VECTORS = 3 };

typedef struct {
    const xb_hpcg_system *system;
    const xb_buffer *r, *z, *saved;
    xb_hpcg_schedule schedule;
    xb_row_kernel kernels[XB_HPCG_MAX_STEPS];
    xb_hpcg_persistent persistents[XB_HPCG_MAX_STEPS]; /* by their first steps */
    unsigned partial_count;                            /* of r . z, in the system's `partials` */
} xb_hpcg_smoother;

/* Makes the vectors. */
xb_status xb_hpcg_smoother_create(xb_hpcg_smoother *smoother, const xb_hpcg_system *system, xb_error *error);

/* Gives each step of the schedule, which the caller has filled, its kernel. */
xb_status xb_hpcg_smoother_build(xb_hpcg_smoother *smoother, xb_error *error);

/* `start` is NULL for a V-cycle. */
xb_status xb_hpcg_smoother_apply(const xb_hpcg_smoother *smoother, const xb_buffer *start, xb_error *error);

#endif
