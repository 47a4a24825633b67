/* Messages between pairs of ranks, which arrive in the order sent. Their memory, and that of their MPI requests, must
   last until they are done or the ranks have agreed. */
#ifndef XB_COMM_MESSAGES_H
#define XB_COMM_MESSAGES_H

#include "comm/mpi_calls.h"

#define XB_ANY_RANK UINT32_MAX

/* Consecutive items that travel between this rank and one other. */
typedef struct {
    uint64_t items;
    unsigned rank;
} xb_message;

/* Messages whose items lie one after another from `bytes`. */
typedef struct {
    const xb_message *list;
    size_t count;
    void *bytes;
} xb_messages;

/* The bytes that these messages' MPI requests need. That memory starts zeroed, and serves any number of exchanges.
   A rank that is alone posts each message together with its receive. */
size_t xb_mpi_requests_size(xb_messages in, xb_messages out, size_t item_bytes);
xb_status xb_post_messages(xb_mpi_requests *requests, xb_messages in, xb_messages out, size_t item_bytes,
                           xb_error *error);
bool xb_messages_are_done(xb_mpi_requests *requests);

/* Posts the messages and waits for them. */
xb_status xb_exchange_messages(xb_messages in, xb_messages out, size_t item_bytes, xb_error *error);

/* Zeroed memory for messages, or NULL. It lasts until the next agreement, or a release while no rank has failed. */
void *xb_message_memory(size_t bytes);
void xb_release_message_memory(void);

#endif
