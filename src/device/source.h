#ifndef XB_DEVICE_SOURCE_H
#define XB_DEVICE_SOURCE_H

#include "base/sha256.h"
#include "device/driver.h"

/* The one text that every backend compiles: the defines, then the file with its includes in place.
   The caller frees it. */
xb_status xb_kernel_source(const xb_kernel_spec *spec, char **source, xb_error *error);

/* The SHA-256 of the names and texts of all files under kernels/. */
xb_digest xb_kernel_digest(void);

#endif
