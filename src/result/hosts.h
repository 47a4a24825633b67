/* Where every rank ran a case by itself: the ranks' figures, added up by host. */
#ifndef XB_RESULT_HOSTS_H
#define XB_RESULT_HOSTS_H

#include "result/view.h"

typedef struct {
    const char *host;
    double first_rank;
    size_t ranks, valid, slow, wrong; /* the last counts the invalid and the failed */
    double gflops, gbytes_per_second; /* sums over the valid ranks; NaN without any */
    double slowest;                   /* the least fraction of the median rank's speed */
} xb_host_total;

/* The hosts come in the order of their first ranks. The caller frees the totals. */
xb_status xb_total_by_host(const xb_case_view *c, xb_host_total **totals, size_t *count, xb_error *error);

/* "slow", or else the rank's status. */
static inline const char *xb_state_of_rank(const xb_figures *rank) {
    return rank->is_slow ? "slow" : xb_status_names[rank->status];
}

/* Whether there is anything to show of a case's ranks. */
bool xb_has_rank_rows(const xb_case_view *c);

#endif
