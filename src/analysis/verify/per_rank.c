#include "analysis/verify/parts.h"

#include "result/per_rank.h"

static xb_status check_scatter(const xb_field *entry, double margin, xb_error *error) {
    const bool scatters = xb_find_doubtful_rank(entry->value, margin);
    return xb_verify_flag(entry, "scattered", scatters, "the ranks' rates", error);
}

xb_status xb_verify_per_rank(const xb_field *entry, const cJSON *ceiling, const cJSON *record, xb_error *error) {
    const xb_field each = xb_member_of(entry, "each");
    const double margin = xb_slow_margin_of(record);
    const bool is_format_1 = xb_json_number(record, "format_version") == 1;
    const cJSON *own_ceiling = cJSON_GetArrayItem(xb_json_get(ceiling, "each"), 0);
    xb_rank_test test;
    XB_TRY(xb_make_rank_test(each.value, margin, &test, error));
    if (is_format_1) /* which did not look at the quartiles */
        test.lower_quartile = INFINITY;
    const xb_pace pace = test.pace;
    xb_status shown = XB_DISAGREE(&each, error, "the case's figures are not those of its median rank");
    xb_error about_entry = *error;
    XB_FOR_ELEMENTS (rank, &each) {
        const double speed = xb_speed_of_rank(rank.value);
        XB_TRY(xb_expect(&rank, "rank", (double)rank.index, "its place in the list gives", error));
        XB_TRY(xb_verify_rates(&rank, own_ceiling, error));
        XB_TRY(xb_expect(&rank, "fraction_of_median", speed / pace.median, "the ranks' rates give", error));
        const xb_field slow = xb_member_of(&rank, "slow");
        if (!isnan(margin) && cJSON_IsTrue(slow.value) != xb_is_slow_rank(rank.value, &test))
            return XB_DISAGREE(&slow, error, "the ranks' rates say otherwise");
        const bool may_be_shown =
            !xb_json_is(entry->value, "status", "valid") ||
            (speed == pace.median && xb_json_number(xb_json_get(rank.value, "seconds"), "median") ==
                                         xb_json_number(xb_json_get(entry->value, "seconds"), "median"));
        if (may_be_shown && shown != XB_OK)
            shown = xb_verify_rates(entry, own_ceiling, &about_entry);
        own_ceiling = own_ceiling ? own_ceiling->next : NULL;
    }
    *error = about_entry;
    return shown != XB_OK || is_format_1 ? shown : check_scatter(entry, margin, error);
}
