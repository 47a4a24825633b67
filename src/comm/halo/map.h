/* Which words of an array go to other ranks, and where theirs arrive. Every workload's halo is such a map. */
#ifndef XB_COMM_HALO_MAP_H
#define XB_COMM_HALO_MAP_H

#include "comm/messages.h"

/* Starts zeroed. A failed allocation is remembered. */
typedef struct {
    uint64_t *offsets;
    xb_message *messages;
    size_t count, room, message_count, message_room;
    bool failed;
} xb_halo_list;

/* An item is `repeats` words of 4 or 8 bytes, `stride` apart, from its offset. Two ranks must list the items that pass
   between them in the same order. */
typedef struct {
    size_t word_size;
    uint32_t repeats;
    uint64_t stride;
    xb_halo_list out, in;
} xb_halo_map;

void xb_halo_add(xb_halo_list *list, unsigned rank, uint64_t offset);
void xb_halo_list_free(xb_halo_list *list);
void xb_halo_map_free(xb_halo_map *map);

static inline xb_messages xb_messages_of(const xb_halo_list *list, void *bytes) {
    return (xb_messages){list->messages, list->message_count, bytes};
}

/* For ranks that know only what they need. Gives each rank a list of what the others want from it. */
xb_status xb_exchange_wanted_offsets(const xb_halo_list *wanted, xb_halo_list *asked, xb_error *error);

/* Fills the halo of an array on the host, for the references. */
xb_status xb_exchange_on_host(const xb_halo_map *map, void *array, xb_error *error);

#endif
