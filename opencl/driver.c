/* The OpenCL backend: one context and one in-order queue. */
#include "api.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    cl_kernel kernel;
    size_t group_size;
} opencl_kernel;

static const char *result_name(cl_int result) {
    switch (result) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
        return "the platform has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY:
        return "the host is out of memory";
    case CL_INVALID_BUFFER_SIZE:
        return "the buffer is too large";
    case CL_INVALID_WORK_GROUP_SIZE:
        return "the work group is too large";
    default:
        return "see CL/cl.h";
    }
}

xb_status xb_opencl_checked(cl_int result, const char *call, xb_error *error) {
    if (result == CL_SUCCESS)
        return XB_OK;
    const bool too_large = result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_INVALID_WORK_GROUP_SIZE;
    return XB_FAIL(error, too_large ? XB_NO_RESOURCE : XB_FAILED, "%s failed with %d (%s)", call, result,
                   result_name(result));
}

static cl_command_queue queue_of(void *context) {
    return ((xb_opencl_context *)context)->queue;
}

static void close_device(void *handle) {
    xb_opencl_context *context = handle;
    xb_opencl_close_copies(context);
    if (context->queue)
        xb_opencl.release_queue(context->queue);
    if (context->context)
        xb_opencl.release_context(context->context);
    free(context);
}

static xb_status open_device(const xb_device_info *info, void **opened, uint64_t *free_bytes, xb_error *error) {
    xb_opencl_context *context = calloc(1, sizeof *context);
    if (!context)
        return XB_OUT_OF_MEMORY(error);
    context->device = xb_opencl_device(info->ordinal);
    if (strncmp(info->architecture, "sm_", 3) == 0)
        context->nvidia_architecture = 10 * (unsigned)strtoul(info->architecture + 3, NULL, 10);
    cl_int result;
    context->context = xb_opencl.create_context(NULL, 1, &context->device, NULL, NULL, &result);
    if (result == CL_SUCCESS)
        context->queue = xb_opencl.create_queue(context->context, context->device, 0, &result);
    if (result != CL_SUCCESS) {
        close_device(context);
        return xb_opencl_checked(result, "creating an OpenCL context and queue", error);
    }
    *opened = context;
    *free_bytes = info->memory_bytes; /* OpenCL cannot tell what others use */
    return XB_OK;
}

static xb_status allocate_buffer(void *context, xb_buffer *buffer, xb_error *error) {
    cl_int result;
    buffer->handle = xb_opencl.create_buffer(((xb_opencl_context *)context)->context, CL_MEM_READ_WRITE, buffer->bytes,
                                             NULL, &result);
    return xb_opencl_checked(result, "clCreateBuffer", error);
}

static void release_buffer(void *context, const xb_buffer *buffer) {
    (void)context;
    xb_opencl.release_buffer(buffer->handle);
}

static xb_status write_buffer(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                              xb_error *error) {
    return xb_opencl_checked(
        xb_opencl.write(queue_of(context), to->handle, CL_TRUE, offset, bytes, from, 0, NULL, NULL),
        "clEnqueueWriteBuffer", error);
}

static xb_status read_buffer(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes,
                             xb_error *error) {
    return xb_opencl_checked(xb_opencl.read(queue_of(context), from->handle, CL_TRUE, offset, bytes, to, 0, NULL, NULL),
                             "clEnqueueReadBuffer", error);
}

static xb_status fill_buffer(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    const cl_uint word = byte * 0x01010101U;
    const size_t pattern_size = buffer->bytes % sizeof word == 0 ? sizeof word : 1;
    /* In pieces, since some platforms count a fill's elements in 32 bits. */
    for (uint64_t offset = 0; offset < buffer->bytes; offset += XB_GIB)
        XB_TRY(xb_opencl_checked(xb_opencl.fill(queue_of(context), buffer->handle, &word, pattern_size, offset,
                                                xb_min(XB_GIB, buffer->bytes - offset), 0, NULL, NULL),
                                 "clEnqueueFillBuffer", error));
    return XB_OK;
}

static xb_status build_kernel(void *context, const xb_kernel_spec *spec, void **built, xb_error *error) {
    opencl_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return XB_OUT_OF_MEMORY(error);
    kernel->group_size = spec->group_size;
    const xb_status status = xb_opencl_compile(context, spec, &kernel->kernel, error);
    if (status == XB_OK)
        *built = kernel;
    else
        free(kernel);
    return status;
}

static void unload_kernel(void *context, void *kernel) {
    (void)context;
    xb_opencl.release_kernel(((opencl_kernel *)kernel)->kernel);
    free(kernel);
}

static xb_status launch_kernel(void *context, void *handle, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    const opencl_kernel *kernel = handle;
    for (cl_uint i = 0; i < count; i++) {
        const xb_buffer *buffer = arguments[i].buffer;
        const cl_int result = buffer ? xb_opencl.set_argument(kernel->kernel, i, sizeof(cl_mem), &buffer->handle)
                                     : xb_opencl.set_argument(kernel->kernel, i, arguments[i].size, arguments[i].value);
        XB_TRY(xb_opencl_checked(result, "clSetKernelArg", error));
    }
    ((xb_opencl_context *)context)->has_unmarked_work = true;
    const size_t items = groups * kernel->group_size;
    return xb_opencl_checked(
        xb_opencl.launch(queue_of(context), kernel->kernel, 1, NULL, &items, &kernel->group_size, 0, NULL, NULL),
        "clEnqueueNDRangeKernel", error);
}

static xb_status wait_for_device(void *context, xb_error *error) {
    cl_command_queue copies = ((xb_opencl_context *)context)->copies;
    if (copies)
        XB_TRY(xb_opencl_checked(xb_opencl.finish(copies), "clFinish", error));
    return xb_opencl_checked(xb_opencl.finish(queue_of(context)), "clFinish", error);
}

const xb_driver xb_opencl_driver = {
    .name = "opencl",
    .list = xb_opencl_list,
    .open = open_device,
    .close = close_device,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill_buffer,
    .build = build_kernel,
    .unload = unload_kernel,
    .launch = launch_kernel,
    .wait = wait_for_device,
    .pin = xb_opencl_pin,
    .unpin = xb_opencl_unpin,
    .start_copy = xb_opencl_start_copy,
    .poll = xb_opencl_poll,
};
