#include "comm/halo/map.h"

#include "base/interrupt.h"
#include "comm/ranks.h"

#include <stdlib.h>
#include <string.h>

/* Room doubles at each power of two. */
static bool make_room(void **array, size_t count, size_t size) {
    if (count & (count - 1))
        return true;
    void *grown = realloc(*array, (count ? 2 * count : 1) * size);
    *array = grown ? grown : *array;
    return grown != NULL;
}

void xb_halo_add(xb_halo_list *list, unsigned rank, uint64_t offset) {
    const bool is_new = list->message_count == 0 || list->messages[list->message_count - 1].rank != rank;
    list->failed = list->failed || !make_room((void **)&list->offsets, list->count, sizeof *list->offsets) ||
                   (is_new && !make_room((void **)&list->messages, list->message_count, sizeof *list->messages));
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

void xb_post_messages(const xb_message *messages, size_t count, void *bytes, size_t item_bytes, bool receives) {
    char *at = bytes;
    for (size_t i = 0; i < count; at += messages[i++].items * item_bytes)
        if (receives)
            xb_post_receive(messages[i].rank, at, messages[i].items * item_bytes);
        else
            xb_post_send(messages[i].rank, at, messages[i].items * item_bytes);
}

static int by_rank(const void *a, const void *b) {
    const unsigned first = ((const xb_message *)a)->rank, second = ((const xb_message *)b)->rank;
    return (first > second) - (first < second);
}

/* A sum tells each rank how many will ask, and they then say who they are and how much they want. */
static xb_status announce_messages(const xb_halo_list *wanted, xb_halo_list *asked, xb_error *error) {
    double *askers = xb_message_memory(xb_ranks() * sizeof *askers + wanted->message_count * sizeof(xb_message));
    if (!askers)
        return XB_OUT_OF_MEMORY(error);
    xb_message *notes = (xb_message *)(askers + xb_ranks());
    for (size_t i = 0; i < wanted->message_count; i++) {
        askers[wanted->messages[i].rank]++;
        notes[i].items = wanted->messages[i].items, notes[i].rank = xb_rank();
    }
    xb_sum_over_ranks(askers, xb_ranks());
    asked->message_count = (size_t)askers[xb_rank()];
    asked->messages = calloc(asked->message_count + 1, sizeof *asked->messages);
    xb_message *heard = xb_message_memory(asked->message_count * sizeof *heard);
    if (!asked->messages || !heard)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < asked->message_count; i++)
        xb_post_receive(XB_ANY_RANK, &heard[i], sizeof *heard);
    for (size_t i = 0; i < wanted->message_count; i++)
        xb_post_send(wanted->messages[i].rank, &notes[i], sizeof *notes);
    xb_await_messages();
    xb_sum_of_ranks(0); /* so that no later message is taken for a note */
    XB_TRY(xb_check_interrupt(error));
    memcpy(asked->messages, heard, asked->message_count * sizeof *heard);
    qsort(asked->messages, asked->message_count, sizeof *asked->messages, by_rank);
    return XB_OK;
}

xb_status xb_exchange_requests(const xb_halo_list *wanted, xb_halo_list *asked, xb_error *error) {
    XB_TRY(wanted->failed ? XB_OUT_OF_MEMORY(error) : announce_messages(wanted, asked, error));
    for (size_t i = 0; i < asked->message_count; i++)
        asked->count += asked->messages[i].items;
    uint64_t *out = xb_message_memory((wanted->count + asked->count) * sizeof *out);
    asked->offsets = calloc(asked->count + 1, sizeof *asked->offsets);
    if (!out || !asked->offsets)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < wanted->count; i++)
        out[i] = wanted->offsets[i];
    xb_post_messages(asked->messages, asked->message_count, out + wanted->count, sizeof *out, true);
    xb_post_messages(wanted->messages, wanted->message_count, out, sizeof *out, false);
    xb_await_messages();
    memcpy(asked->offsets, out + wanted->count, asked->count * sizeof *out);
    xb_release_message_memory();
    return xb_check_interrupt(error);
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
    xb_post_messages(map->in.messages, map->in.message_count, in, item_bytes, true);
    xb_post_messages(map->out.messages, map->out.message_count, out, item_bytes, false);
    xb_await_messages();
    for (size_t word = 0; word < map->in.count * map->repeats; word++)
        memcpy(word_at(map, array, &map->in, word), in + word * size, size);
    xb_release_message_memory();
    return xb_check_interrupt(error);
}
