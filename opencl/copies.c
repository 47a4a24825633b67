/* Copies of halos, which run on queues of their own. */
#include "api.h"

#include "base/array.h"
#include "base/integer.h"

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
    forget(&context->computed);
    for (xb_opencl_copies *copies = context->copies; copies < context->copies + XB_COUNT(context->copies); copies++) {
        while (copies->pending > 0)
            forget(&copies->events[--copies->pending]);
        free((void *)copies->events);
        if (copies->queue)
            xb_opencl.clReleaseCommandQueue(copies->queue);
    }
}

static xb_status mark_kernels(xb_opencl_context *c, xb_error *error) {
    forget(&c->computed);
    c->has_unmarked_work = false;
    XB_TRY(XB_CL(error, clEnqueueMarkerWithWaitList, c->queue, 0, NULL, &c->computed));
    return XB_CL(error, clFlush, c->queue);
}

static cl_int enqueue_copy(const xb_opencl_context *c, const xb_copy *copy, cl_event *done) {
    cl_command_queue queue = c->copies[copy->direction].queue;
    const cl_uint earlier = copy->direction == XB_TO_HOST && c->computed;
    const cl_event *kernels = earlier ? &c->computed : NULL;
    if (copy->bytes == 0)
        return xb_opencl.clEnqueueMarkerWithWaitList(queue, earlier, kernels, done);
    if (copy->direction == XB_TO_HOST)
        return xb_opencl.clEnqueueReadBuffer(queue, copy->buffer->handle, CL_FALSE, copy->offset, copy->bytes,
                                             copy->pinned, earlier, kernels, done);
    return xb_opencl.clEnqueueWriteBuffer(queue, copy->buffer->handle, CL_FALSE, copy->offset, copy->bytes,
                                          copy->pinned, 0, NULL, done);
}

xb_status xb_opencl_start_copy(void *context, const xb_copy *copy, xb_error *error) {
    xb_opencl_context *c = context;
    xb_opencl_copies *copies = &c->copies[copy->direction];
    cl_int result = CL_SUCCESS;
    if (!copies->queue)
        copies->queue = xb_opencl.clCreateCommandQueue(c->context, c->device, 0, &result);
    XB_TRY(xb_opencl_checked(result, "clCreateCommandQueue", error));
    if (copy->direction == XB_TO_HOST && c->has_unmarked_work)
        XB_TRY(mark_kernels(c, error));
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an event is a pointer */
    XB_TRY(XB_MAKE_ROOM(copies->events, copies->pending, copies->room, error));
    XB_TRY(xb_opencl_checked(enqueue_copy(c, copy, &copies->events[copies->pending]), "enqueuing a copy", error));
    copies->pending++;
    return XB_CL(error, clFlush, copies->queue);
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

static xb_status retire_copies(xb_opencl_copies *copies, xb_error *error) {
    for (bool is_busy = false; copies->pending > 0 && !is_busy;) {
        XB_TRY(is_pending(copies->events, &is_busy, error));
        copies->pending -= !is_busy;
        for (size_t i = 0; i < copies->pending && !is_busy; i++)
            copies->events[i] = copies->events[i + 1];
    }
    return XB_OK;
}

xb_status xb_opencl_poll(void *context, xb_activity *activity, xb_error *error) {
    xb_opencl_context *c = context;
    if (c->has_unmarked_work)
        XB_TRY(mark_kernels(c, error));
    for (size_t direction = 0; direction < XB_COUNT(c->copies); direction++) {
        XB_TRY(retire_copies(&c->copies[direction], error));
        activity->copies[direction] = (unsigned)c->copies[direction].pending;
    }
    return is_pending(&c->computed, &activity->computes, error);
}
