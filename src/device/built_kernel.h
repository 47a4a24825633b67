/* What device.c and build.c share. */
#ifndef XB_DEVICE_BUILT_KERNEL_H
#define XB_DEVICE_BUILT_KERNEL_H

#include "device/device.h"

struct xb_kernel {
    xb_device *device;
    xb_kernel_spec spec;
    xb_code_options asked; /* the spec has those that it got */
    bool is_deferred;      /* it has no handle yet */
    void *handle;
    xb_kernel *next;
};

xb_status xb_wait_if_watched(xb_device *device, xb_error *error);

/* Unloads all but the latest `kept`. */
void xb_drop_kernels(xb_device *device, size_t kept);

#endif
