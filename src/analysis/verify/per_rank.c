#include "analysis/verify/parts.h"

#include "result/slow_ranks.h"

xb_status xb_verify_per_rank(const xb_field *entry, const xb_case_view *ceiling, const xb_run_view *run,
                             xb_error *error) {
    const xb_field each = xb_member_of(entry, "each");
    const xb_case_view *c = &run->cases[entry->index];
    const double margin = run->slow_margin;
    xb_rank_test test;
    XB_TRY(xb_make_rank_test(c->each, c->each_count, margin, &test, error));
    if (run->format_version == 1) /* format 1 did not look at the quartiles */
        test.lower_quartile = INFINITY;

    xb_status shown = XB_DISAGREE(&each, error, "the case's figures are not those of its median rank");
    xb_error about_entry = *error;
    XB_FOR_ELEMENTS (rank, &each) {
        const xb_figures *own = &c->each[rank.index];
        const xb_figures triad = ceiling ? xb_ceiling_for(ceiling, rank.index, 1) : (xb_figures){0};
        const xb_figures *own_ceiling = ceiling ? &triad : NULL;
        const double speed = xb_speed_of_rank(own);
        XB_TRY(xb_expect(&rank, "rank", (double)rank.index, "its place in the list gives", error));
        XB_TRY(xb_verify_rates(&rank, own, own_ceiling, error));
        XB_TRY(xb_expect(&rank, "fraction_of_median", speed / test.pace.median, "the ranks' rates give", error));
        const xb_field slow = xb_member_of(&rank, "slow");
        if (!isnan(margin) && own->is_slow != xb_is_slow_rank(own, &test))
            return XB_DISAGREE(&slow, error, "the ranks' rates say otherwise");
        const bool may_be_shown = c->figures.status != XB_CASE_VALID ||
                                  (speed == test.pace.median && own->seconds.median == c->figures.seconds.median);
        if (may_be_shown && shown != XB_OK)
            shown = xb_verify_rates(entry, &c->figures, own_ceiling, &about_entry);
    }
    *error = about_entry;
    if (shown != XB_OK || run->format_version == 1)
        return shown;
    const bool scatters = xb_find_possibly_slow_rank(c->each, c->each_count, margin);
    return xb_verify_flag(entry, "scattered", scatters, "the ranks' rates", error);
}
