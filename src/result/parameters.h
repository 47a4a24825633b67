/* Which of a case's parameters applied, and which the deck set. A result holds them all. */
#ifndef XB_RESULT_PARAMETERS_H
#define XB_RESULT_PARAMETERS_H

#include "result/view.h"

/* False if another of a case's parameters overrode this one. The benchmark may be NULL. */
bool xb_parameter_applied(const xb_benchmark *benchmark, const cJSON *parameters, const char *name);

/* For each benchmark in the record's deck, a list of the keys that are not left at their defaults. The caller deletes
   the object. */
cJSON *xb_find_changed_keys(const xb_run_view *run);

/* NULL if the benchmark, which may be NULL, has no such key. */
const xb_key *xb_find_key(const xb_benchmark *benchmark, const char *name);

/* Whether a heading needs this parameter: it gives the size or precision, or is among the changed keys. */
bool xb_parameter_is_notable(const xb_case_view *c, const char *name, const cJSON *changed_keys);

#endif
