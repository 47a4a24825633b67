/* The cases of a deck, in the order in which they run. */
#ifndef XB_HARNESS_CASES_H
#define XB_HARNESS_CASES_H

#include "harness/plan.h"

/* Fills the plan's cases, for its `job_ranks`. Fails if a section asks for ranks, or a grid, that the job lacks. */
xb_status xb_list_planned_cases(xb_plan *plan, const xb_deck *deck, xb_error *error);

/* Whether any case of the deck, with the ceiling, has mode = coupled. */
bool xb_has_coupled_cases(const xb_deck *deck);

#endif
