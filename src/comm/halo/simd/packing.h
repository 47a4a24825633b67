/* kernels/halo/packing.h for the cpu backend. */
#ifndef XB_COMM_HALO_SIMD_PACKING_H
#define XB_COMM_HALO_SIMD_PACKING_H

#include "comm/halo/exchange.h"
#include "device/cpu/simd.h"

#include "halo/destinations.h"

/* Where this byte of the messages is written. */
XB_FUNCTION void *destination_of(const xb_packing_arguments *to, uint64_t byte) {
    const xb_destination *destinations = xb_address(to->destinations);
    const xb_packing *packing = to->packing.value;
    return place_of_byte(xb_address(to->outbox), destinations + find_message(destinations, packing, byte), packing,
                         byte);
}

XB_FUNCTION void end_packing(const xb_packing_arguments *to) {
    const xb_packing *packing = to->packing.value;
    if (packing->signals.peers)
        XB_PER_PRECISION(xb_cpu_meet_peers)(NULL, &(xb_argument)XB_BY_VALUE(packing->signals));
}

#endif
