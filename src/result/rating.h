/* The xbench rating, which docs/rating.md defines: whether a run gets one under its rules, and its value. */
#ifndef XB_RESULT_RATING_H
#define XB_RESULT_RATING_H

#include "base/text.h"
#include "result/view.h"

/* Fails, with the reason, unless the run gets a rating. A dry run is judged by its deck alone. */
xb_status xb_check_ratable(const xb_run_view *run, xb_error *reason);

/* Whether a backend has half of the rated cases. Only such a run is told why it is not rated. */
bool xb_is_nearly_rated(const xb_run_view *run);

bool xb_is_rated_case(const xb_rules *rules, const xb_case_view *c);

/* Whether the run's format gives it ratings. Format 1 rated some runs that xb_check_ratable refuses. */
bool xb_is_rated_in_its_format(const xb_run_view *run);

/* One backend's instance of each case of the rules, and its ceiling. NULL stands for one that is missing. */
typedef struct {
    const xb_rules *rules;
    const xb_case_view *cases[XB_MAX_RATED_CASES], *ceiling;
    size_t found;
} xb_rated_cases;

xb_rated_cases xb_find_rated_cases(const xb_run_view *run, const char *backend);

/* The rating from one rank's figures, or with XB_WHOLE_CASES from the cases' own. No rated case may be missing. */
#define XB_WHOLE_CASES SIZE_MAX
xb_rating xb_rate(const xb_rated_cases *cases, size_t rank);

/* "1 rank", "2 ranks" or "each of 4 ranks". */
xb_string xb_show_ranks(const xb_run_view *run);

/* The terms of a rating, as in "rules 1, 2 ranks". Only ratings on the same terms are ranked together. */
xb_string xb_terms_of(const xb_run_view *run, const xb_rating *rating);

#endif
