/* The second stage of a reduction on the device. The first stage leaves one partial sum for each group; this adds
   them in a fixed order. */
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

XB_DECLARE_HOST_KERNEL(xb_cpu_sum);

#endif
