/* The ranks of a node, as seen by kernels that write into each other's memory.

   Each rank has a board (kernels/peer/board.h) that the others map. In an exchange a kernel writes to its peers, and
   then raises its flag on their boards to the exchange's sequence number. A kernel waits for the peers' flags before
   anything reads what they wrote. Exchanges use two slots in turn. No acknowledgement is needed: a rank writes a slot
   again only after it has seen the peer's next flag, which that peer raises after it has read the slot.

   The host only enqueues. It can end every wait on its device, through a word in pinned memory. */
#ifndef XB_COMM_PEER_PEERS_H
#define XB_COMM_PEER_PEERS_H

#include "comm/peer/kernels.h"
#include "device/device.h"

typedef struct {
    xb_device *device;
    const xb_buffer *board; /* NULL until the peers are created */
    struct xb_release *release;
    xb_kernel *await;
    uint64_t sequences[CHANNELS]; /* of the latest exchanges */
    uint64_t counted_halo_ticks, counted_sum_ticks;
    uint64_t first_tick; /* the device's clock at `first_second` of the host's */
    double first_second;
} xb_peers;

/* Sets up this rank's board, which is shared memory. From now on the device has a watch. */
xb_status xb_peers_create(xb_peers *peers, xb_device *device, const xb_buffer *board, xb_error *error);

/* Tells the kernels where a peer's board is mapped. */
xb_status xb_add_peer(const xb_peers *peers, unsigned place, const xb_buffer *board, xb_error *error);

/* The signals of a channel's latest exchange. */
xb_signals xb_signals_of(const xb_peers *peers, unsigned channel, uint64_t with, unsigned steps);

/* Whether waits are left to the driver. A kernel that waited would keep a shared GPU from the peers that it waits for.
 */
bool xb_takes_turns(const xb_peers *peers);

/* Enqueues the wait for the latest exchange of a halo's channel. */
xb_status xb_await_peers(const xb_peers *peers, unsigned channel, uint64_t with, xb_error *error);

xb_status xb_build_peer_sum(xb_device *device, size_t real_size, xb_kernel **kernel, xb_error *error);
xb_status xb_launch_peer_sum(xb_kernel *kernel, const xb_buffer *values, uint32_t first, uint32_t count,
                             xb_signals signals, xb_error *error);

/* Enqueues a sum over all ranks of the node. */
xb_status xb_sum_over_peers(xb_peers *peers, xb_kernel *kernel, const xb_buffer *values, uint32_t first, uint32_t count,
                            xb_error *error);

/* Zeroes the terms of earlier sums, as the harness does other scratch. */
xb_status xb_zero_peer_terms(const xb_peers *peers, xb_error *error);

/* Ends all waits on the device, and returns when it is idle. What its kernels then wrote is of no use. */
void xb_release_waits(const xb_peers *peers);

/* Adds to the device's traffic the time that its kernels have spent on peers since the last call. */
xb_status xb_count_peer_seconds(xb_peers *peers, xb_error *error);

#endif
