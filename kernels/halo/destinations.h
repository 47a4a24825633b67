/* Where a kernel that packs a halo writes, on a GPU or a CPU. */
#ifndef XB_HALO_DESTINATIONS_H
#define XB_HALO_DESTINATIONS_H

#include "halo/tables.h"

/* The message that holds this byte. */
XB_FUNCTION unsigned find_message(const XB_GLOBAL xb_destination *destinations, const xb_packing *packing,
                                  offset_t byte) {
    unsigned first = 0;
    for (unsigned end = packing->messages, middle; (middle = (first + end) / 2) > first;)
        if (destinations[middle].first_byte <= byte)
            first = middle;
        else
            end = middle;
    return first;
}

XB_FUNCTION XB_GLOBAL void *place_of_byte(XB_GLOBAL void *outbox, const XB_GLOBAL xb_destination *destination,
                                          const xb_packing *packing, offset_t byte) {
    const offset_t place = destination->places[packing->signals.sequence % 2] + (byte - destination->first_byte);
#if WITH_PEERS
    return (XB_GLOBAL void *)((offset_t)outbox + place);
#else
    return (XB_GLOBAL char *)outbox + place;
#endif
}

#endif
