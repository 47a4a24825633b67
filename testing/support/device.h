/* The device of a test that drives kernels itself. */
#ifndef XB_TESTING_DEVICE_H
#define XB_TESTING_DEVICE_H

#include "backends.h"
#include "checks.h"
#include "device/device.h"

static xb_device device;

static inline void open_backend(const char *backend) {
    assert_ok(xb_device_open(&device, device_or_skip(backend), &last_error));
}

static inline int close_device(void **state) {
    (void)state;
    xb_device_close(&device);
    return 0;
}

#endif
