/* A transport carries some of an exchange's messages. */
#ifndef XB_COMM_HALO_TRANSPORT_H
#define XB_COMM_HALO_TRANSPORT_H

#include "comm/halo/exchange.h"

/* One message. `first_byte` is where it starts when all of its direction follow each other. */
typedef struct {
    unsigned rank;
    xb_transport_kind transport;
    uint64_t first_byte, bytes;
} xb_route;

typedef struct {
    xb_route *list;
    size_t count;
    uint64_t bytes, peer_bytes;
    size_t peer_count;
} xb_routes;

struct xb_exchange {
    xb_device *device;
    xb_routes in, out;
    const xb_buffer *outbox, *inbox, *destinations; /* the outbox has only the messages that MPI carries */
    uint64_t slot_bytes;                            /* with peers the inbox has two slots */
    uint64_t peers;                                 /* a bit for each, by place on the node */
    unsigned channel;
    bool is_packed_beside, awaits_while_packing; /* in the exchange that is under way */
    struct xb_pipeline *pipeline;                /* MPI's state */
};

typedef struct {
    /* Takes the routes that are its own, and sets the places of their destinations. */
    xb_status (*create)(xb_exchange *exchange, xb_destination *destinations, xb_error *error);
    /* Optional: follows the launch of the packing. */
    xb_status (*start)(xb_exchange *exchange, xb_error *error);
    xb_status (*finish)(xb_exchange *exchange, xb_error *error);
} xb_transport;

/* The second serves XB_HOST and XB_GPU_MPI, of which an exchange has at most one. */
extern const xb_transport xb_peer_transport, xb_mpi_transport;

static inline bool xb_uses_mpi(const xb_exchange *exchange) {
    return exchange->in.count + exchange->out.count > exchange->in.peer_count + exchange->out.peer_count;
}

/* Begins the next exchange with the peers, and gives the packing its part in it. */
xb_signals xb_next_signals(xb_exchange *exchange, xb_between between);

#endif
