/* Where every rank ran a case by itself: each device of B against the same device in A. */
#ifndef XB_ANALYSIS_COMPARE_DEVICES_H
#define XB_ANALYSIS_COMPARE_DEVICES_H

#include "result/matching.h"

#include <stdio.h>

/* Adds `devices` and `hosts` to a case's row, if both sides have some device. B's sources start at `first_of_b`. */
xb_status xb_compare_devices(cJSON *row, xb_match match, size_t first_of_b, xb_error *error);

/* The first takes an entry of the comparison's `pairs`. */
xb_status xb_print_devices(const cJSON *pair, FILE *stream, xb_error *error);
void xb_print_devices_as_csv(const cJSON *comparison, FILE *stream);

#endif
