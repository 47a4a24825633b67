/* Waits for the peers' halos, with a work item for each peer. */
#include "prelude.h"

#include "peer/signals.h"

XB_KERNEL await_peers(xb_signals signals) {
    if (xb_item() == 0)
        start_clock(&signals);
    await_peer(&signals, xb_item());
    xb_barrier();
    if (xb_item() == 0)
        stop_clock(&signals);
}
