#include "comm/halo/transport.h"

#include "base/integer.h"

#include <stdlib.h>

/* Packing that runs beside other kernels takes one group for each compute unit, and leaves the rest to them. */
enum { SLOT_ALIGNMENT = 256, GROUPS_FOR_EACH_UNIT = 4 };

/* MPI's goes first, since the host waits for it and only enqueues the other's. */
static const xb_transport *const transports[] = {&xb_mpi_transport, &xb_peer_transport};

static xb_status find_routes(xb_exchange *exchange, xb_routes *routes, xb_messages messages, size_t item_bytes,
                             xb_error *error) {
    routes->list = xb_keep_on_host(exchange->device, messages.count * sizeof *routes->list);
    if (!routes->list)
        return XB_OUT_OF_MEMORY(error);
    for (const xb_message *message = messages.list; routes->count < messages.count; message++) {
        xb_route *route = &routes->list[routes->count++];
        *route = (xb_route){.rank = message->rank, .first_byte = routes->bytes, .bytes = message->items * item_bytes};
        XB_TRY(xb_choose_transport(exchange->device, route->rank, &route->transport, error));
        routes->bytes += route->bytes;
        if (route->transport != XB_PEER)
            continue;
        routes->peer_bytes += route->bytes;
        routes->peer_count++;
        exchange->peers |= 1ULL << xb_place_on_node(route->rank);
    }
    return XB_OK;
}

static xb_status allocate_boxes(xb_exchange *exchange, xb_error *error) {
    xb_device *device = exchange->device;
    exchange->slot_bytes = xb_round_up(xb_max(exchange->in.bytes, 1), SLOT_ALIGNMENT);
    XB_TRY(exchange->peers ? xb_allocate_shared(device, 2 * exchange->slot_bytes, &exchange->inbox, error)
                           : xb_allocate(device, exchange->slot_bytes, &exchange->inbox, error));
    xb_declare_scratch(device, exchange->inbox);
    return xb_allocate_scratch(device, xb_max(exchange->out.bytes - exchange->out.peer_bytes, sizeof(double)),
                               &exchange->outbox, error);
}

static xb_status connect_transports(xb_exchange *exchange, xb_error *error) {
    const size_t bytes = xb_max(exchange->out.count, 1) * sizeof(xb_destination);
    xb_destination *destinations = xb_keep_on_host(exchange->device, bytes);
    if (!destinations)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < exchange->out.count; i++)
        destinations[i].first_byte = exchange->out.list[i].first_byte;
    for (size_t i = 0; i < XB_COUNT(transports); i++)
        XB_TRY(transports[i]->create(exchange, destinations, error));
    XB_TRY(xb_allocate(exchange->device, bytes, &exchange->destinations, error));
    return xb_write(exchange->device, exchange->destinations, 0, destinations, bytes, error);
}

xb_status xb_exchange_create(xb_device *device, xb_messages in, xb_messages out, size_t item_bytes,
                             xb_exchange **created, xb_error *error) {
    *created = NULL;
    const bool is_empty = in.count + out.count == 0;
    if (is_empty && xb_ranks() == 1)
        return XB_OK;
    XB_TRY(xb_open_links(device, error));
    const unsigned channel = SUM_CHANNEL + ++device->links->channels;
    if (is_empty)
        return XB_OK;
    xb_exchange *exchange = *created = xb_keep_on_host(device, sizeof *exchange);
    if (!exchange)
        return XB_OUT_OF_MEMORY(error);
    *exchange = (xb_exchange){.device = device, .channel = channel};
    XB_TRY(find_routes(exchange, &exchange->in, in, item_bytes, error));
    XB_TRY(find_routes(exchange, &exchange->out, out, item_bytes, error));
    if (exchange->peers && channel >= CHANNELS)
        return XB_FAIL(error, XB_FAILED, "internal error: a case has more than %d halos", CHANNELS - 1);
    XB_TRY(allocate_boxes(exchange, error));
    return connect_transports(exchange, error);
}

bool xb_has_peers(const xb_exchange *exchange) {
    return exchange->peers != 0;
}

static void count_traffic(const xb_exchange *exchange) {
    xb_device *device = exchange->device;
    device->exchanges++;
    for (const xb_route *route = exchange->out.list; route < exchange->out.list + exchange->out.count; route++) {
        device->traffic.messages[route->transport]++;
        device->traffic.bytes[route->transport] += (double)route->bytes;
    }
}

xb_status xb_start_exchange(xb_exchange *exchange, xb_packer packer, xb_between between, xb_error *error) {
    if (!exchange)
        return XB_OK;
    xb_packing packing = {.signals = xb_next_signals(exchange, between), .messages = (unsigned)exchange->out.count};
    packing.groups = (unsigned)xb_max(xb_ceil_div(packer.work_items, XB_PACKING_GROUP_SIZE), 1);
    if (exchange->peers)
        packing.groups = (unsigned)xb_min(packing.groups, xb_max(exchange->device->info.compute_units, 1) *
                                                              (exchange->is_packed_beside ? 1 : GROUPS_FOR_EACH_UNIT));
    *packer.arguments = (xb_packing_arguments){.outbox.buffer = exchange->outbox,
                                               .destinations.buffer = exchange->destinations,
                                               .packing = XB_BY_VALUE(packing)};
    XB_TRY((exchange->is_packed_beside ? xb_launch_beside : xb_launch)(
        packer.kernel, packing.groups, &packer.arguments->outbox, packer.argument_bytes / sizeof(xb_argument), error));
    count_traffic(exchange);
    for (size_t i = 0; i < XB_COUNT(transports); i++)
        XB_TRY(transports[i]->start ? transports[i]->start(exchange, error) : XB_OK);
    return XB_OK;
}

xb_status xb_finish_exchange(xb_exchange *exchange, xb_error *error) {
    for (size_t i = 0; exchange && i < XB_COUNT(transports); i++)
        XB_TRY(transports[i]->finish(exchange, error));
    return XB_OK;
}

xb_inbox xb_inbox_of(const xb_exchange *exchange) {
    const uint64_t slot = exchange->peers ? exchange->device->links->peers.sequences[exchange->channel] % 2 : 0;
    return (xb_inbox){exchange->inbox, slot * exchange->slot_bytes};
}
