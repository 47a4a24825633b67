#include "comm/peer/trial.h"

#include "base/clock.h"
#include "base/random.h"
#include "base/text.h"
#include "comm/messages.h"

#include <string.h>

#define TIME_LIMIT_SECONDS 3.0
enum { ROUNDS_OF_NOTES = 3 }; /* before and after the mapping, and after the exchange */

typedef struct {
    xb_peer_verdict verdict;
    xb_ipc_handle handle;
} note;

static xb_peer_verdict refuse(xb_cause cause, const char *what, const char *detail) {
    xb_peer_verdict verdict = {cause, ""};
    xb_print(verdict.reason, sizeof verdict.reason, "rank %u %s%s", xb_rank(), what, detail);
    return verdict;
}

/* Tells each rank of the node its verdict, and takes that rank's where the own one is good. */
static xb_status trade_notes(xb_peer_verdict *verdicts, const xb_ipc_handle *handle, const note **heard,
                             xb_error *error) {
    const xb_rank_list node = xb_ranks_on_node();
    note *told = xb_message_memory(2 * sizeof *told * node.count);
    if (!told)
        return XB_OUT_OF_MEMORY(error);
    xb_message list[MAX_PEERS];
    for (unsigned i = 0; i < node.count; i++) {
        list[i] = (xb_message){1, node.ranks[i]};
        told[i] = (note){verdicts[i], *handle};
    }
    note *in = told + node.count;
    XB_TRY(xb_exchange_messages((xb_messages){list, node.count, in}, (xb_messages){list, node.count, told}, sizeof *in,
                                error));
    for (unsigned i = 0; i < node.count; i++)
        if (verdicts[i].cause == XB_IS_PEER)
            verdicts[i] = in[i].verdict;
    *heard = in;
    return XB_OK;
}

/* A process cannot open its own handle, so a rank takes its own board as it is. */
static xb_status map_boards(const xb_peers *peers, xb_peer_verdict *verdicts, xb_error *error) {
    const xb_rank_list node = xb_ranks_on_node();
    xb_device *device = peers->device;
    xb_ipc_handle handle = {{0}};
    xb_error cause;
    const bool is_exported =
        node.count == 1 || device->info.driver->peers->export(device->context, peers->board, &handle, &cause) == XB_OK;
    for (unsigned i = 0; i < node.count; i++)
        verdicts[i] = is_exported || i == node.own ? (xb_peer_verdict){XB_IS_PEER, ""}
                                                   : refuse(XB_NOT_MAPPED, "cannot share its memory: ", cause.message);
    const note *heard;
    XB_TRY(trade_notes(verdicts, &handle, &heard, error));
    for (unsigned i = 0; i < node.count; i++) {
        const xb_buffer *board = peers->board;
        if (verdicts[i].cause == XB_IS_PEER && i != node.own &&
            xb_map(device, &heard[i].handle, &board, &cause) != XB_OK)
            verdicts[i] = refuse(XB_NOT_MAPPED, "cannot map the other's memory: ", cause.message);
        if (verdicts[i].cause == XB_IS_PEER)
            XB_TRY(xb_add_peer(peers, i, board, error));
    }
    return trade_notes(verdicts, &handle, &heard, error);
}

static double test_term(unsigned place, unsigned index) {
    return (double)(xb_random_bits(place + 1, index) >> 11);
}

static xb_status wait_within_limit(const xb_peers *peers, xb_error *error) {
    const double start = xb_now();
    for (bool is_first = true; xb_now() - start < TIME_LIMIT_SECONDS; is_first = false) {
        xb_activity activity;
        XB_TRY(xb_poll(peers->device, &activity, error));
        if (!activity.computes)
            return XB_OK;
        XB_TRY(xb_listen_to_ranks(is_first, error));
    }
    xb_release_waits(peers);
    return XB_OK;
}

static xb_status judge(const xb_peers *peers, unsigned place, xb_peer_verdict *verdict, xb_error *error) {
    double terms[MAX_SUMS];
    unsigned was_missed;
    XB_TRY(xb_read(peers->device, peers->board, offsetof(xb_board, terms[1]) + place * sizeof terms, terms,
                   sizeof terms, error));
    XB_TRY(xb_read(peers->device, peers->board, offsetof(xb_board, was_missed) + place * sizeof was_missed, &was_missed,
                   sizeof was_missed, error));
    for (unsigned i = 0; i < MAX_SUMS; i++)
        if (terms[i] != test_term(place, i))
            *verdict = refuse(XB_FAILED_TRIAL, "got wrong words in a trial exchange", "");
    if (was_missed)
        *verdict = refuse(XB_FAILED_TRIAL, "got no signal in a trial exchange",
                          xb_format(" within %g s", TIME_LIMIT_SECONDS).text);
    return XB_OK;
}

/* A rank that has no board still answers the others' notes. */
static xb_status decline(xb_peer_verdict *verdicts, xb_error *error) {
    for (unsigned i = 0; i < xb_ranks_on_node().count; i++)
        verdicts[i] = refuse(XB_NOT_MAPPED, "cannot share its memory: ", error->message);
    for (int round = 0; round < ROUNDS_OF_NOTES; round++)
        XB_TRY(trade_notes(verdicts, &(xb_ipc_handle){{0}}, &(const note *){NULL}, error));
    return XB_OK;
}

/* The exchange is that of a sum, with a kernel that is already waiting when the words arrive. */
xb_status xb_try_peers(xb_peers *peers, xb_device *device, xb_peer_verdict verdicts[MAX_PEERS], xb_error *error) {
    const xb_rank_list node = xb_ranks_on_node();
    const xb_buffer *board, *values;
    const xb_status status = xb_allocate_shared(device, sizeof(xb_board), &board, error);
    if (status != XB_OK)
        return node.count > 1 ? decline(verdicts, error) : status;
    double terms[MAX_SUMS];
    for (unsigned i = 0; i < MAX_SUMS; i++)
        terms[i] = test_term(node.own, i);
    xb_kernel *sum;
    XB_TRY(xb_build_peer_sum(device, sizeof *terms, &sum, error));
    XB_TRY(xb_allocate(device, sizeof terms, &values, error));
    XB_TRY(xb_write(device, values, 0, terms, sizeof terms, error));
    XB_TRY(xb_peers_create(peers, device, board, error));
    XB_TRY(map_boards(peers, verdicts, error));

    xb_signals signals = xb_signals_of(peers, SUM_CHANNEL, 0, SIGNAL_PEERS | AWAIT_PEERS);
    signals.sequence = 1;
    for (unsigned i = 0; i < node.count; i++)
        signals.peers |= (uint64_t)(verdicts[i].cause == XB_IS_PEER) << i;
    XB_TRY(xb_launch_peer_sum(sum, values, 0, MAX_SUMS, signals, error));
    XB_TRY(wait_within_limit(peers, error));
    peers->sequences[SUM_CHANNEL] = 1;
    for (unsigned i = 0; i < node.count; i++)
        if (verdicts[i].cause == XB_IS_PEER)
            XB_TRY(judge(peers, i, &verdicts[i], error));
    return trade_notes(verdicts, &(xb_ipc_handle){{0}}, &(const note *){NULL}, error);
}
