/* The stream kernels of the cpu backend. Their arguments are those of kernels/stream/. */
#ifndef XB_STREAM_KERNELS_H
#define XB_STREAM_KERNELS_H

#include "device/cpu/kernel.h"

/* What one partial sum of the dot product covers. */
enum { XB_CPU_DOT_BYTES = 64 * 1024 };

typedef struct {
    uint64_t count;
    bool exceeds_cache;
} xb_stream_variant;

/* Copy takes the first two, and dot the first three. */
typedef struct {
    xb_argument out, a, b, scalar;
} xb_stream_arguments;

typedef struct {
    xb_argument out, token;
} xb_stream_launch_arguments;

XB_DECLARE_HOST_KERNEL(xb_cpu_copy);
XB_DECLARE_HOST_KERNEL(xb_cpu_triad);
XB_DECLARE_HOST_KERNEL(xb_cpu_dot);
XB_DECLARE_HOST_KERNEL(xb_cpu_launch);

#endif
