/* What a workload needs to know of its kernels for the cpu backend. */
#ifndef XB_CPU_KERNEL_H
#define XB_CPU_KERNEL_H

#include "device/driver.h"

/* The SIMD vector of the cpu backend, which sets its layouts. The compiler splits it for narrower units. */
#define XB_SIMD_BYTES 32

/* Declares a cpu kernel in both precisions, and picks one. */
#define XB_DECLARE_HOST_KERNEL(name) \
    void name##_fp32(const void *variant, const xb_argument *arguments); \
    void name##_fp64(const void *variant, const xb_argument *arguments)
#define XB_HOST_KERNEL(name, real_size) ((real_size) == sizeof(float) ? name##_fp32 : name##_fp64)

#endif
