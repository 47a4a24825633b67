#include "workloads/comm/schedule.h"

#include <stdbool.h>

static bool is_alone(xb_nodes nodes) {
    return nodes.count == 1 && nodes.largest == 1;
}

static unsigned round_robin_steps(unsigned size) {
    return size == 1 ? 0 : size - 1 + size % 2;
}

/* The edges of an odd ring need a third step. */
static unsigned ring_steps(unsigned nodes) {
    return nodes <= 2 ? nodes - 1 : 2 + nodes % 2;
}

unsigned xb_count_steps(xb_nodes nodes) {
    return is_alone(nodes) ? 1 : round_robin_steps(nodes.largest) + ring_steps(nodes.count);
}

uint64_t xb_max_pairs(xb_nodes nodes, unsigned ranks) {
    return is_alone(nodes) ? 1 : (uint64_t)ranks * (nodes.largest - 1 + (nodes.count > 2 ? 2 : nodes.count - 1)) / 2;
}

/* The circle method: places whose sum is the step meet, and one that would meet itself meets the centre. */
static unsigned place_in_round_robin(unsigned size, unsigned place, unsigned step) {
    const unsigned centre = round_robin_steps(size);
    if (step >= centre)
        return XB_NO_PARTNER;
    const unsigned opposite =
        place == centre ? (step % 2 ? step + centre : step) / 2 : (step + centre - place) % centre;
    const unsigned partner = opposite == place ? centre : opposite;
    return partner < size ? partner : XB_NO_PARTNER;
}

/* The edge from node i to the next has step i % 2, but the last of an odd ring has step 2. */
static unsigned step_of_edge(unsigned nodes, unsigned from) {
    return nodes % 2 && from == nodes - 1 ? 2 : from % 2;
}

xb_seat xb_partner_in(xb_nodes nodes, xb_seat own, unsigned step) {
    const unsigned first_of_ring = round_robin_steps(nodes.largest);
    if (is_alone(nodes))
        return own;
    if (step < first_of_ring)
        return (xb_seat){own.node, place_in_round_robin(nodes.sizes[own.node], own.place, step)};
    const unsigned before = (own.node + nodes.count - 1) % nodes.count, after = (own.node + 1) % nodes.count;
    const bool meets_after = step_of_edge(nodes.count, own.node) == step - first_of_ring,
               meets_before = step_of_edge(nodes.count, before) == step - first_of_ring;
    const unsigned node = meets_after ? after : before;
    return (xb_seat){node, (meets_after || meets_before) && own.place < nodes.sizes[node] ? own.place : XB_NO_PARTNER};
}
