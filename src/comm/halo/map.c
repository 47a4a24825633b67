#include "comm/halo/map.h"

#include "base/array.h"
#include "base/integer.h"
#include "base/interrupt.h"

#include <stdlib.h>
#include <string.h>

void xb_halo_add(xb_halo_list *list, unsigned rank, uint64_t offset) {
    const bool is_new = list->message_count == 0 || list->messages[list->message_count - 1].rank != rank;
    list->failed = list->failed || !XB_HAS_ROOM(list->offsets, list->count, list->room) ||
                   !XB_HAS_ROOM(list->messages, list->message_count, list->message_room);
    if (list->failed)
        return;
    if (is_new)
        list->messages[list->message_count++] = (xb_message){0, rank};
    list->messages[list->message_count - 1].items++;
    list->offsets[list->count++] = offset;
}

void xb_halo_list_free(xb_halo_list *list) {
    free(list->offsets);
    free(list->messages);
    *list = (xb_halo_list){0};
}

void xb_halo_map_free(xb_halo_map *map) {
    xb_halo_list_free(&map->out);
    xb_halo_list_free(&map->in);
}

static int by_rank(const void *a, const void *b) {
    return XB_COMPARE(((const xb_message *)a)->rank, ((const xb_message *)b)->rank);
}

/* A sum tells each rank how many will ask it. Each of those then sends a note of who it is and how much it wants. */
static xb_status announce_messages(const xb_halo_list *wanted, xb_halo_list *asked, xb_error *error) {
    const size_t count = wanted->message_count;
    double *askers = xb_message_memory(xb_ranks() * sizeof *askers + 2 * count * sizeof(xb_message));
    if (!askers)
        return XB_OUT_OF_MEMORY(error);
    xb_message *notes = (xb_message *)(askers + xb_ranks()), *recipients = notes + count;
    for (size_t i = 0; i < count; i++) {
        askers[wanted->messages[i].rank]++;
        notes[i].items = wanted->messages[i].items, notes[i].rank = xb_rank();
        recipients[i] = (xb_message){1, wanted->messages[i].rank};
    }
    xb_sum_over_ranks(askers, xb_ranks());
    asked->message_count = (size_t)askers[xb_rank()];
    asked->messages = calloc(asked->message_count + 1, sizeof *asked->messages);
    xb_message *heard = xb_message_memory(asked->message_count * sizeof *heard);
    if (!asked->messages || !heard)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < asked->message_count; i++)
        asked->messages[i] = (xb_message){1, XB_ANY_RANK};
    XB_TRY(xb_exchange_messages(xb_messages_of(asked, heard), (xb_messages){recipients, count, notes}, sizeof *notes,
                                error));
    xb_sum_of_ranks(0); /* a barrier, so that no later message is taken for a note */
    memcpy(asked->messages, heard, asked->message_count * sizeof *heard);
    qsort(asked->messages, asked->message_count, sizeof *asked->messages, by_rank);
    return xb_check_interrupt(error);
}

xb_status xb_exchange_wanted_offsets(const xb_halo_list *wanted, xb_halo_list *asked, xb_error *error) {
    XB_TRY(wanted->failed ? XB_OUT_OF_MEMORY(error) : announce_messages(wanted, asked, error));
    for (size_t i = 0; i < asked->message_count; i++)
        asked->count += asked->messages[i].items;
    uint64_t *out = xb_message_memory((wanted->count + asked->count) * sizeof *out);
    asked->offsets = calloc(asked->count + 1, sizeof *asked->offsets);
    if (!out || !asked->offsets)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < wanted->count; i++)
        out[i] = wanted->offsets[i];
    uint64_t *in = out + wanted->count;
    XB_TRY(xb_exchange_messages(xb_messages_of(asked, in), xb_messages_of(wanted, out), sizeof *out, error));
    memcpy(asked->offsets, in, asked->count * sizeof *in);
    xb_release_message_memory();
    return XB_OK;
}

static char *word_at(const xb_halo_map *map, void *array, const xb_halo_list *list, size_t word) {
    return (char *)array + (list->offsets[word / map->repeats] + word % map->repeats * map->stride) * map->word_size;
}

xb_status xb_exchange_on_host(const xb_halo_map *map, void *array, xb_error *error) {
    const size_t size = map->word_size, item_bytes = map->repeats * size;
    char *out = xb_message_memory((map->out.count + map->in.count) * item_bytes);
    if (!out || map->out.failed || map->in.failed)
        return XB_OUT_OF_MEMORY(error);
    char *in = out + map->out.count * item_bytes;
    for (size_t word = 0; word < map->out.count * map->repeats; word++)
        memcpy(out + word * size, word_at(map, array, &map->out, word), size);
    XB_TRY(xb_exchange_messages(xb_messages_of(&map->in, in), xb_messages_of(&map->out, out), item_bytes, error));
    for (size_t word = 0; word < map->in.count * map->repeats; word++)
        memcpy(word_at(map, array, &map->in, word), in + word * size, size);
    xb_release_message_memory();
    return XB_OK;
}
