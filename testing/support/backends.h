/* Tests that run once for each backend, whose name is their state. */
#ifndef XB_TESTING_BACKENDS_H
#define XB_TESTING_BACKENDS_H

#include "device/driver.h"

#define ON_BACKEND(test, backend, setup, teardown)                                                                     \
    { #test "_on_" backend, test, setup, teardown, (void *)(backend) }
#define ON_EACH_BACKEND(test, setup, teardown)                                                                         \
    ON_BACKEND(test, "cpu", setup, teardown), ON_BACKEND(test, "opencl", setup, teardown),                             \
        ON_BACKEND(test, "cuda", setup, teardown), ON_BACKEND(test, "hip", setup, teardown)

/* The backend's default device. Skips the test if it has none. */
const xb_device_info *device_or_skip(const char *backend);

#endif
