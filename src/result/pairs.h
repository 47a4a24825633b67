/* The timed pairs of ranks in a case: their nodes, which of them are slow, and what the views show of them. */
#ifndef XB_RESULT_PAIRS_H
#define XB_RESULT_PAIRS_H

#include "result/view.h"

/* A slow pair is at least this far below its like, and has at least so many samples. */
#define XB_SLOW_PAIR_MARGIN 0.2
enum { XB_MIN_PAIR_SAMPLES = 6 };

/* For the view. The first finds the node and place of each end from the hosts. The second needs those, and sets
   `fraction_of_like` and `is_slow`. Like the view they take memory from cJSON, so that a lack of it stops a save. */
xb_status xb_seat_pairs(xb_pair_view *pairs, size_t count, xb_error *error);
xb_status xb_judge_pairs(xb_pair_view *pairs, size_t count, xb_error *error);

static inline bool xb_is_between_nodes(const xb_pair_view *pair) {
    return pair->ends[0].node != pair->ends[1].node;
}

typedef struct {
    const xb_case_view *of_case;
    const xb_pair_view *pair;
} xb_slow_pair;

/* Fills the list with at most `room` slow pairs of the run, from the slowest, and returns how many. */
size_t xb_find_slowest_pairs(const xb_run_view *run, xb_slow_pair *list, size_t room);

/* As in "ranks 0 and 1 on a" or "rank 0 on a and rank 4 on b". */
xb_string xb_name_pair(const xb_pair_view *pair);

/* The pairs of one transport, within nodes or between them. */
typedef struct {
    size_t count;
    double min_seconds, max_seconds, min_rate, max_rate;
} xb_pair_range;

xb_pair_range xb_range_of_pairs(const xb_case_view *c, int transport, bool between_nodes);

enum { XB_MAX_MATRIX_RANKS = 32, XB_MAX_MATRICES = 16 };

/* The pairs among the first `size` ranks of a node. A cell is NULL where there is none. */
typedef struct {
    const char *host;
    size_t size, node_size;
    double ranks[XB_MAX_MATRIX_RANKS];
    const xb_pair_view *cells[XB_MAX_MATRIX_RANKS][XB_MAX_MATRIX_RANKS];
    bool mixes_transports;
    bool shows_times; /* in place of GB/s, where no pair reaches one */
} xb_pair_matrix;

static inline xb_string xb_show_cell(const xb_pair_matrix *matrix, const xb_pair_view *pair) {
    return matrix->shows_times ? xb_show_seconds(pair->seconds) : xb_show_rate(pair->gbytes_per_second);
}

/* The nodes that get a matrix, of `total` that have several ranks. Those with a slow pair come first. */
typedef struct {
    size_t nodes[XB_MAX_MATRICES], count, total;
} xb_shown_nodes;

xb_shown_nodes xb_choose_nodes(const xb_case_view *c, size_t max_nodes);
void xb_fill_matrix(const xb_case_view *c, size_t node, size_t max_ranks, xb_pair_matrix *matrix);

#endif
