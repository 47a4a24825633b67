/* A halo on a device. The caller starts an exchange, launches the work that needs no halo, and then finishes the
   exchange. A transport (transport.h) carries the words meanwhile. */
#ifndef XB_COMM_HALO_EXCHANGE_H
#define XB_COMM_HALO_EXCHANGE_H

#include "comm/halo/map.h"
#include "device/device.h"
#include "halo/tables.h"

/* One side of a halo: the words that leave, or those that arrive. */
typedef struct {
    const xb_buffer *offsets, *packed;
    xb_messages messages;
    uint64_t words;
} xb_halo_side;

/* A zeroed halo is empty. The device owns all its memory. */
typedef struct {
    xb_device *device;
    xb_kernel *kernel; /* packs and unpacks; NULL if the halo is empty */
    size_t word_size;
    uint32_t repeats;
    uint64_t stride;
    const struct xb_transport *transport;
    xb_halo_side out, in;
    xb_mpi_requests *requests;
} xb_halo;

/* The device memory of a halo that sends this many items, and receives as many. */
static inline uint64_t xb_halo_bytes(uint64_t items, uint64_t repeats, size_t word_size) {
    return 2 * items * (sizeof(uint64_t) + repeats * word_size);
}

/* Frees the map, also on failure. */
xb_status xb_halo_create(xb_halo *halo, xb_device *device, xb_halo_map *map, xb_error *error);

/* Several halos may be under way at once, if all ranks start them and finish them in the same order. */
xb_status xb_start_exchange(const xb_halo *halo, const xb_buffer *from, xb_error *error);

/* `how` is HALO_STORE or HALO_ADD. */
xb_status xb_finish_exchange(const xb_halo *halo, const xb_buffer *to, uint32_t how, xb_error *error);

/* Zeroes the words of the array that an exchange would fill. */
xb_status xb_clear_halo(const xb_halo *halo, const xb_buffer *array, xb_error *error);

#endif
