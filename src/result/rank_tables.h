/* What the tables and the verdict say of several ranks. With one, they print nothing. */
#ifndef XB_RESULT_RANK_TABLES_H
#define XB_RESULT_RANK_TABLES_H

#include "base/json.h"

#include <stdio.h>

/* How many ranks there are, and where. */
void xb_print_job(const cJSON *record, FILE *stream);

/* Which share a GPU or cores, each list between `before` and `after`. */
void xb_print_sharing(const cJSON *record, const char *before, const char *after, FILE *stream);

/* A row for each slow rank; and for the verdict, the slowest few, and the slowest of cases that scatter too much. */
xb_status xb_print_slow_ranks(const cJSON *record, FILE *stream, xb_error *error);
void xb_name_slow_ranks(const cJSON *record, FILE *stream);

/* For the verdict: the first few ranks of a sweep that lack a case which is valid on others. */
void xb_name_faulty_ranks(const cJSON *record, FILE *stream);

#endif
