#include "comm/messages.h"

#include "base/integer.h"
#include "base/interrupt.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PIECE XB_GIB /* MPI counts in 32 bits, so a longer message travels in pieces */

static struct block {
    struct block *next;
    max_align_t memory[];
} * blocks;

void *xb_message_memory(size_t bytes) {
    struct block *block = calloc(1, sizeof *block + bytes);
    if (!block)
        return NULL;
    block->next = blocks;
    blocks = block;
    return block->memory;
}

void xb_release_message_memory(void) {
    while (blocks && !xb_is_halted()) {
        struct block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
}

static size_t count_pieces(xb_messages messages, size_t item_bytes) {
    size_t pieces = 0;
    for (size_t i = 0; i < messages.count; i++)
        pieces += xb_ceil_div(messages.list[i].items * item_bytes, MAX_PIECE);
    return pieces;
}

size_t xb_mpi_requests_size(xb_messages in, xb_messages out, size_t item_bytes) {
    return sizeof(xb_mpi_requests) + (count_pieces(in, item_bytes) + count_pieces(out, item_bytes)) * sizeof(void *);
}

static void post(xb_mpi_requests *requests, xb_messages messages, size_t item_bytes, bool receives) {
    char *at = messages.bytes;
    for (size_t i = 0; i < messages.count; i++) {
        const int rank = messages.list[i].rank == XB_ANY_RANK ? -1 : (int)messages.list[i].rank;
        const size_t bytes = messages.list[i].items * item_bytes;
        for (size_t done = 0; done < bytes; done += MAX_PIECE)
            xb_mpi->post(requests, rank, at + done, (int)xb_min(bytes - done, MAX_PIECE), receives);
        at += bytes;
    }
}

/* A rank that is alone may not have started MPI, so its messages to itself are copied as MPI would copy them. */
static void deliver_own(xb_messages in, xb_messages out, size_t item_bytes) {
    size_t bytes = 0;
    for (size_t i = 0; i < out.count; i++)
        bytes += out.list[i].items * item_bytes;
    if (bytes > 0)
        memcpy(in.bytes, out.bytes, bytes);
}

xb_status xb_post_messages(xb_mpi_requests *requests, xb_messages in, xb_messages out, size_t item_bytes,
                           xb_error *error) {
    if (requests->count > 0)
        return XB_FAIL(error, XB_FAILED, "internal error: an exchange began before the last one had finished");
    if (xb_ranks() == 1) {
        deliver_own(in, out, item_bytes);
    } else {
        post(requests, in, item_bytes, true);
        post(requests, out, item_bytes, false);
    }
    return XB_OK;
}

bool xb_messages_are_done(xb_mpi_requests *requests) {
    return requests->count == 0 || xb_mpi->are_done(requests);
}

xb_status xb_exchange_messages(xb_messages in, xb_messages out, size_t item_bytes, xb_error *error) {
    xb_mpi_requests *requests = xb_message_memory(xb_mpi_requests_size(in, out, item_bytes));
    XB_TRY(requests ? xb_post_messages(requests, in, out, item_bytes, error) : XB_OUT_OF_MEMORY(error));
    while (!xb_messages_are_done(requests)) {
    }
    return xb_check_interrupt(error);
}
