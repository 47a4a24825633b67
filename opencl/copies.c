/* Copies of halos, which run on a queue of their own. */
#include "api.h"

/* A mapped buffer is the nearest that OpenCL 1.2 has to pinned memory. */
xb_status xb_opencl_pin(void *context, xb_pinned *pinned, xb_error *error) {
    const xb_opencl_context *c = context;
    cl_int result;
    pinned->handle = xb_opencl.clCreateBuffer(c->context, CL_MEM_ALLOC_HOST_PTR, pinned->bytes, NULL, &result);
    XB_TRY(xb_opencl_checked(result, "clCreateBuffer", error));
    pinned->address = xb_opencl.clEnqueueMapBuffer(c->queue, pinned->handle, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                                   pinned->bytes, 0, NULL, NULL, &result);
    if (result != CL_SUCCESS)
        xb_opencl.clReleaseMemObject(pinned->handle);
    return xb_opencl_checked(result, "clEnqueueMapBuffer", error);
}

void xb_opencl_unpin(void *context, const xb_pinned *pinned) {
    const xb_opencl_context *c = context;
    xb_opencl.clEnqueueUnmapMemObject(c->queue, pinned->handle, pinned->address, 0, NULL, NULL);
    xb_opencl.clFinish(c->queue);
    xb_opencl.clReleaseMemObject(pinned->handle);
}

static void forget(cl_event *event) {
    if (*event)
        xb_opencl.clReleaseEvent(*event);
    *event = NULL;
}

void xb_opencl_close_copies(xb_opencl_context *context) {
    forget(&context->copied);
    forget(&context->computed);
    if (context->copies)
        xb_opencl.clReleaseCommandQueue(context->copies);
}

static xb_status mark_kernels(xb_opencl_context *c, xb_error *error) {
    forget(&c->computed);
    c->has_unmarked_work = false;
    XB_TRY(XB_CL(error, clEnqueueMarkerWithWaitList, c->queue, 0, NULL, &c->computed));
    return XB_CL(error, clFlush, c->queue);
}

xb_status xb_opencl_start_copy(void *context, const xb_buffer *buffer, void *pinned, size_t bytes,
                               xb_direction direction, xb_error *error) {
    xb_opencl_context *c = context;
    cl_int result = CL_SUCCESS;
    if (!c->copies)
        c->copies = xb_opencl.clCreateCommandQueue(c->context, c->device, 0, &result);
    XB_TRY(xb_opencl_checked(result, "clCreateCommandQueue", error));
    if (direction == XB_TO_HOST)
        XB_TRY(mark_kernels(c, error));
    forget(&c->copied);
    if (direction == XB_TO_DEVICE)
        result =
            xb_opencl.clEnqueueWriteBuffer(c->copies, buffer->handle, CL_FALSE, 0, bytes, pinned, 0, NULL, &c->copied);
    else if (bytes > 0)
        result = xb_opencl.clEnqueueReadBuffer(c->copies, buffer->handle, CL_FALSE, 0, bytes, pinned, 1, &c->computed,
                                               &c->copied);
    else
        result = xb_opencl.clEnqueueMarkerWithWaitList(c->copies, 1, &c->computed, &c->copied);
    XB_TRY(xb_opencl_checked(result, "enqueuing a halo's copy", error));
    return XB_CL(error, clFlush, c->copies);
}

static xb_status is_pending(cl_event *event, bool *pending, xb_error *error) {
    cl_int state = CL_COMPLETE;
    if (*event)
        XB_TRY(XB_CL(error, clGetEventInfo, *event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    *pending = state > CL_COMPLETE;
    if (*pending || !*event)
        return XB_OK;
    /* Only a wait, which now returns at once, promises that the command's memory is up to date. */
    const cl_int result = state < 0 ? state : xb_opencl.clWaitForEvents(1, event);
    forget(event);
    return xb_opencl_checked(result, "a kernel or a halo's copy", error);
}

xb_status xb_opencl_poll(void *context, xb_activity *activity, xb_error *error) {
    xb_opencl_context *c = context;
    if (c->has_unmarked_work)
        XB_TRY(mark_kernels(c, error));
    XB_TRY(is_pending(&c->copied, &activity->copies, error));
    return is_pending(&c->computed, &activity->computes, error);
}
