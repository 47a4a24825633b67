/* The terminal's view of a result record. */
#ifndef XB_RESULT_CASE_TABLES_H
#define XB_RESULT_CASE_TABLES_H

#include "base/json.h"

#include <stdio.h>

/* The devices, then a table for each run of cases of one benchmark. */
xb_status xb_print_tables(const cJSON *record, FILE *stream, xb_error *error);

/* One line: the outcome and its reasons. */
void xb_print_verdict(const cJSON *record, const char *path, bool tells_rating, FILE *stream);

#endif
