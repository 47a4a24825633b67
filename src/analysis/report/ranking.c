#include "analysis/report/report.h"

#include "base/array.h"
#include "base/integer.h"

#include <string.h>

static int by_rating(const void *a, const void *b) {
    const xb_ranking_row *first = a, *second = b;
    int order = second->run->is_rated - first->run->is_rated;
    if (first->run->is_rated && second->run->is_rated) {
        order = XB_COMPARE(first->run->ranks, second->run->ranks);
        order = order ? order : strcmp(first->terms.text, second->terms.text);
        order = order ? order
                      : XB_COMPARE(second->device->rating.gbytes_per_second, first->device->rating.gbytes_per_second);
    }
    return order ? order : XB_COMPARE(first->order, second->order);
}

xb_status xb_rank_results(const xb_collection *results, xb_ranking *ranking, xb_error *error) {
    size_t room = 0;
    *ranking = (xb_ranking){.results = results};
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        const xb_run_view *run = &result->run;
        for (const xb_device_view *device = run->devices; device < run->devices + run->device_count; device++) {
            XB_TRY(XB_MAKE_ROOM(ranking->rows, ranking->count, room, error));
            ranking->rows[ranking->count] =
                (xb_ranking_row){result->path, run, device, xb_terms_of(run, &device->rating), .order = ranking->count};
            ranking->count++;
            ranking->rated_count += run->is_rated;
        }
    }
    if (!ranking->rows)
        return XB_OK;
    qsort(ranking->rows, ranking->count, sizeof *ranking->rows, by_rating);
    for (xb_ranking_row *row = ranking->rows; row < ranking->rows + ranking->rated_count; row++)
        row->place = row > ranking->rows && strcmp(row->terms.text, row[-1].terms.text) == 0 ? row[-1].place + 1 : 1;
    XB_TRY(xb_make_league(results, &ranking->league, error));
    return xb_find_studies(results, &ranking->studies, error);
}

void xb_free_ranking(xb_ranking *ranking) {
    free(ranking->rows);
    free(ranking->league.entries);
    xb_free_studies(&ranking->studies);
}

xb_string xb_system_of_run(const xb_run_view *run) {
    enum { MAX_SYSTEM_LENGTH = 319 };
    if (run->reference[0] && !run->is_submission)
        return xb_format("reference %.255s", run->reference);
    xb_string system;
    xb_print(system.text, MAX_SYSTEM_LENGTH + 1, run->is_submission ? "%.150s, %s" : "%s",
             run->is_submission ? run->site : run->host, run->system);
    return system;
}
