/* The terminal's view of the cases that every rank ran by itself. */
#ifndef XB_RESULT_RANK_TABLES_H
#define XB_RESULT_RANK_TABLES_H

#include "result/view.h"

#include <stdio.h>

/* A table lists at most so many ranks, and so many hosts, unless more than that are slow, invalid or failed. */
enum { XB_MAX_LISTED_RANKS = 16 };

/* For each such case, a row for each rank and a total for each host. */
xb_status xb_print_rank_tables(const xb_run_view *run, FILE *stream, xb_error *error);

#endif
