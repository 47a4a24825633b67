/* Whether each host has results for all that a limits file names: each section, and each value of its lists. One
   host's cases may be in several files, but another host's do not stand in for them. */
#ifndef XB_ANALYSIS_CHECK_COVERAGE_H
#define XB_ANALYSIS_CHECK_COVERAGE_H

#include "analysis/check/row.h"

typedef struct xb_demand xb_demand;
typedef struct xb_host_result xb_host_result;

typedef struct {
    const xb_deck *limits;
    xb_demand *demands;
    xb_string *hints;      /* for each section, why a result did not match it */
    xb_host_result *hosts; /* an element for each host of each result */
    bool **met;            /* by result and demand */
    size_t demand_count, demand_room, host_count, host_room, result_count, result_room;
} xb_coverage;

/* It is freed even if this fails. */
xb_status xb_start_coverage(xb_coverage *coverage, const xb_deck *limits, xb_error *error);
xb_status xb_add_to_coverage(xb_coverage *coverage, const xb_run_view *run, xb_error *error);

/* Gives a row for what no result has, or else for each host that lacks it. */
void xb_report_gaps(xb_coverage *coverage, xb_row_sink sink);
void xb_free_coverage(xb_coverage *coverage);

#endif
