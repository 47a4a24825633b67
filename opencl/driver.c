/* The OpenCL backend: one context and one in-order queue. */
#include "api.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

enum { QUERY_SPILLED_BYTES_INTEL = 0x4109 };

typedef struct {
    cl_kernel kernel;
    size_t group_size;
    cl_ulong spilled_bytes;
} opencl_kernel;

static cl_command_queue queue_of(void *context) {
    return ((xb_opencl_context *)context)->queue;
}

static void close_device(void *handle) {
    xb_opencl_context *context = handle;
    xb_opencl_close_copies(context);
    if (context->queue)
        xb_opencl.clReleaseCommandQueue(context->queue);
    if (context->context)
        xb_opencl.clReleaseContext(context->context);
    free(context);
}

static xb_status open_device(const xb_device_info *info, void **opened, uint64_t *free_bytes, xb_error *error) {
    xb_opencl_context *context = calloc(1, sizeof *context);
    if (!context)
        return XB_OUT_OF_MEMORY(error);
    context->device = xb_opencl_devices[info->ordinal];
    if (strncmp(info->architecture, "sm_", 3) == 0)
        context->nvidia_architecture = 10 * (unsigned)strtoul(info->architecture + 3, NULL, 10);
    else
        context->has_float_atomics = xb_opencl_has_float_atomics(context->device);
    context->spill_query = strncmp(info->architecture, "xe-", 3) == 0   ? QUERY_SPILLED_BYTES_INTEL
                           : strncmp(info->architecture, "gfx", 3) == 0 ? CL_KERNEL_PRIVATE_MEM_SIZE
                                                                        : 0;
    cl_int result;
    context->context = xb_opencl.clCreateContext(NULL, 1, &context->device, NULL, NULL, &result);
    if (result == CL_SUCCESS)
        context->queue = xb_opencl.clCreateCommandQueue(context->context, context->device, 0, &result);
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
    buffer->handle = xb_opencl.clCreateBuffer(((xb_opencl_context *)context)->context, CL_MEM_READ_WRITE, buffer->bytes,
                                              NULL, &result);
    return xb_opencl_checked(result, "clCreateBuffer", error);
}

static void release_buffer(void *context, const xb_buffer *buffer) {
    (void)context;
    xb_opencl.clReleaseMemObject(buffer->handle);
}

static xb_status write_buffer(void *context, const xb_buffer *to, uint64_t offset, const void *from, size_t bytes,
                              xb_error *error) {
    return XB_CL(error, clEnqueueWriteBuffer, queue_of(context), to->handle, CL_TRUE, offset, bytes, from, 0, NULL,
                 NULL);
}

static xb_status read_buffer(void *context, const xb_buffer *from, uint64_t offset, void *to, size_t bytes,
                             xb_error *error) {
    return XB_CL(error, clEnqueueReadBuffer, queue_of(context), from->handle, CL_TRUE, offset, bytes, to, 0, NULL,
                 NULL);
}

static xb_status fill_buffer(void *context, const xb_buffer *buffer, uint8_t byte, xb_error *error) {
    const cl_uint word = byte * 0x01010101U;
    const size_t pattern_size = buffer->bytes % sizeof word == 0 ? sizeof word : 1;
    ((xb_opencl_context *)context)->has_unmarked_work = true;
    /* In pieces, since some platforms count a fill's elements in 32 bits. */
    for (uint64_t offset = 0; offset < buffer->bytes; offset += XB_GIB)
        XB_TRY(XB_CL(error, clEnqueueFillBuffer, queue_of(context), buffer->handle, &word, pattern_size, offset,
                     xb_min(XB_GIB, buffer->bytes - offset), 0, NULL, NULL));
    return XB_OK;
}

static xb_status build_kernel(void *context, const xb_kernel_spec *spec, void **built, xb_error *error) {
    opencl_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return XB_OUT_OF_MEMORY(error);
    kernel->group_size = spec->group_size;
    const xb_status status = xb_opencl_compile(context, spec, &kernel->kernel, error);
    const xb_opencl_context *c = context;
    if (status == XB_OK && c->spill_query)
        xb_opencl.clGetKernelWorkGroupInfo(kernel->kernel, c->device, c->spill_query, sizeof kernel->spilled_bytes,
                                           &kernel->spilled_bytes, NULL);
    if (status == XB_OK)
        *built = kernel;
    else
        free(kernel);
    return status;
}

static bool kernel_spills(void *kernel) {
    return ((const opencl_kernel *)kernel)->spilled_bytes > 0;
}

static void unload_kernel(void *context, void *kernel) {
    (void)context;
    xb_opencl.clReleaseKernel(((opencl_kernel *)kernel)->kernel);
    free(kernel);
}

static xb_status launch_kernel(void *context, void *handle, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    const opencl_kernel *kernel = handle;
    for (cl_uint i = 0; i < count; i++) {
        const xb_buffer *buffer = arguments[i].buffer;
        XB_TRY(XB_CL(error, clSetKernelArg, kernel->kernel, i, buffer ? sizeof(cl_mem) : arguments[i].size,
                     buffer ? &buffer->handle : arguments[i].value));
    }
    ((xb_opencl_context *)context)->has_unmarked_work = true;
    const size_t items = groups * kernel->group_size;
    return XB_CL(error, clEnqueueNDRangeKernel, queue_of(context), kernel->kernel, 1, NULL, &items, &kernel->group_size,
                 0, NULL, NULL);
}

static xb_status wait_for_device(void *context, xb_error *error) {
    const xb_opencl_context *c = context;
    for (size_t direction = 0; direction < XB_COUNT(c->copies); direction++)
        if (c->copies[direction].queue)
            XB_TRY(XB_CL(error, clFinish, c->copies[direction].queue));
    return XB_CL(error, clFinish, queue_of(context));
}

const xb_driver xb_opencl_driver = {
    .name = "opencl",
    .builds_in_parallel = true,
    .reuses_kernels = true,
    .list = xb_opencl_list,
    .open = open_device,
    .close = close_device,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill_buffer,
    .build = build_kernel,
    .spills = kernel_spills,
    .unload = unload_kernel,
    .launch = launch_kernel,
    .wait = wait_for_device,
    .pin = xb_opencl_pin,
    .unpin = xb_opencl_unpin,
    .start_copy = xb_opencl_start_copy,
    .poll = xb_opencl_poll,
};
