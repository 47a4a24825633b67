/* Soaks in words and in the terminal's table. */
#ifndef XB_RESULT_SOAK_TABLES_H
#define XB_RESULT_SOAK_TABLES_H

#include "result/view.h"

#include <stdio.h>

/* Whether a case has series worth showing. Those of the rating's few seconds are not, unless something is amiss. */
bool xb_is_notable_soak(const xb_run_view *run, const xb_case_view *c);

/* For each notable soak, a row for each device, or for the worst of many. */
xb_status xb_print_soaks(const xb_run_view *run, FILE *stream, xb_error *error);

/* The verdict's clauses, each after "; ": the devices that fade most, and the cases that were cut short. */
void xb_tell_of_soaks(const xb_run_view *run, FILE *stream);

/* The benchmark, its label and its backend. */
xb_string xb_name_soak(const xb_case_view *c);

/* The notable parameters and the ranks, which tell the cases of a section apart. */
xb_string xb_list_soak_parameters(const xb_case_view *c);

/* The rank, its host and its device. */
xb_string xb_name_soaked_device(const xb_series_view *series);

/* How long a case was timed, and when it was last checked if it is not valid. */
xb_string xb_describe_soak(const xb_case_view *c);

/* Who has lost how much in a series that fades, and what the sensors did. */
xb_string xb_describe_fade(const xb_case_view *c, const xb_series_view *series);

#endif
