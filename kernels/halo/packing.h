/* The start and the end of a kernel that packs a halo. Every work item calls both, and GROUP_SIZE is at least
   MAX_PEERS. The host defines WITH_PEERS. */
#ifndef XB_HALO_PACKING_H
#define XB_HALO_PACKING_H

#include "prelude.h"

#include "halo/destinations.h"

#if WITH_PEERS

#include "peer/signals.h"

XB_FUNCTION void begin_packing(const xb_packing *packing) {
    if (xb_group() == 0 && xb_item() == 0)
        start_clock(&packing->signals);
}

/* The last group to finish signals the peers, and may wait for theirs. `is_last` is a word of shared memory. */
XB_FUNCTION void end_packing(const xb_packing *packing, XB_SHARED_POINTER unsigned *is_last) {
    const xb_signals *signals = &packing->signals;
    XB_GLOBAL unsigned *finished = &own_board(signals)->finished_groups[signals->channel];
    xb_barrier();
    if (xb_item() == 0) {
        xb_system_fence();
        *is_last = xb_count_up(finished) == packing->groups - 1;
    }
    xb_barrier();
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): work item 0 has set it */
    if (!*is_last)
        return;
    if (xb_item() < MAX_PEERS)
        xb_device_fence();
    signal_peer(signals, xb_item());
    await_peer(signals, xb_item());
    xb_barrier();
    if (xb_item() == 0) {
        *finished = 0;
        stop_clock(signals);
    }
}

#else

#define begin_packing(packing)
#define end_packing(packing, is_last) (void)(is_last)

#endif

#endif
