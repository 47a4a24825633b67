#include "analysis/report/report.h"

#include "base/array.h"
#include "base/text.h"
#include "result/facts.h"

#include <string.h>

static int compare_numbers(double a, double b) {
    return (a > b) - (a < b);
}

static int by_rating(const void *a, const void *b) {
    const xb_ranking_row *first = a, *second = b;
    int order = !first->rating - !second->rating;
    if (first->rating && second->rating) {
        order = compare_numbers(first->ranks, second->ranks);
        order = order ? order : strcmp(first->terms.text, second->terms.text);
        order = order ? order
                      : compare_numbers(xb_json_number(second->rating, "gbytes_per_second"),
                                        xb_json_number(first->rating, "gbytes_per_second"));
    }
    return order ? order : compare_numbers((double)first->order, (double)second->order);
}

xb_status xb_rank_results(const xb_collection *results, xb_ranking *ranking, xb_error *error) {
    size_t room = 0;
    *ranking = (xb_ranking){.results = results};
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, xb_devices_of(result->record)) {
            const cJSON *rating =
                xb_find_backend(xb_json_get(result->record, "ratings"), xb_json_text(device, "backend"));
            XB_TRY(XB_MAKE_ROOM(ranking->rows, ranking->count, room, error));
            ranking->rows[ranking->count] = (xb_ranking_row){result,
                                                             device,
                                                             rating,
                                                             xb_terms_of(result->record, rating),
                                                             xb_count_ranks(result->record),
                                                             .order = ranking->count};
            ranking->count++;
            ranking->rated_count += rating != NULL;
        }
    }
    if (!ranking->rows)
        return XB_OK;
    qsort(ranking->rows, ranking->count, sizeof *ranking->rows, by_rating);
    for (xb_ranking_row *e = ranking->rows; e < ranking->rows + ranking->rated_count; e++)
        e->place = e > ranking->rows && strcmp(e->terms.text, e[-1].terms.text) == 0 ? e[-1].place + 1 : 1;
    return XB_OK;
}

xb_caption xb_place_of_run(const cJSON *record) {
    xb_caption place;
    if (xb_json_get(record, "submission"))
        xb_print(place.text, sizeof place.text, "%.150s, %s", xb_site_text(record, "site"),
                 xb_site_text(record, "system"));
    else
        xb_print(place.text, sizeof place.text, "%s", xb_json_text(xb_json_get(record, "system"), "host"));
    return place;
}
