#include "device/driver.h"

/* The Makefile defines XB_DRIVER_<name> as BUILT or NOT_BUILT, for each backend. */
#define BUILT(driver) &(driver),
#define NOT_BUILT(driver)
#define ENTRY(name) XB_DRIVER_##name(xb_##name##_driver)

const xb_driver *const xb_drivers[] = {XB_BACKENDS(ENTRY) NULL};
