/* Tests that run once for each backend, whose name is their state. */
#ifndef XB_TESTING_BACKENDS_H
#define XB_TESTING_BACKENDS_H

#include "device/driver.h"

#define ON_BACKEND(test, backend, setup, teardown)                                                                     \
    { #test "_on_" backend, test, setup, teardown, (void *)(backend) }
#define ON_CPU_BACKEND(test, setup, teardown) ON_BACKEND(test, "cpu", setup, teardown)
#define ON_GPU_BACKENDS(test, setup, teardown)                                                                         \
    ON_BACKEND(test, "opencl", setup, teardown), ON_BACKEND(test, "cuda", setup, teardown),                            \
        ON_BACKEND(test, "hip", setup, teardown)
#define ON_EACH_BACKEND(test, setup, teardown)                                                                         \
    ON_CPU_BACKEND(test, setup, teardown), ON_GPU_BACKENDS(test, setup, teardown)

/* The backend's default device. Skips the test if it has none. */
const xb_device_info *device_or_skip(const char *backend);

#endif
