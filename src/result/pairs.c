#include "result/pairs.h"

#include "base/integer.h"

#include <stdlib.h>

static int compare_ranks(double a, double b) {
    return XB_COMPARE(xb_to_count(a), xb_to_count(b));
}

static int by_host_and_rank(const void *a, const void *b) {
    const xb_pair_end *first = *(const xb_pair_end *const *)a, *second = *(const xb_pair_end *const *)b;
    const int order = strcmp(first->host, second->host);
    return order ? order : compare_ranks(first->rank, second->rank);
}

xb_status xb_seat_pairs(xb_pair_view *pairs, size_t count, xb_error *error) {
    xb_pair_end **ends = (xb_pair_end **)cJSON_malloc((2 * count + 1) * sizeof(xb_pair_end *));
    if (!ends)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < 2 * count; i++)
        ends[i] = &pairs[i / 2].ends[i % 2];
    qsort((void *)ends, 2 * count, sizeof(xb_pair_end *), by_host_and_rank);
    for (size_t first = 0, end = 1, node = 0; first < 2 * count; first = end++, node++) {
        for (ends[first]->place = 0; end < 2 * count && strcmp(ends[end]->host, ends[first]->host) == 0; end++)
            ends[end]->place = ends[end - 1]->place + (compare_ranks(ends[end]->rank, ends[end - 1]->rank) != 0);
        for (size_t i = first; i < end; i++)
            ends[i]->node = node, ends[i]->node_size = ends[end - 1]->place + 1;
    }
    cJSON_free((void *)ends);
    return XB_OK;
}

size_t xb_find_slowest_pairs(const xb_run_view *run, xb_slow_pair *list, size_t room) {
    size_t count = 0;
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        for (const xb_pair_view *pair = c->pairs; pair < c->pairs + c->pair_count; pair++) {
            if (!pair->is_slow)
                continue;
            size_t place = count;
            for (; place > 0 && pair->fraction_of_like < list[place - 1].pair->fraction_of_like; place--)
                if (place < room)
                    list[place] = list[place - 1];
            if (place < room)
                list[place] = (xb_slow_pair){c, pair};
            count += count < room;
        }
    return count;
}

xb_string xb_name_pair(const xb_pair_view *pair) {
    const xb_pair_end *a = &pair->ends[0], *b = &pair->ends[1];
    return xb_is_between_nodes(pair)
               ? xb_format("rank %.0f on %.100s and rank %.0f on %.100s", a->rank, a->host, b->rank, b->host)
               : xb_format("ranks %.0f and %.0f on %.100s", a->rank, b->rank, a->host);
}

xb_pair_range xb_range_of_pairs(const xb_case_view *c, int transport, bool between_nodes) {
    xb_pair_range range = {0, NAN, NAN, NAN, NAN};
    for (const xb_pair_view *pair = c->pairs; pair < c->pairs + c->pair_count; pair++)
        if (pair->kind == transport && xb_is_between_nodes(pair) == between_nodes)
            range = (xb_pair_range){
                range.count + 1, fmin(range.min_seconds, pair->seconds), fmax(range.max_seconds, pair->seconds),
                fmin(range.min_rate, pair->gbytes_per_second), fmax(range.max_rate, pair->gbytes_per_second)};
    return range;
}

/* A node with several ranks has one such pair. */
static bool is_first_of_node(const xb_pair_view *pair) {
    return !xb_is_between_nodes(pair) && pair->ends[0].place == 0 && pair->ends[1].place == 1;
}

xb_shown_nodes xb_choose_nodes(const xb_case_view *c, size_t max_nodes) {
    xb_shown_nodes shown = {0};
    for (int wants_slow = 1; wants_slow >= 0; wants_slow--)
        for (const xb_pair_view *pair = c->pairs; pair < c->pairs + c->pair_count; pair++) {
            bool is_new = wants_slow ? pair->is_slow && !xb_is_between_nodes(pair) : is_first_of_node(pair);
            shown.total += is_new && !wants_slow;
            for (size_t i = 0; i < shown.count; i++)
                is_new &= shown.nodes[i] != pair->ends[0].node;
            if (is_new && shown.count < xb_min(max_nodes, XB_MAX_MATRICES))
                shown.nodes[shown.count++] = pair->ends[0].node;
        }
    return shown;
}

void xb_fill_matrix(const xb_case_view *c, size_t node, size_t max_ranks, xb_pair_matrix *matrix) {
    const xb_pair_view *first = NULL;
    *matrix = (xb_pair_matrix){.host = "", .shows_times = true};
    for (const xb_pair_view *pair = c->pairs; pair < c->pairs + c->pair_count; pair++) {
        const xb_pair_end *a = &pair->ends[0], *b = &pair->ends[1];
        if (a->node != node || b->node != node)
            continue;
        first = first ? first : pair;
        matrix->host = a->host;
        matrix->node_size = a->node_size;
        matrix->size = xb_min(a->node_size, xb_min(max_ranks, XB_MAX_MATRIX_RANKS));
        matrix->mixes_transports |= pair->kind != first->kind;
        matrix->shows_times &= pair->gbytes_per_second < 1;
        if (a->place >= matrix->size || b->place >= matrix->size)
            continue;
        matrix->ranks[a->place] = a->rank, matrix->ranks[b->place] = b->rank;
        matrix->cells[a->place][b->place] = matrix->cells[b->place][a->place] = pair;
    }
}
