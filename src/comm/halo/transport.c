/* The two transports that give MPI host memory. */
#include "comm/halo/transport.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "comm/halo/move.h"
#include "comm/reduce/sum.h"

#include <sched.h>
#include <string.h>

static size_t item_bytes(const xb_halo *halo) {
    return halo->repeats * halo->word_size;
}

static xb_status create_side(const xb_halo *halo, xb_halo_side *side, const xb_halo_list *list, xb_error *error) {
    if (list->count == 0)
        return XB_OK;
    xb_message *messages;
    XB_TRY(xb_allocate(halo->device, list->count * sizeof *list->offsets, &side->offsets, error));
    XB_TRY(xb_write(halo->device, side->offsets, 0, list->offsets, side->offsets->bytes, error));
    XB_TRY(xb_allocate_scratch(halo->device, list->count * item_bytes(halo), &side->packed, error));
    XB_TRY(xb_allocate_pinned(halo->device, list->message_count * sizeof *messages, (void **)&messages, error));
    memcpy(messages, list->messages, list->message_count * sizeof *messages);
    side->messages = (xb_messages){messages, list->message_count, side->packed->handle};
    side->words = list->count * halo->repeats;
    return XB_OK;
}

/* The messages are the packed buffers themselves. Their lists and requests are pinned so that the device frees them. */
static xb_status create_direct(xb_halo *halo, const xb_halo_map *map, xb_error *error) {
    XB_TRY(create_side(halo, &halo->out, &map->out, error));
    XB_TRY(create_side(halo, &halo->in, &map->in, error));
    const size_t size = xb_mpi_requests_size(halo->in.messages, halo->out.messages, item_bytes(halo));
    XB_TRY(xb_allocate_pinned(halo->device, size, (void **)&halo->requests, error));
    memset(halo->requests, 0, size);
    return XB_OK;
}

static xb_status post(const xb_halo *halo, xb_error *error) {
    halo->device->exchanges++;
    halo->device->traffic.sent_bytes += (double)(halo->out.words * halo->word_size);
    return xb_post_messages(halo->requests, halo->in.messages, halo->out.messages, item_bytes(halo), error);
}

/* Polls until the messages are done, or with NULL the device's copies. Notes when the device ran out of work. */
static xb_status await(xb_device *device, xb_mpi_requests *messages, double *idle_since, xb_error *error) {
    for (xb_activity activity; true;) {
        XB_TRY(xb_poll(device, &activity, error));
        if (!activity.computes && *idle_since == 0)
            *idle_since = xb_now();
        if (messages ? xb_messages_are_done(messages) : !activity.copies)
            return xb_check_interrupt(error);
        if (!messages)
            sched_yield();
    }
}

/* Direct: MPI reads and writes the device's own buffers, so the messages leave before the interior is computed. */
static xb_status start_direct(const xb_halo *halo, const xb_buffer *from, xb_error *error) {
    XB_TRY(xb_move_halo(halo, &halo->out, from, HALO_PACK, error));
    return post(halo, error);
}

static xb_status finish_direct(const xb_halo *halo, const xb_buffer *to, uint32_t how, xb_error *error) {
    double idle_since = xb_now();
    XB_TRY(await(halo->device, halo->requests, &idle_since, error));
    halo->device->traffic.exposed_seconds += xb_now() - idle_since;
    return xb_move_halo(halo, &halo->in, to, how, error);
}

/* Staged: the packed words are copied through pinned host memory, and travel while the interior is computed. */
static xb_status pin_side(xb_device *device, xb_halo_side *side, xb_error *error) {
    if (side->words == 0)
        return XB_OK;
    XB_TRY(xb_allocate_pinned(device, side->packed->bytes, &side->messages.bytes, error));
    xb_declare_scratch(device, side->messages.bytes);
    return XB_OK;
}

static xb_status create_staged(xb_halo *halo, const xb_halo_map *map, xb_error *error) {
    XB_TRY(create_direct(halo, map, error));
    XB_TRY(pin_side(halo->device, &halo->out, error));
    return pin_side(halo->device, &halo->in, error);
}

static xb_status start_copy(const xb_halo *halo, const xb_halo_side *side, xb_direction direction, xb_error *error) {
    return xb_start_copy(halo->device, side->packed, side->messages.bytes, side->words * halo->word_size, direction,
                         error);
}

static xb_status start_staged(const xb_halo *halo, const xb_buffer *from, xb_error *error) {
    XB_TRY(xb_move_halo(halo, &halo->out, from, HALO_PACK, error));
    return start_copy(halo, &halo->out, XB_TO_HOST, error); /* even an empty copy waits for the last unpacking */
}

static xb_status finish_staged(const xb_halo *halo, const xb_buffer *to, uint32_t how, xb_error *error) {
    double idle_since = 0;
    XB_TRY(await(halo->device, NULL, &idle_since, error));
    XB_TRY(post(halo, error));
    XB_TRY(await(halo->device, halo->requests, &idle_since, error));
    if (halo->in.words > 0) {
        XB_TRY(start_copy(halo, &halo->in, XB_TO_DEVICE, error));
        XB_TRY(await(halo->device, NULL, &idle_since, error));
    }
    halo->device->traffic.exposed_seconds += idle_since > 0 ? xb_now() - idle_since : 0;
    return xb_move_halo(halo, &halo->in, to, how, error);
}

static const xb_transport direct = {create_direct, start_direct, finish_direct, xb_sum_through_host};
static const xb_transport staged = {create_staged, start_staged, finish_staged, xb_sum_through_host};

const xb_transport *xb_choose_transport(const xb_device *device) {
    return device->info.driver->has_host_buffers ? &direct : &staged;
}

xb_status xb_sum_across_devices(xb_device *device, const xb_buffer *buffer, size_t real_size, size_t first,
                                size_t count, xb_error *error) {
    return xb_ranks() > 1 ? xb_choose_transport(device)->sum(device, buffer, real_size, first, count, error) : XB_OK;
}
