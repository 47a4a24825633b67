#include "device/driver.h"

const xb_driver *const xb_drivers[] = {
#ifdef XB_WITH_CUDA
    &xb_cuda_driver,
#endif
#ifdef XB_WITH_HIP
    &xb_hip_driver,
#endif
#ifdef XB_WITH_OPENCL
    &xb_opencl_driver,
#endif
    &xb_cpu_driver,    NULL,
};
