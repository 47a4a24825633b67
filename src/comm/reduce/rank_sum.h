/* The last stage of a reduction: the sum over the ranks, from device to device. Where all ranks are peers, one kernel
   makes it and the host does not wait. Otherwise the host takes one copy, and gives the sums to a kernel as arguments.
 */
#ifndef XB_COMM_REDUCE_RANK_SUM_H
#define XB_COMM_REDUCE_RANK_SUM_H

#include "comm/links.h"

/* A zeroed one leaves the values as they are, which suits a rank that is alone. */
typedef struct {
    xb_device *device;
    size_t real_size;
    xb_kernel *kernel;
    void *pinned;
} xb_rank_sum;

/* All ranks call both together. */
xb_status xb_rank_sum_create(xb_rank_sum *sum, xb_device *device, size_t real_size, xb_error *error);

/* Replaces `count` reals of the buffer, at most MAX_SUMS, with their sums. */
xb_status xb_sum_across_devices(const xb_rank_sum *sum, const xb_buffer *values, uint32_t first, uint32_t count,
                                xb_error *error);

typedef struct {
    xb_argument values, first, count, sums;
} xb_store_sums_arguments;

XB_DECLARE_HOST_KERNEL(xb_cpu_store_sums);

#endif
