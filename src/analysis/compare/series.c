#include "analysis/compare/series.h"

#include "result/facts.h"
#include "result/verdict.h"

#include <math.h>
#include <string.h>

xb_series xb_series_of(xb_side side) {
    xb_series s = {.side = side};
    for (size_t i = 0; i < side.results->count; i++) {
        const cJSON *record = side.results->results[i].record,
                    *device = xb_find_backend(xb_devices_of(record), side.backend), *entry;
        s.launches += device != NULL;
        s.first = s.first || !device ? s.first : record;
        const cJSON *cases = xb_json_is(device, "type", "cpu") ? xb_json_get(record, "cases") : NULL;
        cJSON_ArrayForEach (entry, cases) {
            const cJSON *interval = xb_json_get(xb_json_get(entry, "seconds"), "ci95");
            if (xb_json_is(entry, "backend", side.backend) && xb_json_number(entry, "gbytes_per_second") > 0)
                s.cpu_unrest = fmax(s.cpu_unrest, xb_json_element(interval, 1) / xb_json_element(interval, 0));
        }
    }
    return s;
}

/* In the case that has the most. */
static double count_slow_ranks(const cJSON *record, const char *backend) {
    double max = 0;
    const cJSON *entry, *rank;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        double slow = 0;
        cJSON_ArrayForEach (rank, xb_json_get(entry, "each")) {
            slow += cJSON_IsTrue(xb_json_get(rank, "slow")) && xb_json_is(entry, "backend", backend);
        }
        max = fmax(max, slow);
    }
    return max;
}

xb_status xb_describe_series(const xb_series *s, cJSON *described, xb_error *error) {
    const char *device = xb_json_text(xb_find_backend(xb_devices_of(s->first), s->side.backend), "name");
    double logs = 0, slow_ranks = 0;
    const cJSON *first_rating = xb_find_backend(xb_json_get(s->first, "ratings"), s->side.backend);
    const xb_rating_terms terms = xb_terms_of(s->first, first_rating);
    xb_json_add_text(described, "backend", s->side.backend);
    xb_json_add_text(described, "device", device);
    cJSON *files = xb_json_add(described, "files", cJSON_CreateArray());
    cJSON *changes = xb_json_add(described, "changes", cJSON_CreateArray());
    for (const xb_stored_result *r = s->side.results->results; r < s->side.results->results + s->side.results->count;
         r++) {
        const cJSON *own = xb_find_backend(xb_devices_of(r->record), s->side.backend);
        if (!own)
            continue;
        if (!xb_json_is(own, "name", device))
            return XB_FAIL(
                error, XB_BAD_INPUT,
                "a folder holds repeats on one kind of device, but under %s %s has %.128s and an earlier file %.128s",
                s->side.backend, r->path, xb_json_text(own, "name"), device);
        xb_json_add_text(files, NULL, r->path);
        slow_ranks = fmax(slow_ranks, count_slow_ranks(r->record, s->side.backend));
        const char *declared = xb_declared_changes(r->record);
        if (declared[0] && !xb_json_lists(changes, declared))
            xb_json_add_text(changes, NULL, declared);
        const cJSON *rating = xb_find_backend(xb_json_get(r->record, "ratings"), s->side.backend);
        const bool is_alike = strcmp(xb_terms_of(r->record, rating).text, terms.text) == 0;
        logs += is_alike ? log(xb_json_number(rating, "gbytes_per_second")) : NAN;
    }
    xb_json_add_number(described, "slow_ranks", slow_ranks);
    xb_json_add_number(described, "rating", exp(logs / (double)s->launches));
    xb_json_add_text(described, "rating_terms", isnan(logs) ? NULL : terms.text);
    return XB_OK;
}

void xb_describe_differences(cJSON *differences, const xb_series pair[2]) {
    cJSON *facts[2] = {xb_list_facts(pair[0].first, pair[0].side.backend),
                       xb_list_facts(pair[1].first, pair[1].side.backend)};
    const cJSON *fact;
    for (int side = 0; side < 2; side++)
        cJSON_ArrayForEach (fact, facts[side]) {
            const cJSON *other = xb_json_get(facts[1 - side], fact->string);
            if (other && (side == 1 || strcmp(other->valuestring, fact->valuestring) == 0))
                continue;
            cJSON *difference = xb_json_add(differences, NULL, cJSON_CreateObject());
            xb_json_add_text(difference, "field", fact->string);
            xb_json_add_text(difference, "a", cJSON_GetStringValue(side == 0 ? fact : other));
            xb_json_add_text(difference, "b", cJSON_GetStringValue(side == 0 ? other : fact));
        }
    cJSON_Delete(facts[0]);
    cJSON_Delete(facts[1]);
}
