/* The part of device/module_driver.h that serves halos: pinned memory, copies beside the kernels, and IPC. */

static xb_status pin_memory(void *context, xb_pinned *pinned, xb_error *error) {
    XB_TRY(enter(context, error));
    return checked(api.allocate_pinned(&pinned->address, pinned->bytes, GPU_PINNED_FLAGS), "host allocation", error);
}

static void unpin_memory(void *context, const xb_pinned *pinned) {
    if (activate(context) == 0)
        api.free_pinned(pinned->address);
}

/* Both vendors take a lower number for a higher priority, and clamp it to their range. */
static xb_status make_stream(gpu_stream *stream, xb_error *error) {
    return *stream ? XB_OK : checked(api.create_stream(stream, GPU_STREAM_NON_BLOCKING, -1), "stream creation", error);
}

static xb_status make_event(gpu_event *event, xb_error *error) {
    return checked(api.create_event(event, GPU_EVENT_UNTIMED), "event creation", error);
}

static void close_streams(module_context *context) {
    if (!(context->order || context->side || context->copies[0].stream || context->copies[1].stream))
        return;
    activate(context);
    for (copy_queue *queue = context->copies; queue < context->copies + XB_COUNT(context->copies); queue++) {
        for (size_t i = 0; i < queue->count; i++)
            api.destroy_event(queue->events[i]);
        free((void *)queue->events);
        if (queue->stream)
            api.destroy_stream(queue->stream);
    }
    if (context->side)
        api.destroy_stream(context->side);
    if (context->order)
        api.destroy_event(context->order);
}

/* Makes the later work of one stream wait for the work that another has now. NULL is the stream of the kernels. */
static xb_status follow(module_context *context, gpu_stream follower, gpu_stream leader, xb_error *error) {
    if (!context->order)
        XB_TRY(make_event(&context->order, error));
    XB_TRY(checked(api.record_event(context->order, leader), "event record", error));
    return checked(api.await_event(follower, context->order, 0), "event wait", error);
}

static xb_status mark_end_of_copy(copy_queue *queue, xb_error *error) {
    if (queue->pending == queue->count) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): an event is a pointer */
        XB_TRY(XB_MAKE_ROOM(queue->events, queue->count, queue->room, error));
        XB_TRY(make_event(&queue->events[queue->count], error));
        queue->count++;
    }
    return checked(api.record_event(queue->events[queue->pending++], queue->stream), "event record", error);
}

static xb_status start_copy(void *handle, const xb_copy *copy, xb_error *error) {
    module_context *context = handle;
    copy_queue *queue = &context->copies[copy->direction];
    XB_TRY(enter(context, error));
    XB_TRY(make_stream(&queue->stream, error));
    if (copy->direction == XB_TO_HOST && context->has_unordered_work) {
        XB_TRY(follow(context, queue->stream, NULL, error));
        context->has_unordered_work = false;
    }
    if (copy->bytes > 0) {
        const gpu_pointer address = address_in(copy->buffer, copy->offset);
        XB_TRY(checked(copy->direction == XB_TO_HOST
                           ? api.start_copy_to_host(copy->pinned, address, copy->bytes, queue->stream)
                           : api.start_copy_to_device(address, copy->pinned, copy->bytes, queue->stream),
                       "halo copy", error));
    }
    return mark_end_of_copy(queue, error);
}

static xb_status is_busy(gpu_result result, bool *busy, xb_error *error) {
    *busy = result == GPU_NOT_READY;
    return *busy ? XB_OK : checked(result, "query", error);
}

static xb_status retire_copies(copy_queue *queue, xb_error *error) {
    while (queue->pending > 0) {
        bool busy;
        gpu_event oldest = queue->events[0];
        XB_TRY(is_busy(api.query_event(oldest), &busy, error));
        if (busy)
            break;
        queue->pending--;
        for (size_t i = 0; i < queue->pending; i++)
            queue->events[i] = queue->events[i + 1];
        queue->events[queue->pending] = oldest;
    }
    return XB_OK;
}

static xb_status poll_device(void *handle, xb_activity *activity, xb_error *error) {
    module_context *context = handle;
    XB_TRY(enter(context, error));
    for (size_t direction = 0; direction < XB_COUNT(context->copies); direction++) {
        XB_TRY(retire_copies(&context->copies[direction], error));
        activity->copies[direction] = (unsigned)context->copies[direction].pending;
    }
    return is_busy(api.query_stream(NULL), &activity->computes, error);
}

/* A handle maps a whole block of the driver's allocator, so a shared buffer gets blocks of its own. */
static xb_status allocate_shared(void *context, xb_buffer *buffer, xb_error *error) {
    XB_TRY(enter(context, error));
    return checked(allocate_coherent((void *)&buffer->handle, xb_round_up(buffer->bytes, 2 * XB_MIB)), "allocation",
                   error);
}

static xb_status export_buffer(void *context, const xb_buffer *buffer, xb_ipc_handle *handle, xb_error *error) {
    _Static_assert(sizeof(gpu_ipc_handle) == sizeof *handle, "both vendors' handles have 64 bytes");
    XB_TRY(enter(context, error));
    return checked(api.export_memory((gpu_ipc_handle *)handle, bare_address(buffer)), "IPC export", error);
}

static xb_status map_buffer(void *context, const xb_ipc_handle *handle, xb_buffer *buffer, xb_error *error) {
    XB_TRY(enter(context, error));
    return checked(api.map_memory((void *)&buffer->handle, *(const gpu_ipc_handle *)handle, GPU_LAZY_PEER_ACCESS),
                   "IPC open", error);
}

static void unmap_buffer(void *context, const xb_buffer *buffer) {
    if (activate(context) == 0)
        api.unmap_memory(bare_address(buffer));
}

static xb_status launch_beside(void *handle, void *kernel, uint64_t groups, const xb_argument *arguments, size_t count,
                               xb_error *error) {
    module_context *context = handle;
    XB_TRY(enter(context, error));
    XB_TRY(make_stream(&context->side, error));
    XB_TRY(follow(context, context->side, NULL, error));
    return launch_on(context->side, kernel, groups, arguments, count, error);
}

static xb_status join_side(void *handle, xb_error *error) {
    module_context *context = handle;
    XB_TRY(enter(context, error));
    return context->side ? follow(context, NULL, context->side, error) : XB_OK;
}

static const xb_peer_driver peer_driver = {allocate_shared, export_buffer, map_buffer, unmap_buffer,
                                           launch_beside,   join_side,     AWAIT_FLAG};
