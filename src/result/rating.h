/* The xbench rating, which docs/rating.md defines: whether a run gets one under its rules, and its value. */
#ifndef XB_RESULT_RATING_H
#define XB_RESULT_RATING_H

#include "base/text.h"
#include "result/view.h"

/* NULL if this xbench does not know the id. */
const xb_rules *xb_find_rules(const char *id);

/* For a run without a rating: the rules of whose cases it has the largest share, and of equals the newest. */
const xb_rules *xb_nearest_rules(const xb_run_view *run);

/* Fails, with the reason, unless the run gets a rating. A dry run is judged by its deck alone. */
xb_status xb_check_ratable(const xb_run_view *run, xb_error *reason);

/* Whether a backend has half of the rated cases. Only such a run is told why it is not rated. */
bool xb_is_nearly_rated(const xb_run_view *run);

/* The case of the rules that this is an instance of, or NULL. */
const xb_rated_case *xb_find_rated_case(const xb_rules *rules, const xb_case_view *c);

/* Whether this is a soak only because the rules ask for sustained timing, and not much longer than that. */
bool xb_is_sustained_for_rating(const xb_run_view *run, const xb_case_view *c);

/* Whether the run's format gives it ratings. Format 1 rated some runs that xb_check_ratable refuses. */
bool xb_is_rated_in_its_format(const xb_run_view *run);

/* One backend's instance of each case of the rules, and its ceiling. NULL stands for one that is missing. */
typedef struct {
    const xb_rules *rules;
    const xb_case_view *cases[XB_MAX_RATED_CASES], *ceiling;
    size_t found;
    bool is_held_back[XB_MAX_RATED_CASES]; /* whether an instance did not load every rank */
} xb_rated_cases;

xb_rated_cases xb_find_rated_cases(const xb_run_view *run, const char *backend);

/* The rating from one rank's figures, or with XB_WHOLE_CASES from the cases' own. No rated case may be missing. */
#define XB_WHOLE_CASES SIZE_MAX
xb_rating xb_rate(const xb_rated_cases *cases, size_t rank);

/* What a rated run's cases give beyond the stored rating: its bounds, which are the ratings at the ends of the cases'
   own intervals, and GB a joule, which is NaN unless every case has it. */
typedef struct {
    double low, high, gbytes_per_joule;
} xb_rating_details;

xb_rating_details xb_detail_rating(const xb_run_view *run, const xb_device_view *device);

/* "1 rank", "2 ranks" or "each of 4 ranks". */
xb_string xb_show_ranks(const xb_run_view *run);

/* The terms of a rating, as in "rules 2, closed division, 2 ranks". */
xb_string xb_terms_of(const xb_run_view *run, const xb_rating *rating);

/* The same with a scope in place of the ranks. Only ratings on the same such terms are ranked together. */
xb_string xb_terms_in_scope(const xb_run_view *run, const xb_rating *rating, const char *scope);

#endif
