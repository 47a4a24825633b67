/* A halo on a device. Starting an exchange packs it there and begins the copy to the host; the caller then launches
   the work that needs no halo; and finishing passes the messages while that runs, and unpacks them. */
#ifndef XB_COMM_HALO_EXCHANGE_H
#define XB_COMM_HALO_EXCHANGE_H

#include "comm/halo/map.h"
#include "device/cpu/kernel.h"
#include "device/device.h"
#include "halo/tables.h"

typedef struct {
    const xb_buffer *offsets, *packed;
    void *staged; /* pinned memory, or the device's own where MPI can take that */
    xb_message *messages;
    size_t message_count;
    uint64_t words;
} xb_halo_side;

/* A zeroed one is empty. The device owns all its memory. */
typedef struct {
    xb_device *device;
    xb_kernel *kernel;
    size_t word_size;
    uint32_t repeats;
    uint64_t stride;
    xb_halo_side out, in;
} xb_halo;

/* On the device, for as many items in each direction. */
static inline uint64_t xb_halo_bytes(uint64_t items, uint64_t repeats, size_t word_size) {
    return 2 * items * (sizeof(uint64_t) + repeats * word_size);
}

/* Frees the map. */
xb_status xb_halo_create(xb_halo *halo, xb_device *device, xb_halo_map *map, xb_error *error);

/* Several halos may be under way at once, if all ranks start them and finish them in the same order. */
xb_status xb_start_exchange(const xb_halo *halo, const xb_buffer *from, xb_error *error);

/* `how` is HALO_STORE or HALO_ADD. */
xb_status xb_finish_exchange(const xb_halo *halo, const xb_buffer *to, uint32_t how, xb_error *error);

xb_status xb_clear_halo(const xb_halo *halo, const xb_buffer *array, xb_error *error);

/* Replaces each of the buffer's reals from `first` with its sum over the ranks; there are at most 16. */
xb_status xb_sum_across_devices(xb_device *device, const xb_buffer *buffer, size_t real_size, size_t first,
                                size_t count, xb_error *error);

XB_DECLARE_HOST_KERNEL(xb_cpu_move_halo);

#endif
