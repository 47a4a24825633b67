/* The CUDA backend: the driver API and NVRTC under the names that device/module_driver.h uses. */
#include "device/library.h"

#include <cuda.h>
#include <nvrtc.h>

/* Only the second version gives a MIG slice its own. */
#if CUDA_VERSION >= 11040
#define GET_UUID cuDeviceGetUuid_v2
#else
#define GET_UUID cuDeviceGetUuid
#endif

#define RUNTIME_FUNCTIONS(X)                                                                                           \
    X(init, cuInit)                                                                                                    \
    X(get_driver_version, cuDriverGetVersion)                                                                          \
    X(get_error_name, cuGetErrorName)                                                                                  \
    X(get_device_count, cuDeviceGetCount)                                                                              \
    X(get_device, cuDeviceGet)                                                                                         \
    X(get_name, cuDeviceGetName)                                                                                       \
    X(get_uuid, GET_UUID)                                                                                              \
    X(get_pci_address, cuDeviceGetPCIBusId)                                                                            \
    X(get_attribute, cuDeviceGetAttribute)                                                                             \
    X(get_total_memory, cuDeviceTotalMem)                                                                              \
    X(get_free_memory, cuMemGetInfo)                                                                                   \
    X(retain_context, cuDevicePrimaryCtxRetain)                                                                        \
    X(release_context, cuDevicePrimaryCtxRelease)                                                                      \
    X(set_context, cuCtxSetCurrent)                                                                                    \
    X(allocate, cuMemAlloc)                                                                                            \
    X(free, cuMemFree)                                                                                                 \
    X(copy_to_device, cuMemcpyHtoD)                                                                                    \
    X(copy_to_host, cuMemcpyDtoH)                                                                                      \
    X(fill, cuMemsetD8)                                                                                                \
    X(load_module, cuModuleLoadData)                                                                                   \
    X(unload_module, cuModuleUnload)                                                                                   \
    X(get_function, cuModuleGetFunction)                                                                               \
    X(launch, cuLaunchKernel)                                                                                          \
    X(synchronize, cuCtxSynchronize)                                                                                   \
    X(allocate_pinned, cuMemHostAlloc)                                                                                 \
    X(free_pinned, cuMemFreeHost)                                                                                      \
    X(create_stream, cuStreamCreate)                                                                                   \
    X(destroy_stream, cuStreamDestroy)                                                                                 \
    X(query_stream, cuStreamQuery)                                                                                     \
    X(create_event, cuEventCreate)                                                                                     \
    X(destroy_event, cuEventDestroy)                                                                                   \
    X(record_event, cuEventRecord)                                                                                     \
    X(await_event, cuStreamWaitEvent)                                                                                  \
    X(query_event, cuEventQuery)                                                                                       \
    X(start_copy_to_host, cuMemcpyDtoHAsync)                                                                           \
    X(start_copy_to_device, cuMemcpyHtoDAsync)

#define COMPILER_FUNCTIONS(X)                                                                                          \
    X(compiler_version, nvrtcVersion)                                                                                  \
    X(create_program, nvrtcCreateProgram)                                                                              \
    X(destroy_program, nvrtcDestroyProgram)                                                                            \
    X(compile, nvrtcCompileProgram)                                                                                    \
    X(get_log_size, nvrtcGetProgramLogSize)                                                                            \
    X(get_log, nvrtcGetProgramLog)                                                                                     \
    X(get_code_size, nvrtcGetCUBINSize)                                                                                \
    X(get_code, nvrtcGetCUBIN)

static struct {
    RUNTIME_FUNCTIONS(XB_DECLARE_FUNCTION)
    COMPILER_FUNCTIONS(XB_DECLARE_FUNCTION)
} api;

typedef CUresult gpu_result;
typedef CUdevice gpu_device;
typedef CUdevice_attribute gpu_attribute;
typedef CUuuid gpu_uuid;
typedef CUdeviceptr gpu_pointer;
typedef CUmodule gpu_module;
typedef CUfunction gpu_function;
typedef CUstream gpu_stream;
typedef CUevent gpu_event;
typedef nvrtcProgram gpu_program;

#define DRIVER xb_cuda_driver
#define DRIVER_NAME "cuda"
#define COMPILER_NAME "NVRTC"
#define ATTRIBUTE_CACHE_BYTES CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE
#define ATTRIBUTE_COMPUTE_UNITS CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
#define ATTRIBUTE_LARGEST_GROUP CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK
#define ATTRIBUTE_MEMORY_CLOCK CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE
#define ATTRIBUTE_BUS_WIDTH CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH
#define GPU_STREAM_NON_BLOCKING CU_STREAM_NON_BLOCKING
#define GPU_EVENT_UNTIMED CU_EVENT_DISABLE_TIMING
#define GPU_NOT_READY CUDA_ERROR_NOT_READY

#include "device/module_driver.h"

static xb_status load_runtime(xb_error *error) {
    static const xb_symbol symbols[] = {RUNTIME_FUNCTIONS(XB_BIND_FUNCTION)};
    return xb_load_library((const char *[]){"libcuda.so.1", NULL}, symbols, XB_COUNT(symbols), error);
}

static xb_status load_compiler(xb_error *error) {
    static const xb_symbol symbols[] = {COMPILER_FUNCTIONS(XB_BIND_FUNCTION)};
    /* The executable's run path holds the toolkit that it was built with. */
    static const char *const files[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", NULL};
    return xb_load_library(files, symbols, XB_COUNT(symbols), error);
}

static const char *result_name(gpu_result result) {
    const char *name = NULL;
    return api.get_error_name(result, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

static gpu_result describe_architecture(gpu_device device, xb_device_info *info) {
    xb_print(info->architecture, sizeof info->architecture, "sm_%u%u",
             (unsigned)attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
             (unsigned)attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
    return CUDA_SUCCESS;
}

static gpu_result activate(module_context *context) {
    if (!context->vendor_context) {
        CUcontext primary;
        const CUresult result = api.retain_context(&primary, context->device);
        if (result != CUDA_SUCCESS)
            return result;
        context->vendor_context = primary;
    }
    return api.set_context(context->vendor_context);
}

static void deactivate(module_context *context) {
    if (context->vendor_context)
        api.release_context(context->device);
}

static gpu_result allocate_bytes(void **address, size_t bytes) {
    CUdeviceptr pointer = 0;
    const CUresult result = api.allocate(&pointer, bytes);
    *address = (void *)(uintptr_t)pointer;
    return result;
}

static gpu_result free_address(void *address) {
    return api.free((uintptr_t)address);
}
