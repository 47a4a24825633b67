/* Whether a GPU is being slowed, from NVML where it is installed. */
#ifndef XB_DEVICE_THROTTLE_H
#define XB_DEVICE_THROTTLE_H

#include "device/driver.h"

/* Adds the present reasons to the bits of *reasons; false if they cannot be read for this device. */
bool xb_read_throttle_reasons(const xb_device_info *info, uint64_t *reasons);

typedef struct {
    uint64_t bit;
    const char *name;
} xb_throttle_reason;

/* Ends with a null name. */
extern const xb_throttle_reason xb_throttle_reasons[];

#endif
