/* MPI carries the messages: from a CPU's buffers, from a GPU's if it takes device pointers, or else through pinned
   memory. There they go in pieces, so that the copy to the host, the message and the copy back overlap. */
#include "comm/halo/transport.h"

#include "base/integer.h"
#include "base/interrupt.h"
#include "comm/copies.h"

/* A shorter copy or message would spend much of its time on starting. */
enum { MIN_PIECE_BYTES = 256 << 10, MAX_PIECES_OF_MESSAGE = 4 };

typedef struct {
    xb_message message;          /* in bytes */
    uint64_t on_device, on_host; /* its first byte in the outbox or a slot of the inbox, and in the pinned memory */
    uint64_t ticket;             /* of the copy that brings it to the host */
    xb_mpi_requests *requests;
} piece;

typedef struct {
    piece *list;
    size_t count;
    char *pinned; /* NULL if MPI is given the device's memory */
} pieces;

typedef struct xb_pipeline {
    pieces in, out;
    uint64_t packed; /* a ticket that is reached when the inbox has been read and the packing is done */
    /* The progress of one exchange, in pieces. */
    size_t sent, delivered, received, copied;
} pipeline;

static xb_status cut_into_pieces(const xb_exchange *exchange, const xb_routes *routes, bool is_staged, pieces *p,
                                 xb_error *error) {
    xb_device *device = exchange->device;
    p->list = xb_keep_on_host(device, routes->count * MAX_PIECES_OF_MESSAGE * sizeof *p->list);
    if (!p->list)
        return XB_OUT_OF_MEMORY(error);
    uint64_t on_host = 0;
    for (const xb_route *route = routes->list; route < routes->list + routes->count; route++) {
        const uint64_t count = is_staged ? xb_min(xb_max(route->bytes / MIN_PIECE_BYTES, 1), MAX_PIECES_OF_MESSAGE) : 1;
        const uint64_t each = xb_round_up(xb_ceil_div(route->bytes, count), 256);
        for (uint64_t done = 0; done < route->bytes && route->transport != XB_PEER; done += each) {
            piece *next = &p->list[p->count++];
            *next = (piece){.message = {xb_min(each, route->bytes - done), route->rank},
                            .on_device = routes == &exchange->in ? route->first_byte + done : on_host,
                            .on_host = on_host};
            on_host += next->message.items;
            next->requests = xb_keep_on_host(
                device, xb_mpi_requests_size((xb_messages){0}, (xb_messages){&next->message, 1, NULL}, 1));
            if (!next->requests)
                return XB_OUT_OF_MEMORY(error);
        }
    }
    if (!is_staged || on_host == 0)
        return XB_OK;
    XB_TRY(xb_allocate_pinned(device, on_host, (void **)&p->pinned, error));
    xb_declare_scratch(device, p->pinned);
    return XB_OK;
}

static xb_status create(xb_exchange *exchange, xb_destination *destinations, xb_error *error) {
    if (!xb_uses_mpi(exchange))
        return XB_OK;
    xb_device *device = exchange->device;
    uint64_t place = 0;
    for (size_t i = 0; i < exchange->out.count; i++)
        if (exchange->out.list[i].transport != XB_PEER) {
            destinations[i].places[0] = destinations[i].places[1] = place;
            place += exchange->out.list[i].bytes;
        }
    const bool is_staged = !device->info.driver->has_host_buffers && !xb_gives_mpi_device_memory(device->transport);
    pipeline *p = exchange->pipeline = xb_keep_on_host(device, sizeof *p);
    if (!p)
        return XB_OUT_OF_MEMORY(error);
    XB_TRY(cut_into_pieces(exchange, &exchange->in, is_staged, &p->in, error));
    return cut_into_pieces(exchange, &exchange->out, is_staged, &p->out, error);
}

static xb_messages incoming(const xb_exchange *exchange, const piece *part) {
    const xb_inbox inbox = xb_inbox_of(exchange);
    char *pinned = exchange->pipeline->in.pinned;
    return (xb_messages){&part->message, 1,
                         pinned ? pinned + part->on_host
                                : (char *)inbox.buffer->handle + inbox.first_byte + part->on_device};
}

static xb_messages outgoing(const xb_exchange *exchange, const piece *part) {
    char *pinned = exchange->pipeline->out.pinned;
    return (xb_messages){&part->message, 1, (pinned ? pinned : (char *)exchange->outbox->handle) + part->on_host};
}

static xb_status post_receives(const xb_exchange *exchange, xb_error *error) {
    const pieces *in = &exchange->pipeline->in;
    for (const piece *part = in->list; part < in->list + in->count && xb_ranks() > 1; part++)
        XB_TRY(xb_post_messages(part->requests, incoming(exchange, part), (xb_messages){0}, 1, error));
    return XB_OK;
}

static xb_status send_next(const xb_exchange *exchange, xb_error *error) {
    pipeline *p = exchange->pipeline;
    const xb_messages own = xb_ranks() == 1 ? incoming(exchange, &p->in.list[p->sent]) : (xb_messages){0};
    const piece *part = &p->out.list[p->sent++];
    return xb_post_messages(part->requests, own, outgoing(exchange, part), 1, error);
}

/* The end of the pieces from `first` that make one copy: they lie together, and stop once they are long enough. */
static size_t end_of_copy(const pieces *p, size_t first) {
    size_t end = first + 1;
    for (uint64_t bytes = p->list[first].message.items;
         end < p->count && bytes < MIN_PIECE_BYTES && p->list[end].on_device == p->list[first].on_device + bytes;)
        bytes += p->list[end++].message.items;
    return end;
}

static xb_status start_copy(const xb_exchange *exchange, xb_direction direction, size_t first, size_t end,
                            xb_error *error) {
    const pieces *p = direction == XB_TO_HOST ? &exchange->pipeline->out : &exchange->pipeline->in;
    const xb_inbox box = direction == XB_TO_HOST ? (xb_inbox){exchange->outbox, 0} : xb_inbox_of(exchange);
    const piece *from = &p->list[first], *last = &p->list[end - 1];
    return xb_start_copy(exchange->device,
                         (xb_copy){box.buffer, box.first_byte + from->on_device, p->pinned + from->on_host,
                                   last->on_host + last->message.items - from->on_host, direction},
                         error);
}

/* A CPU has packed already, so its messages leave before the interior is computed. */
static xb_status start(xb_exchange *exchange, xb_error *error) {
    pipeline *p = exchange->pipeline;
    xb_device *device = exchange->device;
    if (!p)
        return XB_OK;
    p->sent = p->delivered = p->received = p->copied = 0;
    if (device->info.driver->has_host_buffers) {
        XB_TRY(post_receives(exchange, error));
        while (p->sent < p->out.count)
            XB_TRY(send_next(exchange, error));
        return XB_OK;
    }
    p->packed = device->started_copies[XB_TO_HOST] + 1;
    if (!p->out.pinned)
        XB_TRY(xb_start_copy(device, (xb_copy){.direction = XB_TO_HOST}, error));
    for (size_t first = 0, end; first < p->out.count; first = end) {
        end = p->out.pinned ? end_of_copy(&p->out, first) : p->out.count;
        XB_TRY(p->out.pinned ? start_copy(exchange, XB_TO_HOST, first, end, error) : XB_OK);
        for (size_t i = first; i < end; i++)
            p->out.list[i].ticket = device->started_copies[XB_TO_HOST];
    }
    return XB_OK;
}

static bool next_has_arrived(const pipeline *p) {
    return p->received < p->in.count &&
           (xb_ranks() == 1 ? p->received < p->sent : xb_messages_are_done(p->in.list[p->received].requests));
}

/* Sends the pieces that have reached the host, and copies those that have arrived. It sends one at a time, since MPI
   may copy it there and then. */
static xb_status advance(const xb_exchange *exchange, const xb_activity *activity, xb_error *error) {
    pipeline *p = exchange->pipeline;
    if (p->sent < p->out.count && xb_is_copied(exchange->device, activity, XB_TO_HOST, p->out.list[p->sent].ticket))
        XB_TRY(send_next(exchange, error));
    while (next_has_arrived(p))
        p->received++;
    for (size_t end; p->in.pinned && p->copied < p->received && (end = end_of_copy(&p->in, p->copied)) <= p->received;
         p->copied = end)
        XB_TRY(start_copy(exchange, XB_TO_DEVICE, p->copied, end, error));
    while (p->delivered < p->sent && xb_messages_are_done(p->out.list[p->delivered].requests))
        p->delivered++;
    return xb_check_interrupt(error);
}

static xb_status finish(xb_exchange *exchange, xb_error *error) {
    const pipeline *p = exchange->pipeline;
    xb_device *device = exchange->device;
    if (!p)
        return XB_OK;
    double idle_since = 0;
    if (!device->info.driver->has_host_buffers) {
        XB_TRY(xb_await_copy(device, XB_TO_HOST, p->packed, &idle_since, error));
        XB_TRY(post_receives(exchange, error));
    }
    while (p->delivered < p->out.count || p->received < p->in.count) {
        xb_activity activity;
        XB_TRY(xb_poll_for_idleness(device, &activity, &idle_since, error));
        XB_TRY(advance(exchange, &activity, error));
    }
    if (p->in.pinned)
        XB_TRY(xb_await_copy(device, XB_TO_DEVICE, device->started_copies[XB_TO_DEVICE], &idle_since, error));
    device->traffic.exposed_seconds += xb_seconds_since(idle_since);
    return XB_OK;
}

const xb_transport xb_mpi_transport = {create, start, finish};
