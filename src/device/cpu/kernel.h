/* What a workload needs to know of its kernels for the cpu backend. */
#ifndef XB_DEVICE_CPU_KERNEL_H
#define XB_DEVICE_CPU_KERNEL_H

#include "device/driver.h"

/* The reals in a SIMD vector of the cpu kernels, which depends on the build's CPU_FLAGS. */
extern const unsigned xb_cpu_lanes_fp32, xb_cpu_lanes_fp64;

#define XB_DECLARE_HOST_KERNEL(name)                                                                                   \
    void name##_fp32(const void *variant, const xb_argument *arguments);                                               \
    void name##_fp64(const void *variant, const xb_argument *arguments)

/* In a cpu kernel: its struct of arguments, a buffer's address, and a value. */
#define XB_NAMED(type, arguments) ((const type *)(arguments))
static inline void *xb_address(xb_argument argument) {
    return argument.buffer->handle;
}
#define XB_VALUE(type, argument) (*(const type *)(argument).value)

#define XB_FOR_PRECISION(name, real_size) ((real_size) == sizeof(float) ? name##_fp32 : name##_fp64)

#endif
