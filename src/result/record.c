#include "result/record.h"

#include "base/clock.h"
#include "base/integer.h"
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
    xb_json_add_text(root, "started", xb_show_time(time(NULL), gmtime_r, XB_UTC_FORMAT).text);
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

void xb_record_planned_cases(cJSON *record, xb_plan *plan) {
    for (size_t c = 0; c < plan->case_count; c++)
        for (size_t d = 0; d < plan->device_count; d++) {
            xb_job job;
            xb_plan_job(plan, c, d, &job);
            xb_json_add(xb_json_get(record, "cases"), NULL, xb_describe_planned_case(&job));
        }
    xb_json_replace(record, "complete", cJSON_CreateTrue());
}

typedef struct {
    double gbytes_per_second;
    size_t rank;
} rank_score;

static int by_score(const void *a, const void *b) {
    const rank_score *first = a, *second = b;
    const int order = XB_COMPARE(first->gbytes_per_second, second->gbytes_per_second);
    return order ? order : XB_COMPARE(first->rank, second->rank);
}

/* Lists every rank's rating in `each`, and returns the rank with the lower median. */
static size_t rate_ranks(const xb_run_view *run, const xb_rated_cases *cases, cJSON *each) {
    const size_t ranks = (size_t)run->ranks;
    rank_score *scores = cJSON_malloc(ranks * sizeof *scores); /* xb_json_check_memory reports a failure */
    if (!scores)
        return 0;
    for (size_t rank = 0; rank < ranks; rank++) {
        scores[rank] = (rank_score){xb_rate(cases, rank).gbytes_per_second, rank};
        xb_json_add_number(each, NULL, scores[rank].gbytes_per_second);
    }
    qsort(scores, ranks, sizeof *scores, by_score);
    const size_t median = scores[(ranks - 1) / 2].rank;
    cJSON_free(scores);
    return median;
}

/* With mode = each, format 1 formed one rating from the median rank of every case. */
static cJSON *describe_rating(const xb_run_view *run, const char *backend) {
    const bool rates_ranks = run->is_per_rank && run->format_version > 1;
    const xb_rated_cases cases = xb_find_rated_cases(run, backend);
    cJSON *described = cJSON_CreateObject(), *each = rates_ranks ? cJSON_CreateArray() : NULL;
    const size_t rank = rates_ranks ? rate_ranks(run, &cases, each) : XB_WHOLE_CASES;
    const xb_rating rating = xb_rate(&cases, rank);
    xb_json_add_text(described, "backend", backend);
    xb_json_add_text(described, "device", rating.device);
    xb_json_add_number(described, "ranks", cases.cases[0]->ranks);
    xb_json_add_text(described, "rules", rating.rules->id);
    xb_json_add_number(described, "gbytes_per_second", rating.gbytes_per_second);
    xb_json_add_number(described, "efficiency", rating.efficiency);
    cJSON *families = xb_json_add(described, "families", cJSON_CreateObject());
    for (size_t f = 0; f < rating.rules->family_count; f++)
        xb_json_add_number(families, rating.rules->families[f].name, rating.families[f]);
    if (rating.rules->has_small)
        xb_json_add_number(described, "small", rating.small);
    if (rates_ranks) {
        xb_json_add_number(described, "median_rank", (double)rank);
        xb_json_add(described, "each", each);
    }
    return described;
}

cJSON *xb_list_ratings(const xb_run_view *run) {
    cJSON *ratings = cJSON_CreateArray();
    for (size_t d = 0, count = xb_is_rated_in_its_format(run) ? run->device_count : 0; d < count; d++)
        xb_json_add(ratings, NULL, describe_rating(run, run->devices[d].backend));
    return ratings;
}

static bool has_cases_per_rank(const xb_run_view *run) {
    bool has_any = strcmp(run->mode, "coupled") != 0;
    for (size_t i = 0; i < run->case_count; i++)
        has_any |= strcmp(run->cases[i].mode, "coupled") != 0;
    return has_any;
}

void xb_record_finish(cJSON *record, const char *stopped) {
    xb_run_view run;
    const bool has_view = xb_view_run(record, &run, &(xb_error){""}) == XB_OK; /* else saving will fail too */
    run.is_complete = has_view && !stopped && run.status_counts[XB_CASE_FAILED] == 0;
    if (has_view && has_cases_per_rank(&run) && !xb_json_get(record, "slow_ranks"))
        xb_json_add(record, "slow_ranks", xb_list_slow_ranks(&run));
    cJSON_DeleteItemFromObjectCaseSensitive(record, "stopped");
    if (stopped)
        xb_json_add_text(record, "stopped", stopped);
    xb_json_replace(record, "complete", cJSON_CreateBool(run.is_complete));
    xb_json_replace(record, "ratings", xb_list_ratings(&run));
    xb_free_run_view(&run);
}
