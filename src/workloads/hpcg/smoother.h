/* Runs a schedule of Gauss-Seidel steps on a device, from r to z. */
#ifndef XB_HPCG_SMOOTHER_H
#define XB_HPCG_SMOOTHER_H

#include "workloads/hpcg/schedule.h"
#include "workloads/hpcg/system.h"

enum { XB_SMOOTHER_VECTORS = 3 };

/* One large step with a kernel of its own, or consecutive small steps in the persistent kernel. */
typedef struct {
    unsigned first_step, step_count, groups;
    xb_row_kernel kernel;
    const xb_buffer *steps, *counters; /* the persistent kernel's; NULL for a large step */
} xb_smoother_launch;

typedef struct {
    const xb_hpcg_system *system;
    const xb_buffer *r, *z, *saved;
    xb_hpcg_schedule schedule;
    xb_smoother_launch launches[XB_HPCG_MAX_STEPS];
    unsigned launch_count;
    unsigned partial_count; /* how many partial sums of r . z it leaves in the system's `partials` */
} xb_hpcg_smoother;

/* Makes the vectors. */
xb_status xb_hpcg_smoother_create(xb_hpcg_smoother *smoother, const xb_hpcg_system *system, xb_error *error);

/* Gives each step of the schedule, which the caller has filled, its kernel. */
xb_status xb_hpcg_smoother_build(xb_hpcg_smoother *smoother, xb_error *error);

/* `start` is NULL for a V-cycle. */
xb_status xb_hpcg_smoother_apply(const xb_hpcg_smoother *smoother, const xb_buffer *start, xb_error *error);

#endif
