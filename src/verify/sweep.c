#include "verify/parts.h"

#include "measure/statistics.h"
#include "result/sweep.h"

#include <stdlib.h>

static xb_status find_pace(const cJSON *each, double margin, xb_pace *pace, xb_error *error) {
    double *speeds = calloc((size_t)cJSON_GetArraySize(each) + 1, sizeof *speeds);
    if (!speeds)
        return XB_OUT_OF_MEMORY(error);
    size_t count = 0;
    const cJSON *figures;
    cJSON_ArrayForEach (figures, each) {
        if (!isnan(xb_speed_of_rank(figures)))
            speeds[count++] = xb_speed_of_rank(figures);
    }
    *pace = xb_find_pace(speeds, count, margin);
    free(speeds);
    return XB_OK;
}

xb_status xb_verify_sweep(const xb_field *entry, const cJSON *ceiling, const cJSON *settings, xb_error *error) {
    const xb_field each = xb_member_of(entry, "each");
    const double margin = settings ? strtod(xb_json_text(settings, "slow_margin"), NULL) / 100 : NAN;
    const cJSON *own_ceiling = cJSON_GetArrayItem(xb_json_get(ceiling, "each"), 0);
    xb_pace pace;
    XB_TRY(find_pace(each.value, margin, &pace, error));
    xb_status shown = XB_DISAGREE(&each, error, "the case's figures are not those of its median rank");
    xb_error about_entry = *error;
    XB_FOR_ELEMENTS (rank, &each) {
        const double speed = xb_speed_of_rank(rank.value);
        XB_TRY(xb_verify_rates(&rank, own_ceiling, error));
        XB_TRY(xb_expect(&rank, "fraction_of_median", speed / pace.median, "the ranks' rates give", error));
        const xb_field slow = xb_member_of(&rank, "slow");
        if (settings &&
            cJSON_IsTrue(slow.value) != (xb_json_number(rank.value, "gbytes_per_second") > 0 && speed <= pace.slow))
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
    return shown;
}
