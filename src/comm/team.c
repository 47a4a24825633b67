/* Which of the job's ranks share the present problem. */
#include "comm/ranks.h"

static const unsigned rank_zero;
static const xb_rank_list alone = {&rank_zero, 1, 0};

static struct {
    bool is_formed, is_coupled;
    unsigned size, own;      /* `own` is the size on a rank that sits out */
    const unsigned *members; /* their ranks in the world, or NULL if those are the same */
    xb_rank_list node, nodes;
} team;

static unsigned world_size(void) {
    return (unsigned)xb_the_world()->size;
}

/* Lists the ranks node by node. A node is known by its first rank. */
static void order_by_node(unsigned *order, unsigned *next_place) {
    const unsigned *node_of = xb_the_world()->node_of;
    for (unsigned rank = 0; rank < world_size(); rank++)
        next_place[rank] = 0;
    for (unsigned rank = 0; rank < world_size(); rank++)
        next_place[node_of[rank]]++;
    for (unsigned node = 0, place = 0; node < world_size(); node++) {
        const unsigned count = next_place[node];
        next_place[node] = place;
        place += count;
    }
    for (unsigned rank = 0; rank < world_size(); rank++)
        order[next_place[node_of[rank]]++] = rank;
}

static void form_team(unsigned size) {
    const xb_world *world = xb_the_world();
    unsigned *order = world->room, *on_node = order + world_size(), *firsts = on_node + world_size();
    if (size < world_size())
        order_by_node(order, on_node);
    team.size = team.own = size;
    team.members = size < world_size() ? order : NULL;
    team.node = (xb_rank_list){on_node, 0, 0};
    team.nodes = (xb_rank_list){firsts, 0, 0};
    for (unsigned rank = 0; rank < size; rank++) {
        const unsigned member = xb_rank_in_world(rank), node = world->node_of[member];
        const bool is_here = node == world->node_of[world->rank];
        if (member == (unsigned)world->rank)
            team.own = rank, team.node.own = team.node.count;
        if (is_here)
            on_node[team.node.count++] = rank;
        if (member == node && is_here)
            team.nodes.own = team.nodes.count;
        if (member == node)
            firsts[team.nodes.count++] = rank;
    }
}

void xb_couple_ranks(unsigned count) {
    if (team.is_formed && team.is_coupled && count == team.size)
        return;
    team.is_formed = true;
    team.is_coupled = count != XB_UNCOUPLED;
    team.size = 1, team.own = 0, team.members = NULL;
    team.node = team.nodes = alone;
    if (team.is_coupled && world_size() > 1)
        form_team(count);
}

bool xb_runs_per_rank(void) {
    return team.is_formed && !team.is_coupled && world_size() > 1;
}

bool xb_sits_out(void) {
    return xb_rank() == xb_ranks();
}

unsigned xb_ranks(void) {
    return team.is_formed ? team.size : 1;
}

unsigned xb_rank(void) {
    return team.own;
}

unsigned xb_rank_in_world(unsigned rank) {
    return team.members ? team.members[rank] : rank;
}

xb_rank_list xb_ranks_on_node(void) {
    return team.is_formed ? team.node : alone;
}

xb_rank_list xb_first_ranks_of_nodes(void) {
    return team.is_formed ? team.nodes : alone;
}
