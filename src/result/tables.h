/* The terminal's view of a run: its tables and its verdict. */
#ifndef XB_RESULT_TABLES_H
#define XB_RESULT_TABLES_H

#include "result/view.h"

#include <stdio.h>

/* The devices, a table for each series of cases of one benchmark, pairs, ratings, fallbacks, and what is slow. */
xb_status xb_print_tables(const xb_run_view *run, FILE *stream, xb_error *error);

/* "VALID", "SLOW", "INCOMPLETE" or "INVALID". */
const char *xb_outcome_of_run(const xb_run_view *run);

/* One line: the outcome and its reasons. */
void xb_print_verdict(const xb_run_view *run, const char *path, bool tells_rating, FILE *stream);

/* The reasons alone: the count of valid cases, what went wrong, the ratings and the declared changes. The text is
   masked for a terminal, and the caller frees it. */
xb_status xb_describe_run(const xb_run_view *run, char **text, xb_error *error);

/* The ranks that share a GPU, and those that share cores, each list between `before` and `after`. */
void xb_print_sharing(const xb_run_view *run, const char *before, const char *after, FILE *stream);

/* The PCI address of a rank's device, or else its UUID. */
static inline const char *xb_address_of(const xb_figures *rank) {
    return rank->pci_address[0] ? rank->pci_address : rank->uuid;
}

#endif
