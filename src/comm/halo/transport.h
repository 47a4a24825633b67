/* A transport carries halos and sums from one rank's device to another's. It keeps the device's counters of exchanges
   and traffic, and declares its buffers as scratch. */
#ifndef XB_COMM_HALO_TRANSPORT_H
#define XB_COMM_HALO_TRANSPORT_H

#include "comm/halo/exchange.h"

typedef struct xb_transport {
    /* Sets up both sides of the halo, for the neighbours in the map. */
    xb_status (*create)(xb_halo *halo, const xb_halo_map *map, xb_error *error);
    /* These are xb_start_exchange, xb_finish_exchange and xb_sum_across_devices. */
    xb_status (*start)(const xb_halo *halo, const xb_buffer *from, xb_error *error);
    xb_status (*finish)(const xb_halo *halo, const xb_buffer *to, uint32_t how, xb_error *error);
    xb_status (*sum)(xb_device *device, const xb_buffer *buffer, size_t real_size, size_t first, size_t count,
                     xb_error *error);
} xb_transport;

const xb_transport *xb_choose_transport(const xb_device *device);

/* Replaces `count` reals of the buffer, at most 16, with their sums over the ranks. */
xb_status xb_sum_across_devices(xb_device *device, const xb_buffer *buffer, size_t real_size, size_t first,
                                size_t count, xb_error *error);

#endif
