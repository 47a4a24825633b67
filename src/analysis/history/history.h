/* Each device's figures by date. docs/history.md says what belongs together. */
#ifndef XB_ANALYSIS_HISTORY_HISTORY_H
#define XB_ANALYSIS_HISTORY_HISTORY_H

#include "analysis/history/drops.h"
#include "analysis/history/launches.h"
#include "result/matching.h"

/* One valid case on one device, or on a group: the devices of a job whose ranks shared the problem. */
typedef struct {
    const xb_launch_view *launch;
    const xb_rank_device *device; /* NULL for a group */
    const xb_listed_case *listed;
    const xb_figures *figures;
    xb_company company; /* the ranks that ran their own copy of the case at the same time */
    double speed;       /* GB/s, or runs a second if the case moves no data */
} xb_measurement;

/* Like cases of one device or group. A day is represented by its median result. */
typedef struct {
    const xb_measurement *days;
    const xb_drop *drops;
    size_t day_count, drop_count;
} xb_case_history;

typedef struct {
    const xb_case_history *cases;
    const xb_measurement *latest;
    size_t case_count;
    bool has_drop;
} xb_device_history;

/* The drops that begin on one device on one day, and that have all recovered or all not. */
typedef struct {
    const xb_device_history *device;
    const xb_case_history *series; /* the case with the largest of them */
    const xb_drop *drop;
    size_t case_count;
} xb_finding;

/* Another card in a slot. */
typedef struct {
    const xb_launch_view *launch;
    const xb_rank_device *removed, *added;
} xb_swap;

typedef struct {
    xb_launch_list launches;
    xb_case_list listed;
    xb_measurement *days;
    xb_case_history *cases;
    xb_drop *drops;
    xb_device_history *devices; /* those with a drop first, and then by host */
    xb_finding *findings;       /* those that last first, and then by date */
    xb_swap *swaps;             /* by date */
    size_t day_count, case_count, device_count, finding_count, swap_count;
    size_t judged_count; /* the cases that have enough days for a drop */
    size_t longest;      /* the most days of any case */
    long first_day, last_day;
} xb_history;

/* The caller frees the history even if this fails. */
xb_status xb_trace_history(const xb_collection *results, xb_history *history, xb_error *error);
void xb_free_history(xb_history *history);

/* The last steps of xb_trace_history. */
xb_status xb_list_findings(xb_history *history, xb_error *error);
xb_status xb_list_swaps(xb_history *history, xb_error *error);

/* Repeats of a day or two are no history, and a report shows none for them unless it is asked to. */
static inline bool xb_is_worth_showing(const xb_history *history) {
    return history->longest >= XB_LASTING_DAYS;
}

static inline bool xb_has_recovered(const xb_case_history *series, const xb_drop *drop) {
    return drop->end < series->day_count;
}

/* The latest of the drops that hold on the day of this index, or NULL. */
static inline const xb_drop *xb_drop_on(const xb_case_history *series, size_t day) {
    for (size_t i = series->drop_count; i-- > 0;)
        if (day >= series->drops[i].first && day < series->drops[i].end)
            return &series->drops[i];
    return NULL;
}

/* The measurement's device, or the first of its group. */
static inline const xb_rank_device *xb_first_device(const xb_measurement *m) {
    return m->device ? m->device : m->launch->by_slot;
}

#endif
