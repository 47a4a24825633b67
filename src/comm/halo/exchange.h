/* The exchange of a halo's messages between devices. A kernel packs the messages, and a transport (transport.h) carries
   each into its neighbour's inbox, where kernels read them one after another. */
#ifndef XB_COMM_HALO_EXCHANGE_H
#define XB_COMM_HALO_EXCHANGE_H

#include "comm/links.h"
#include "comm/messages.h"
#include "halo/tables.h"

/* The device owns it. An empty halo has none, and the functions below then take NULL. */
typedef struct xb_exchange xb_exchange;

/* A bound on the device memory of an exchange that sends so many bytes, and receives as many. */
static inline uint64_t xb_exchange_bytes(uint64_t sent) {
    return 3 * sent;
}

/* All ranks create the same exchanges in the same order, also empty ones. Two ranks list the messages that pass
   between them in the same order. Only the lists are read. */
xb_status xb_exchange_create(xb_device *device, xb_messages in, xb_messages out, size_t item_bytes,
                             xb_exchange **created, xb_error *error);

/* A kernel that packs has this group size, starts and ends as kernels/halo/packing.h says, and has these arguments
   first. The exchange fills them in. */
enum { XB_PACKING_GROUP_SIZE = 256 };
typedef struct {
    xb_argument outbox, destinations, packing;
} xb_packing_arguments;

/* The kernel's define WITH_PEERS. */
bool xb_has_peers(const xb_exchange *exchange);

typedef struct {
    xb_kernel *kernel;
    uint64_t work_items;
    xb_packing_arguments *arguments;
    size_t argument_bytes; /* of the struct that begins with them */
} xb_packer;

/* What the caller launches between the start and the finish. */
typedef enum {
    XB_NOTHING_BETWEEN,
    XB_READERS_BETWEEN, /* kernels that leave the packed array as it is, so that they may run beside the packing */
    XB_WRITERS_BETWEEN
} xb_between;

/* Several exchanges may be under way at once, if all ranks start them and finish them in the same order. */
xb_status xb_start_exchange(xb_exchange *exchange, xb_packer packer, xb_between between, xb_error *error);
xb_status xb_finish_exchange(xb_exchange *exchange, xb_error *error);

/* Where the kernels that are launched after a finish, and before the next start, find the messages. */
typedef struct {
    const xb_buffer *buffer;
    uint64_t first_byte;
} xb_inbox;

xb_inbox xb_inbox_of(const xb_exchange *exchange);

#endif
