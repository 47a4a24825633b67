/* What the views say of a case's transports, and the terminal's view of links. */
#ifndef XB_RESULT_LINKS_H
#define XB_RESULT_LINKS_H

#include "result/view.h"

#include <stdio.h>

/* The transports of a case's halos, and that of its sums if it is another, as in "host+peer, sums host"; or "". */
xb_string xb_show_via(const xb_case_view *c);

/* The times of the sums on the host, if the case observed them; or "". */
xb_string xb_show_host_sums(const xb_case_view *c);

enum { XB_MAX_SHOWN_FALLBACKS = 8 };

/* A line for each distinct reason in the run, but for a backend that has no peers at all. */
typedef struct {
    xb_string lines[XB_MAX_SHOWN_FALLBACKS + 1]; /* the last says that there are more */
    size_t count;
} xb_fallback_lines;

void xb_list_fallbacks(const xb_run_view *run, xb_fallback_lines *list);

/* The ranges of a case's pairs, and a matrix for each node. */
xb_status xb_print_pairs(const xb_case_view *c, FILE *stream, xb_error *error);

/* The fallbacks and the slow pairs of the run. */
xb_status xb_print_link_faults(const xb_run_view *run, FILE *stream, xb_error *error);

#endif
