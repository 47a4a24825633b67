/* How a device reaches the other ranks' devices during a case. All ranks that share a problem open, agree, gather
   and close together. */
#ifndef XB_COMM_LINKS_H
#define XB_COMM_LINKS_H

#include "comm/peer/trial.h"

/* The ranks that have a neighbour which is no peer for one cause, and the first such pair. */
typedef struct {
    unsigned ranks, rank, neighbour;
    xb_peer_verdict verdict;
} xb_fallback;

typedef struct xb_links {
    xb_peers peers;
    xb_peer_verdict verdicts[MAX_PEERS];
    bool are_all_peers; /* every rank is a peer of every other */
    unsigned channels;  /* that halos have taken; all ranks create the same halos, though some may be empty */
    bool has_sums;
    xb_fallback fallbacks[XB_CAUSES];
} xb_links;

/* Fails if the backend, the MPI or the job's nodes rule out the transport. */
xb_status xb_check_transport(const xb_device_info *device, xb_transport_kind asked, xb_error *error);

/* Sets device->links, unless the case has them already. This tries the peers. */
xb_status xb_open_links(xb_device *device, xb_error *error);

/* The transport of messages to and from a rank. Fails if that is not the one that was asked for. */
xb_status xb_choose_transport(xb_device *device, unsigned rank, xb_transport_kind *transport, xb_error *error);

/* For a sum that cannot go by peers: the same record of fallbacks and the same failure, for all other ranks. */
xb_status xb_note_unreached_ranks(xb_device *device, xb_error *error);

/* The rank's place among those of this node, or their number if it is on another. */
unsigned xb_place_on_node(unsigned rank);

/* Whether any rank of the case has a halo. */
bool xb_has_halos(const xb_device *device);

/* As xb_agree. After a failure no kernel is left waiting, and exchanges can begin again. */
xb_status xb_agree_on_device(xb_device *device, xb_status status, xb_error *error);

/* xb_zero_scratch, and the same for what peers have written. No exchange may be under way. */
xb_status xb_zero_all_scratch(xb_device *device, xb_error *error);

/* Brings the device's traffic up to date with the time that only its kernels know. */
xb_status xb_update_traffic(xb_device *device, xb_error *error);

/* Gives every rank the fallbacks of all, by cause. */
void xb_gather_fallbacks(const xb_device *device, xb_fallback fallbacks[XB_CAUSES]);

/* Comes before xb_device_clear, also after a failure: no rank frees memory that another has mapped. */
void xb_close_links(xb_device *device);

#endif
