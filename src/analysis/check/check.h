/* Acceptance: results against a limits file, and a limits file from a result. */
#ifndef XB_ANALYSIS_CHECK_CHECK_H
#define XB_ANALYSIS_CHECK_CHECK_H

#include "analysis/check/row.h"
#include "analysis/collection.h"

#include <stdio.h>

typedef struct {
    size_t files, passed, missed, undecided, unverified, unreadable; /* but for the first, these count rows */
} xb_check_tally;

/* Loads one file at a time, so that memory does not grow with a folder. A file that cannot be used gets a row. */
xb_status xb_check_files(const xb_deck *limits, const xb_collection *files, xb_row_sink sink, xb_check_tally *tally,
                         xb_error *error);

/* The exit code: the first of 7, 2, 6 and 5 that any row has. */
xb_status xb_check_outcome(const xb_check_tally *tally);

/* As in "FAIL: 30 of 32 rows pass, in 1 result; 2 miss their limits". */
xb_string xb_sum_up_check(const xb_check_tally *tally);

/* Each checks the files and prints the rows. */
typedef xb_status xb_check_printer(const xb_deck *limits, const xb_collection *files, FILE *stream,
                                   xb_check_tally *tally, xb_error *error);
xb_check_printer xb_print_check_as_text, xb_print_check_as_csv, xb_print_check_as_json;

/* A limits file that this result passes with 5% to spare. The caller frees it. */
xb_status xb_make_limits_template(const xb_run_view *run, char **text, xb_error *error);

#endif
