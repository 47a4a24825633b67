#include "result/record.h"

#include "base/clock.h"
#include "result/entry.h"
#include "result/per_rank.h"
#include "result/provenance.h"
#include "result/rating.h"

#include <stdlib.h>

xb_status xb_record_start(const xb_deck *deck, const xb_plan *plan, const xb_selection *selection,
                          const xb_placement *placements, cJSON **record, xb_error *error) {
    char *resolved;
    XB_TRY(xb_deck_print(deck, &resolved, error));
    cJSON *root = *record = cJSON_CreateObject();
    xb_json_add_text(root, "format", XB_FORMAT);
    xb_json_add_number(root, "format_version", XB_FORMAT_VERSION);
    xb_json_add(root, "complete", cJSON_CreateFalse());
    xb_json_add_text(root, "started", xb_utc_now().text);
    xb_json_add(root, "xbench", xb_describe_program());
    xb_json_add(root, "system", xb_describe_system(selection, placements));
    xb_json_add_text(root, "mode", xb_run_value(deck, XB_RUN_MODE)->text);
    cJSON *settings = xb_json_add(root, "settings", cJSON_CreateObject());
    for (size_t key = XB_RUN_ROUNDS; xb_run_keys[key].name; key++)
        xb_json_add_text(settings, xb_run_keys[key].name, xb_run_value(deck, key)->text);
    xb_json_add_text(root, "deck", resolved);
    xb_json_add_text(root, "inject", xb_injection_choices[plan->method.injection].name);
    xb_json_add_number(root, "planned_cases", (double)(plan->case_count * plan->device_count));
    xb_json_add(root, "cases", cJSON_CreateArray());
    xb_json_add(root, "ratings", cJSON_CreateArray());
    free(resolved);
    return root ? XB_OK : XB_OUT_OF_MEMORY(error);
}

void xb_record_foresee(cJSON *record, xb_plan *plan) {
    for (size_t c = 0; c < plan->case_count; c++)
        for (size_t d = 0; d < plan->device_count; d++) {
            xb_job job;
            xb_plan_job(plan, c, d, &job);
            xb_json_add(xb_json_get(record, "cases"), NULL, xb_foresee_case(&job));
        }
    xb_json_replace(record, "complete", cJSON_CreateTrue());
}

void xb_record_finish(cJSON *record, const char *stopped) {
    bool complete = !stopped;
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        complete &= !xb_json_is(entry, "status", "failed");
    }
    if (xb_json_is(record, "mode", "each") && !xb_json_get(record, "slow_ranks"))
        xb_json_add(record, "slow_ranks", xb_list_slow_ranks(record));
    cJSON_DeleteItemFromObjectCaseSensitive(record, "stopped");
    if (stopped)
        xb_json_add_text(record, "stopped", stopped);
    xb_json_replace(record, "complete", cJSON_CreateBool(complete));
    xb_json_replace(record, "ratings", xb_list_ratings(record));
}
