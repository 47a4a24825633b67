#include "workloads/comm/meetings.h"

#include "base/array.h"
#include "base/integer.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "harness/statistics.h"

/* `node_of` has the node of every rank, whose ranks take their places in rising order. */
static unsigned rank_at(const double *node_of, xb_seat seat) {
    if (seat.place == XB_NO_PARTNER)
        return XB_NO_PARTNER;
    if (seat.node == xb_first_ranks_of_nodes().own)
        return xb_ranks_on_node().ranks[seat.place];
    unsigned rank = 0;
    while (node_of[rank] != seat.node || seat.place-- > 0)
        rank++;
    return rank;
}

xb_status xb_find_partners(xb_device *device, xb_meetings *meetings, xb_error *error) {
    const xb_seat own = {xb_first_ranks_of_nodes().own, xb_ranks_on_node().own};
    double *node_of = xb_keep_on_host(device, xb_ranks() * sizeof *node_of);
    unsigned *sizes = xb_keep_on_host(device, xb_first_ranks_of_nodes().count * sizeof *sizes);
    if (!node_of || !sizes)
        return XB_OUT_OF_MEMORY(error);
    node_of[xb_rank()] = own.node;
    xb_sum_over_ranks(node_of, xb_ranks());
    XB_TRY(xb_check_interrupt(error));
    xb_nodes nodes = {sizes, xb_first_ranks_of_nodes().count, 0};
    for (unsigned rank = 0; rank < xb_ranks(); rank++)
        nodes.largest = (unsigned)xb_max(nodes.largest, ++sizes[(size_t)node_of[rank]]);
    meetings->list = xb_keep_on_host(device, xb_count_steps(nodes) * sizeof *meetings->list);
    if (!meetings->list)
        return XB_OUT_OF_MEMORY(error);
    meetings->count = xb_count_steps(nodes);
    for (unsigned step = 0; step < meetings->count; step++)
        meetings->list[step].partner = rank_at(node_of, xb_partner_in(nodes, own, step));
    return XB_OK;
}

/* The memory must last as messages.h says. */
static xb_status pass(void *memory, size_t bytes, unsigned rank, bool receives, xb_error *error) {
    const xb_messages message = {&(xb_message){1, rank}, 1, memory}, none = {0};
    return xb_exchange_messages(receives ? message : none, receives ? none : message, bytes, error);
}

/* Empty unless the ranks could have been peers on this backend, and that was wanted. */
static const char *why_no_peer(const xb_links *links, unsigned rank) {
    const unsigned place = xb_place_on_node(rank);
    if (place == xb_ranks_on_node().count)
        return links->fallbacks[XB_OTHER_NODE].verdict.reason;
    return place < MAX_PEERS ? links->verdicts[place].reason : "";
}

/* What the higher rank of a pair tells the lower. */
typedef struct {
    char host[sizeof xb_the_world()->host];
    double seconds[];
} account;

/* The lower rank describes the pair. A sample lasts until both ranks are done. */
static xb_status describe_pair(xb_device *device, xb_meetings meetings, xb_step_times times, unsigned step,
                               xb_timed_pair *pair, xb_error *error) {
    const xb_meeting *meeting = &meetings.list[step];
    const size_t samples = times.count / meetings.count, bytes = sizeof(account) + samples * sizeof(double);
    account *told = xb_keep_on_host(device, bytes);
    if (!told)
        return XB_OUT_OF_MEMORY(error);
    memcpy(told->host, xb_the_world()->host, sizeof told->host);
    for (size_t i = 0; i < samples; i++)
        told->seconds[i] = times.seconds[i * meetings.count + step];
    if (meeting->partner != xb_rank())
        XB_TRY(pass(told, bytes, meeting->partner, meeting->partner > xb_rank(), error));
    if (meeting->partner < xb_rank())
        return XB_OK;
    for (size_t i = 0; i < samples; i++)
        told->seconds[i] = fmax(told->seconds[i], times.seconds[i * meetings.count + step]);
    xb_statistics s;
    XB_TRY(xb_summarise(told->seconds, 1, samples, &s, error));
    const unsigned own = xb_runs_per_rank() ? (unsigned)xb_the_world()->rank : xb_rank();
    *pair = (xb_timed_pair){.ranks = {own, xb_runs_per_rank() ? own : meeting->partner},
                            .step = step,
                            .median = s.median,
                            .q1 = s.q1,
                            .q3 = s.q3};
    xb_print(pair->hosts[0], sizeof pair->hosts[0], "%s", xb_the_world()->host);
    xb_print(pair->hosts[1], sizeof pair->hosts[1], "%s", told->host);
    xb_print(pair->reason, sizeof pair->reason, "%s", why_no_peer(device->links, meeting->partner));
    return xb_choose_transport(device, meeting->partner, &pair->transport, error);
}

/* Places without a pair have no bytes. */
static xb_status keep_pairs(const xb_timed_pair *pairs, size_t places, xb_validation *validation, xb_error *error) {
    for (const xb_timed_pair *pair = pairs; pair < pairs + places; pair++) {
        if (pair->bytes == 0)
            continue;
        XB_TRY(XB_MAKE_ROOM(validation->pairs, validation->pair_count, validation->pair_room, error));
        validation->pairs[validation->pair_count++] = *pair;
    }
    return XB_OK;
}

static int by_partner(const void *a, const void *b) {
    return XB_COMPARE(((const xb_timed_pair *)a)->ranks[1], ((const xb_timed_pair *)b)->ranks[1]);
}

xb_status xb_gather_pairs(xb_device *device, xb_meetings meetings, xb_step_times times, uint64_t message_bytes,
                          xb_validation *validation, xb_error *error) {
    const size_t bytes = meetings.count * sizeof(xb_timed_pair);
    xb_timed_pair *pairs = xb_keep_on_host(device, bytes);
    if (!pairs)
        return XB_OUT_OF_MEMORY(error);
    for (unsigned step = 0; step < meetings.count; step++) {
        const xb_meeting *meeting = &meetings.list[step];
        if (!meeting->exchange)
            continue;
        XB_TRY(describe_pair(device, meetings, times, step, &pairs[step], error));
        if (meeting->partner >= xb_rank())
            pairs[step].bytes = (double)message_bytes * (meeting->partner == xb_rank() ? 1 : 2);
    }
    qsort(pairs, meetings.count, sizeof *pairs, by_partner);
    /* The first rank calls the others one by one, lest thousands of lists should pile up in MPI's memory. */
    char *call = xb_keep_on_host(device, 1);
    if (!call)
        return XB_OUT_OF_MEMORY(error);
    if (xb_rank() > 0) {
        XB_TRY(pass(call, 1, 0, true, error));
        return pass(pairs, bytes, 0, false, error);
    }
    XB_TRY(keep_pairs(pairs, meetings.count, validation, error));
    for (unsigned rank = 1; rank < xb_ranks(); rank++) {
        XB_TRY(pass(call, 1, rank, false, error));
        XB_TRY(pass(pairs, bytes, rank, true, error));
        XB_TRY(keep_pairs(pairs, meetings.count, validation, error));
    }
    return XB_OK;
}
