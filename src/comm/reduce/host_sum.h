/* xb_sum_across_devices for the transports that give MPI host memory. */
#ifndef XB_COMM_REDUCE_HOST_SUM_H
#define XB_COMM_REDUCE_HOST_SUM_H

#include "device/device.h"

xb_status xb_sum_through_host(xb_device *device, const xb_buffer *buffer, size_t real_size, size_t first, size_t count,
                              xb_error *error);

#endif
