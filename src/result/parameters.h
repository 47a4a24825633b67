/* Which of a case's parameters applied, and which the deck set. A result holds them all. */
#ifndef XB_RESULT_PARAMETERS_H
#define XB_RESULT_PARAMETERS_H

#include "base/json.h"

/* False if another of the case's parameters overrode this one. */
bool xb_parameter_applied(const cJSON *entry, const char *name);

/* For each benchmark in the record's deck, a list of the keys that are not left at their defaults. The caller deletes
   the object. */
cJSON *xb_find_changed_keys(const cJSON *record);

/* Whether a heading needs this parameter: it gives the size or precision, or is among the changed keys. */
bool xb_parameter_is_notable(const cJSON *entry, const char *name, const cJSON *changed_keys);

#endif
