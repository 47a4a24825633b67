/* The cases that the page shows: of a machine's repeats, the median one and those with something amiss. */
#ifndef XB_ANALYSIS_REPORT_SHOWN_CASES_H
#define XB_ANALYSIS_REPORT_SHOWN_CASES_H

#include "analysis/report/machines.h"
#include "result/matching.h"

typedef struct {
    const xb_listed_case *listed;
    const xb_case_view *view;
    const xb_stored_result *result;
    size_t machine;
    const xb_rated_case *rated; /* NULL unless it counts towards its run's rating */
    bool is_median;             /* it stands for the repeats; only then are the following members set */
    size_t valid, wrong;        /* the repeats that are valid, and those that are invalid or failed */
    double slowest, fastest;    /* GB/s: the range of the valid repeats, or a single launch's 95% interval */
} xb_shown_case;

/* Cases that match are consecutive, in the order of their machines. Starts zeroed. */
typedef struct {
    xb_case_list listed; /* those of all launches */
    xb_shown_case *cases;
    size_t count;
} xb_shown_cases;

/* The caller frees the cases even if this fails. */
xb_status xb_choose_cases(const xb_machine *machines, size_t count, xb_shown_cases *shown, xb_error *error);
void xb_free_shown_cases(xb_shown_cases *shown);

#define XB_FOR_SHOWN(c, shown)                                                                                         \
    for (const xb_shown_case *(c) = (shown)->cases; (c) < (shown)->cases + (shown)->count; (c)++)

/* Whether the case went wrong, or has a slow rank, a slow pair or a device that fades. */
bool xb_is_amiss(const xb_case_view *c);

/* The triad of a machine's median launch, or NULL if it has none that is valid and beyond the cache. */
const xb_case_view *xb_find_ceiling(const xb_shown_cases *shown, size_t machine);

/* Whether a case's share of the triad says how well it uses the memory. What fits in the cache is bound otherwise. */
static inline bool xb_is_held_to_triad(const xb_case_view *c) {
    return c->figures.fraction_of_triad > 0 && !(c->figures.flags & XB_CACHE_RESIDENT) && !c->is_ceiling &&
           !xb_times_links(c);
}

/* The case's name, in the rules' few words if it is rated. */
xb_case_name xb_title_case(const xb_shown_case *c);

/* The label of its section in the deck, or "" if that would only repeat its title. */
const char *xb_section_of(const xb_shown_case *c);

#endif
