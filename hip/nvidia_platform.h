/* On HIP's NVIDIA platform the HIP functions are inline wrappers around CUDA's. Those that reach libcuda are led
   through pointers here, so that the executable need not link it and starts where there is no driver. */
#ifndef XB_HIP_NVIDIA_PLATFORM_H
#define XB_HIP_NVIDIA_PLATFORM_H

#include "base/integer.h"
#include "device/library.h"

#include <cuda.h>

#define LIBCUDA_FUNCTIONS(X)                                                                                           \
    X(init, cuInit)                                                                                                    \
    X(get_device, cuDeviceGet)                                                                                         \
    X(get_name, cuDeviceGetName)                                                                                       \
    X(get_uuid, cuDeviceGetUuid_v2)                                                                                    \
    X(get_total_memory, cuDeviceTotalMem)                                                                              \
    X(copy_to_device, cuMemcpyHtoD)                                                                                    \
    X(copy_to_host, cuMemcpyDtoH)                                                                                      \
    X(start_copy_to_device, cuMemcpyHtoDAsync)                                                                         \
    X(start_copy_to_host, cuMemcpyDtoHAsync)                                                                           \
    X(fill, cuMemsetD8)                                                                                                \
    X(load_module, cuModuleLoadData)                                                                                   \
    X(unload_module, cuModuleUnload)                                                                                   \
    X(get_function, cuModuleGetFunction)                                                                               \
    X(launch, cuLaunchKernel)
#define BIND_LIBCUDA(member, function) {XB_QUOTE_EXPANDED(function), &libcuda.member},

static struct { LIBCUDA_FUNCTIONS(XB_DECLARE_FUNCTION) } libcuda;

static xb_status load_libcuda(xb_error *error) {
    static const xb_symbol symbols[] = {LIBCUDA_FUNCTIONS(BIND_LIBCUDA)};
    return xb_load_library((const char *[]){"libcuda.so.1", NULL}, symbols, XB_COUNT(symbols), error);
}

#define cuInit libcuda.init
#define cuDeviceGet libcuda.get_device
#define cuDeviceGetName libcuda.get_name
#define cuDeviceGetUuid libcuda.get_uuid
#define cuDeviceTotalMem_v2 libcuda.get_total_memory
#define cuMemcpyHtoD_v2 libcuda.copy_to_device
#define cuMemcpyDtoH_v2 libcuda.copy_to_host
#define cuMemcpyHtoDAsync_v2 libcuda.start_copy_to_device
#define cuMemcpyDtoHAsync_v2 libcuda.start_copy_to_host
#define cuMemsetD8_v2 libcuda.fill
#define cuModuleLoadData libcuda.load_module
#define cuModuleUnload libcuda.unload_module
#define cuModuleGetFunction libcuda.get_function
#define cuLaunchKernel libcuda.launch

#endif
