/* The packing writes each message straight into its neighbour's inbox, and signals as comm/peer/peers.h describes. */
#include "comm/halo/transport.h"

/* Where a rank wants one message. */
typedef struct {
    xb_ipc_handle inbox;
    uint64_t first_byte, slot_bytes;
} address;

static xb_peers *peers_of(const xb_exchange *exchange) {
    return &exchange->device->links->peers;
}

/* An address travels against each message. */
static xb_status list_addresses(const xb_routes *routes, xb_messages *addresses, xb_error *error) {
    xb_message *list = xb_message_memory(routes->peer_count * sizeof *list);
    *addresses = (xb_messages){list, 0, xb_message_memory(routes->peer_count * sizeof(address))};
    if (!list || !addresses->bytes)
        return XB_OUT_OF_MEMORY(error);
    for (const xb_route *route = routes->list; route < routes->list + routes->count; route++)
        if (route->transport == XB_PEER)
            list[addresses->count++] = (xb_message){1, route->rank};
    return XB_OK;
}

static xb_status trade_addresses(const xb_exchange *exchange, const address **heard, xb_error *error) {
    const xb_device *device = exchange->device;
    xb_messages in, out;
    XB_TRY(list_addresses(&exchange->out, &in, error));
    XB_TRY(list_addresses(&exchange->in, &out, error));
    xb_ipc_handle inbox = {{0}};
    if (exchange->peers != 1ULL << xb_ranks_on_node().own)
        XB_TRY(device->info.driver->peers->export(device->context, exchange->inbox, &inbox, error));
    address *told = out.bytes;
    for (const xb_route *route = exchange->in.list; route < exchange->in.list + exchange->in.count; route++)
        if (route->transport == XB_PEER)
            *told++ = (address){inbox, route->first_byte, exchange->slot_bytes};
    *heard = in.bytes;
    return xb_exchange_messages(in, out, sizeof(address), error);
}

static xb_status create(xb_exchange *exchange, xb_destination *destinations, xb_error *error) {
    if (!exchange->peers)
        return XB_OK;
    const address *next;
    XB_TRY(trade_addresses(exchange, &next, error));
    const xb_buffer *inboxes[MAX_PEERS] = {0};
    inboxes[xb_ranks_on_node().own] = exchange->inbox;
    for (size_t i = 0; i < exchange->out.count; i++) {
        const xb_route *route = &exchange->out.list[i];
        if (route->transport != XB_PEER)
            continue;
        const xb_buffer **inbox = &inboxes[xb_place_on_node(route->rank)];
        if (!*inbox)
            XB_TRY_IN(xb_map(exchange->device, &next->inbox, inbox, error), error,
                      "mapping rank %u's halo, which transport = host would not need", route->rank);
        destinations[i].places[0] =
            (uintptr_t)(*inbox)->handle + next->first_byte - (uintptr_t)exchange->outbox->handle;
        destinations[i].places[1] = destinations[i].places[0] + next->slot_bytes;
        next++;
    }
    return XB_OK;
}

/* Packing is the transfer, so its time is the halo's unless other kernels run beside it. */
xb_signals xb_next_signals(xb_exchange *exchange, xb_between between) {
    if (!exchange->peers)
        return (xb_signals){0};
    xb_peers *peers = peers_of(exchange);
    const bool is_alone = !xb_uses_mpi(exchange) && !xb_takes_turns(peers);
    exchange->is_packed_beside = is_alone && between == XB_READERS_BETWEEN;
    exchange->awaits_while_packing = is_alone && between == XB_NOTHING_BETWEEN;
    peers->sequences[exchange->channel]++;
    return xb_signals_of(peers, exchange->channel, exchange->peers,
                         SIGNAL_PEERS | (exchange->is_packed_beside ? 0 : START_CLOCK | STOP_CLOCK) |
                             (exchange->awaits_while_packing ? AWAIT_PEERS : 0));
}

static xb_status finish(xb_exchange *exchange, xb_error *error) {
    const xb_device *device = exchange->device;
    if (!exchange->peers || exchange->awaits_while_packing)
        return XB_OK;
    if (exchange->is_packed_beside)
        XB_TRY(device->info.driver->peers->join(device->context, error));
    return xb_await_peers(peers_of(exchange), exchange->channel, exchange->peers, error);
}

const xb_transport xb_peer_transport = {.create = create, .finish = finish};
