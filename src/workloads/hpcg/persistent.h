/* Consecutive small steps of a schedule, run by one launch of kernels/hpcg/persistent.cl. */
#ifndef XB_HPCG_PERSISTENT_H
#define XB_HPCG_PERSISTENT_H

#include "workloads/hpcg/schedule.h"
#include "workloads/hpcg/system.h"

typedef struct {
    unsigned first_step, step_count, groups;
    xb_row_kernel kernel;
    const xb_buffer *links, *counters;
} xb_hpcg_persistent;

/* Takes the small steps from `first` up to the next exchange, of which there may be none, and builds the kernel. */
xb_status xb_hpcg_persistent_plan(xb_hpcg_persistent *persistent, const xb_hpcg_system *system,
                                  const xb_hpcg_schedule *schedule, size_t first, xb_error *error);

/* Puts the steps on the device, once they are final. */
xb_status xb_hpcg_persistent_upload(xb_hpcg_persistent *persistent, const xb_hpcg_system *system,
                                    const xb_hpcg_schedule *schedule, xb_error *error);

#endif
