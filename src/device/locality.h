/* Which devices are attached to which CPUs, as hwloc finds it. */
#ifndef XB_DEVICE_LOCALITY_H
#define XB_DEVICE_LOCALITY_H

#include "device/driver.h"

#include <sched.h>

/* Marks the devices that are local to any of the CPUs. It fails, and marks none, if hwloc cannot be had. */
xb_status xb_find_local_devices(const xb_device_info *const *devices, size_t count, const cpu_set_t *cpus,
                                bool *is_local, xb_error *error);

#endif
