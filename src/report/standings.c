#include "report/report.h"

#include "base/array.h"
#include "base/text.h"
#include "result/facts.h"

static int by_rating(const void *a, const void *b) {
    const xb_entrant *first = a, *second = b;
    const double x = first->rating ? xb_json_number(first->rating, "gbytes_per_second") : 0;
    const double y = second->rating ? xb_json_number(second->rating, "gbytes_per_second") : 0;
    return x != y ? (x < y) - (x > y) : (first->order > second->order) - (first->order < second->order);
}

xb_status xb_rank_results(const xb_collection *results, xb_standings *standings, xb_error *error) {
    size_t room = 0;
    *standings = (xb_standings){.results = results};
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        const cJSON *device;
        cJSON_ArrayForEach (device, xb_devices_of(result->record)) {
            const cJSON *rating =
                xb_find_backend(xb_json_get(result->record, "ratings"), xb_json_text(device, "backend"));
            XB_TRY(XB_MAKE_ROOM(standings->entrants, standings->count, room, error));
            standings->entrants[standings->count] = (xb_entrant){result, device, rating, standings->count};
            standings->count++;
            standings->rated_count += rating != NULL;
        }
    }
    if (standings->entrants)
        qsort(standings->entrants, standings->count, sizeof *standings->entrants, by_rating);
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
