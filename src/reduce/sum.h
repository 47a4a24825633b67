/* The second stage of a reduction on the device. The first stage leaves one partial sum for each group at
   sums[1 + group]; this adds them, in a fixed order, into sums[0]. */
#ifndef XB_REDUCE_SUM_H
#define XB_REDUCE_SUM_H

#include "cpu/kernel.h"
#include "device/device.h"

xb_status xb_build_sum(xb_device *device, size_t real_size, xb_kernel **kernel, xb_error *error);
xb_status xb_launch_sum(xb_kernel *kernel, const xb_buffer *sums, uint32_t partial_count, xb_error *error);

XB_DECLARE_HOST_KERNEL(xb_cpu_sum);

#endif
