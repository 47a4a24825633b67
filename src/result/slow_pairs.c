/* Which pairs are slow. A healthy node may have several classes of link, so the median of all pairs is no measure.
   A pair is held against two that are sure to be no faster by design, each of its own transport:
   - the median of the pairs at the same places on other nodes;
   - the slowest pair of the same nodes that shares no rank with it. Where links are symmetric every class has such a
     pair, and a faulty link or device has none. */
#include "result/pairs.h"

#include "base/integer.h"

#include <stdlib.h>

/* Among so many other pairs the second slowest counts, so that two faults do not hide each other. */
enum { PAIRS_TO_PASS_OVER_ONE = 6 };

/* Bounds the search for those pairs, which reaches them on nodes of up to half as many ranks. */
enum { MAX_SEARCHED_PAIRS = 2048 };

/* Faults among a few pairs inflate their deviation, and no scatter excuses half the speed. */
#define MAX_FACTOR 2.0

enum { KEY_PARTS = 6, PARTS_OF_CLASS = 2, PARTS_OF_NODES = 4 };

/* Sorting brings like pairs together, from the slowest. The first two parts of a key are the class: transport, and
   within or between nodes. */
typedef struct {
    size_t key[KEY_PARTS];
    xb_pair_view *pair;
    const xb_pair_view *like;
} ranked_pair;

static int by_key_and_speed(const void *a, const void *b) {
    const ranked_pair *first = a, *second = b;
    for (size_t i = 0; i < KEY_PARTS; i++)
        if (first->key[i] != second->key[i])
            return XB_COMPARE(first->key[i], second->key[i]);
    const int order = XB_COMPARE(second->pair->seconds, first->pair->seconds);
    return order ? order : XB_COMPARE(first->pair, second->pair);
}

static int ascending(const void *a, const void *b) {
    return XB_COMPARE(*(const double *)a, *(const double *)b);
}

static size_t end_of_group(const ranked_pair *list, size_t first, size_t count, size_t parts) {
    size_t end = first + 1;
    while (end < count && memcmp(list[end].key, list[first].key, parts * sizeof *list->key) == 0)
        end++;
    return end;
}

static double distance(const xb_pair_view *a, const xb_pair_view *b) {
    return fabs(log(a->seconds / b->seconds));
}

/* How far below its like a slow pair is at least, as a factor. The distances' lower median gives a standard deviation.
   Of so many healthy pairs, one lies sqrt(2 ln(20 pairs)) of those out in fewer than 1 of 20 cases. */
static double least_factor(double *distances, size_t count, size_t pairs) {
    qsort(distances, count, sizeof *distances, ascending);
    const double deviation = count > 0 ? 1.4826 * distances[(count - 1) / 2] : 0;
    return fmin(fmax(exp(deviation * sqrt(2 * log(20 * (double)pairs))), 1 / (1 - XB_SLOW_PAIR_MARGIN)), MAX_FACTOR);
}

/* As with a slow rank, the quartiles must lie apart too. A slow pair keeps the least fraction that showed it so. */
static void hold_against(xb_pair_view *pair, const xb_pair_view *like, double factor) {
    if (!like)
        return;
    const bool is_slow = pair->seconds >= factor * like->seconds && pair->q1 > like->q3;
    if (is_slow == pair->is_slow)
        pair->fraction_of_like = fmin(pair->fraction_of_like, like->seconds / pair->seconds);
    else if (is_slow)
        pair->fraction_of_like = like->seconds / pair->seconds;
    pair->is_slow |= is_slow;
}

/* Of an even number the faster median counts. One class of pairs has one deviation, since its groups may be small. */
static void judge_across_nodes(ranked_pair *list, size_t count, double *distances) {
    size_t measured = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_group(list, first, count, KEY_PARTS);
        const xb_pair_view *median = list[first + (end - first) / 2].pair;
        for (ranked_pair *r = list + first; r < list + end; r++) {
            r->like = end - first > 1 ? median : NULL;
            if (r->pair != median)
                distances[measured++] = distance(r->pair, median);
        }
    }
    const double factor = least_factor(distances, measured, count);
    for (const ranked_pair *r = list; r < list + count; r++)
        hold_against(r->pair, r->like, factor);
}

static bool share_rank(const xb_pair_view *a, const xb_pair_view *b) {
    return a->ends[0].rank == b->ends[0].rank || a->ends[0].rank == b->ends[1].rank ||
           a->ends[1].rank == b->ends[0].rank || a->ends[1].rank == b->ends[1].rank;
}

/* NULL if every other pair shares a rank with it. */
static const xb_pair_view *slowest_apart(const ranked_pair *list, size_t count, const xb_pair_view *pair) {
    const xb_pair_view *apart[PAIRS_TO_PASS_OVER_ONE] = {0};
    size_t found = 0;
    for (size_t i = 0; i < xb_min(count, MAX_SEARCHED_PAIRS) && found < PAIRS_TO_PASS_OVER_ONE; i++)
        if (!share_rank(list[i].pair, pair))
            apart[found++] = list[i].pair;
    return apart[found == PAIRS_TO_PASS_OVER_ONE];
}

/* The deviation is that of the slower half, which has the slowest class and few others. */
static void judge_within_nodes(const ranked_pair *list, size_t count, size_t all_pairs, double *distances) {
    const size_t half = (count + 1) / 2;
    for (size_t i = 0; i < half; i++)
        distances[i] = distance(list[i].pair, list[half / 2].pair);
    const double factor = least_factor(distances, half, all_pairs);
    for (const ranked_pair *r = list; r < list + count; r++)
        hold_against(r->pair, slowest_apart(list, count, r->pair), factor);
}

static size_t rank_pairs(xb_pair_view *pairs, size_t count, bool by_places, ranked_pair *list) {
    size_t listed = 0;
    for (xb_pair_view *pair = pairs; pair < pairs + count; pair++) {
        const xb_pair_end *a = &pair->ends[0], *b = &pair->ends[1];
        const size_t kind = (size_t)pair->kind, between = xb_is_between_nodes(pair);
        if (!(pair->seconds > 0 && isfinite(pair->seconds)))
            continue;
        list[listed++] = by_places ? (ranked_pair){{kind, between, xb_min(a->node_size, b->node_size),
                                                    xb_max(a->node_size, b->node_size), a->place, b->place},
                                                   .pair = pair}
                                   : (ranked_pair){{kind, between, a->node, b->node}, .pair = pair};
    }
    qsort(list, listed, sizeof *list, by_key_and_speed);
    return listed;
}

xb_status xb_judge_pairs(xb_pair_view *pairs, size_t count, xb_error *error) {
    ranked_pair *list = cJSON_malloc((count + 1) * sizeof *list);
    double *distances = cJSON_malloc((count + 1) * sizeof *distances);
    const xb_status status = list && distances ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (int by_places = 0; by_places < 2 && list && distances; by_places++)
        for (size_t first = 0, end, listed = rank_pairs(pairs, count, by_places, list); first < listed; first = end) {
            end = end_of_group(list, first, listed, by_places ? PARTS_OF_CLASS : PARTS_OF_NODES);
            if (by_places)
                judge_across_nodes(list + first, end - first, distances);
            else
                judge_within_nodes(list + first, end - first, listed, distances);
        }
    cJSON_free(list);
    cJSON_free(distances);
    return status;
}
