/* Reductions over ranks, by recursive doubling: within each node, then between nodes, and then within each node again.
   That is how MPI libraries make a short MPI_Allreduce. Their own call would block, so that a failed rank hung the
   others, and some make MPI_Iallreduce with a tree that ignores nodes. */
#include "comm/ranks.h"

#include "base/integer.h"
#include "base/interrupt.h"
#include "comm/messages.h"

#include <math.h>
#include <string.h>

enum { MAX_VALUES = 512, NOBODY = -1 };

typedef struct {
    size_t count;
    bool takes_largest;
} reduction;

/* After a failure, messages stay in flight until the ranks have agreed, so their memory is static. */
static double own[MAX_VALUES], other[MAX_VALUES];
static union {
    xb_mpi_requests requests;
    char room[sizeof(xb_mpi_requests) + 2 * sizeof(void *)];
} step = {.requests.is_reduction = true};

static void trade(const reduction *r, int from, int to) {
    const int bytes = (int)(r->count * sizeof *own);
    if (from != NOBODY)
        xb_mpi->post(&step.requests, from, other, bytes, true);
    if (to != NOBODY)
        xb_mpi->post(&step.requests, to, own, bytes, false);
    while (!xb_messages_are_done(&step.requests)) {
    }
}

/* Both operations commute, so two partners get the same bits. */
static void combine(const reduction *r) {
    for (size_t i = 0; i < r->count && !xb_is_halted(); i++)
        own[i] = !r->takes_largest ? own[i] + other[i] : isnan(own[i]) || own[i] > other[i] ? own[i] : other[i];
}

/* The ranks beyond a power of two leave their values with a partner, and get the result from it. */
static void reduce_among(const reduction *r, xb_rank_list list) {
    unsigned doubling = 1;
    while (2 * doubling <= list.count)
        doubling *= 2;
    const int partner = (list.own ^ doubling) < list.count ? (int)list.ranks[list.own ^ doubling] : NOBODY;
    if (list.own >= doubling) {
        trade(r, partner, partner);
        if (!xb_is_halted())
            memcpy(own, other, r->count * sizeof *own);
        return;
    }
    if (partner != NOBODY) {
        trade(r, partner, NOBODY);
        combine(r);
    }
    for (unsigned distance = 1; distance < doubling; distance *= 2) {
        trade(r, (int)list.ranks[list.own ^ distance], (int)list.ranks[list.own ^ distance]);
        combine(r);
    }
    trade(r, NOBODY, partner);
}

static void reduce_over_nodes(const reduction *r) {
    const xb_rank_list node = xb_ranks_on_node(), nodes = xb_first_ranks_of_nodes();
    reduce_among(r, node);
    if (nodes.count == 1)
        return;
    if (node.own == 0)
        reduce_among(r, nodes);
    for (size_t i = 0; i < r->count && node.own > 0; i++)
        own[i] = r->takes_largest ? -INFINITY : 0;
    reduce_among(r, node);
}

static void reduce(double *values, size_t count, bool takes_largest) {
    for (size_t done = 0; done < count && xb_ranks() > 1 && !xb_is_halted(); done += MAX_VALUES) {
        const reduction r = {xb_min(count - done, MAX_VALUES), takes_largest};
        memcpy(own, values + done, r.count * sizeof *own);
        reduce_over_nodes(&r);
        if (!xb_is_halted())
            memcpy(values + done, own, r.count * sizeof *own);
    }
}

void xb_sum_over_ranks(double *values, size_t count) {
    reduce(values, count, false);
}

void xb_largest_over_ranks(double *values, size_t count) {
    reduce(values, count, true);
}

void xb_share_bytes(void *bytes, size_t count, unsigned owner) {
    for (uint8_t *byte = bytes, *end = byte + count; byte < end;) {
        double values[MAX_VALUES] = {0};
        const size_t now = xb_min((size_t)(end - byte), MAX_VALUES);
        for (size_t i = 0; i < now && xb_rank() == owner; i++)
            values[i] = byte[i];
        xb_sum_over_ranks(values, now);
        for (size_t i = 0; i < now; i++)
            *byte++ = (uint8_t)values[i];
    }
}
