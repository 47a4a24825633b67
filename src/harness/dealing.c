/* A minimum-cost assignment, by successive shortest paths. Ranks are added one by one, and each may push earlier ones
   along to other devices, so that one device gains a rank. A rank on a device that is not local costs 1. */
#include "harness/dealing.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { UNREACHED = INT_MAX };

typedef struct {
    const char *id;
    size_t load;            /* the ranks that it has */
    int cost;               /* of the cheapest path found that brings it another rank */
    size_t rank, candidate; /* the last step of that path: this rank moves to this candidate of its own */
} device;

typedef struct {
    const xb_candidates *ranks;
    size_t *dealt;
    device *devices;
    size_t device_count;
    size_t (*numbers)[XB_MAX_DEVICES]; /* for each rank and candidate, the index in `devices` */
} dealing;

static size_t number_of(dealing *d, const char *id) {
    for (size_t i = 0; i < d->device_count; i++)
        if (strcmp(d->devices[i].id, id) == 0)
            return i;
    d->devices[d->device_count].id = id;
    return d->device_count++;
}

static device *device_of(const dealing *d, size_t rank, size_t candidate) {
    return &d->devices[d->numbers[rank][candidate]];
}

/* Extends a path that has freed this rank to each of its candidates. Returns whether any path got cheaper. */
static bool relax(const dealing *d, size_t rank, int cost_so_far) {
    bool improved = false;
    for (size_t c = 0; c < d->ranks[rank].count; c++) {
        device *to = device_of(d, rank, c);
        const int cost = cost_so_far + !d->ranks[rank].devices[c].is_local;
        if (cost < to->cost) {
            to->cost = cost, to->rank = rank, to->candidate = c;
            improved = true;
        }
    }
    return improved;
}

/* Bellman-Ford. The earlier ranks are dealt optimally, so no cycle has a negative cost. */
static void find_paths(const dealing *d, size_t new_rank) {
    for (size_t i = 0; i < d->device_count; i++)
        d->devices[i].cost = UNREACHED;
    for (bool improved = relax(d, new_rank, 0); improved;) {
        improved = false;
        for (size_t rank = 0; rank < new_rank; rank++) {
            const size_t held = d->dealt[rank];
            if (d->ranks[rank].count > 0 && device_of(d, rank, held)->cost != UNREACHED)
                improved |= relax(d, rank, device_of(d, rank, held)->cost - !d->ranks[rank].devices[held].is_local);
        }
    }
}

static device *better_of(device *best, device *other) {
    if (other->cost == UNREACHED)
        return best;
    return other->load < best->load || (other->load == best->load && other->cost < best->cost) ? other : best;
}

static void add_rank(dealing *d, size_t rank) {
    for (size_t c = 0; c < d->ranks[rank].count; c++)
        d->numbers[rank][c] = number_of(d, d->ranks[rank].devices[c].id);
    find_paths(d, rank);
    device *end = device_of(d, rank, 0);
    for (size_t c = 0; c < d->ranks[rank].count; c++) /* its own candidates come first, so that they win ties */
        end = better_of(end, device_of(d, rank, c));
    for (size_t i = 0; i < d->device_count; i++)
        end = better_of(end, &d->devices[i]);
    end->load++;
    while (end->rank != rank) {
        device *left = device_of(d, end->rank, d->dealt[end->rank]);
        d->dealt[end->rank] = end->candidate;
        end = left;
    }
    d->dealt[rank] = end->candidate;
}

xb_status xb_deal_devices(const xb_candidates *ranks, size_t rank_count, size_t *dealt, xb_error *error) {
    dealing d = {.ranks = ranks,
                 .dealt = dealt,
                 .devices = calloc(rank_count * XB_MAX_DEVICES, sizeof *d.devices),
                 .numbers = calloc(rank_count, sizeof *d.numbers)};
    const bool has_memory = d.devices && d.numbers;
    for (size_t rank = 0; has_memory && rank < rank_count; rank++) {
        dealt[rank] = 0;
        if (ranks[rank].count > 0)
            add_rank(&d, rank);
    }
    free(d.devices);
    free(d.numbers);
    return has_memory ? XB_OK : XB_OUT_OF_MEMORY(error);
}
