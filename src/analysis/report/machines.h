/* The machines of a report. Repeats of a run are one machine, and each has a label that tells it from the others. */
#ifndef XB_ANALYSIS_REPORT_MACHINES_H
#define XB_ANALYSIS_REPORT_MACHINES_H

#include "analysis/report/report.h"

/* More machines could not be told apart in a chart. */
enum { XB_MAX_CHARTED = 8 };

typedef struct {
    const xb_run_view *run;       /* one of its launches */
    const xb_device_view *device; /* in that launch */
    xb_collection launches;       /* shallow copies of its results */
    xb_string label;
    bool stands_out; /* it is the user's own, among references */
} xb_machine;

/* Starts zeroed. */
typedef struct {
    xb_machine *machines;
    size_t count, room;
} xb_machine_list;

/* The machines are in the order of the league, and those without a rating follow in the order given. If there are too
   many to chart, references come last. The caller frees the list even if this fails. */
xb_status xb_list_machines(const xb_ranking *ranking, xb_machine_list *list, xb_error *error);
void xb_free_machines(xb_machine_list *list);

static inline const char *xb_backend_of(const xb_machine *machine) {
    return machine->device->backend;
}

static inline bool xb_is_reference(const xb_machine *machine) {
    return machine->run->reference[0] != '\0';
}

#define XB_FOR_LAUNCHES(launch, machine)                                                                               \
    for (const xb_stored_result *(launch) = (machine)->launches.results;                                               \
         (launch) < (machine)->launches.results + (machine)->launches.count; (launch)++)

/* The machine that ran this backend of the run. */
size_t xb_find_machine(const xb_machine_list *list, const xb_run_view *run, const char *backend);

#endif
