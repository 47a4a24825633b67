/* The later stages of a reduction. A workload's kernel leaves one partial sum for each group; xb_launch_sum adds them
   in a fixed order, and rank_sum.h adds the ranks' totals. */
#ifndef XB_COMM_REDUCE_SUM_H
#define XB_COMM_REDUCE_SUM_H

#include "device/cpu/kernel.h"
#include "device/device.h"

typedef struct {
    const xb_buffer *buffer;
    uint32_t index;
} xb_element;

xb_status xb_build_sum(xb_device *device, size_t real_size, xb_kernel **kernel, xb_error *error);
xb_status xb_launch_sum(xb_kernel *kernel, xb_element total, xb_element first_partial, uint32_t partial_count,
                        xb_error *error);

typedef struct {
    xb_argument totals, place, partials, first, count;
} xb_sum_arguments;

XB_DECLARE_HOST_KERNEL(xb_cpu_sum);

#endif
