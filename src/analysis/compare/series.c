#include "analysis/compare/series.h"

#include "result/facts.h"
#include "result/rating.h"

#include <math.h>
#include <string.h>

xb_series xb_series_of(xb_side side) {
    xb_series s = {.side = side};
    for (size_t i = 0; i < side.results->count; i++) {
        const xb_run_view *run = &side.results->results[i].run;
        const xb_device_view *device = xb_find_device(run, side.backend);
        if (!device)
            continue;
        s.first = s.launches++ == 0 ? run : s.first;
        for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
            if (device->is_cpu && strcmp(c->backend, side.backend) == 0 && c->figures.gbytes_per_second > 0)
                s.cpu_noise = fmax(s.cpu_noise, c->figures.seconds.high / c->figures.seconds.low);
    }
    return s;
}

/* The most slow ranks that any one case has. */
static double count_slow_ranks(const xb_run_view *run, const char *backend) {
    double max = 0;
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++) {
        double slow = 0;
        for (size_t rank = 0; rank < c->each_count; rank++)
            slow += c->each[rank].is_slow;
        max = strcmp(c->backend, backend) == 0 ? fmax(max, slow) : max;
    }
    return max;
}

xb_status xb_describe_series(const xb_series *s, cJSON *described, xb_error *error) {
    const xb_device_view *first = xb_find_device(s->first, s->side.backend);
    double logs = 0, slow_ranks = 0;
    const xb_string terms = xb_terms_of(s->first, &first->rating);
    xb_json_add_text(described, "backend", s->side.backend);
    xb_json_add_text(described, "device", first->name);
    xb_json_add_text(described, "reference", s->first->reference[0] ? s->first->reference : NULL);
    cJSON *files = xb_json_add(described, "files", cJSON_CreateArray());
    cJSON *changes = xb_json_add(described, "changes", cJSON_CreateArray());
    for (const xb_stored_result *r = s->side.results->results; r < s->side.results->results + s->side.results->count;
         r++) {
        const xb_device_view *own = xb_find_device(&r->run, s->side.backend);
        if (!own)
            continue;
        if (strcmp(own->name, first->name) != 0)
            return XB_FAIL(
                error, XB_BAD_INPUT,
                "a folder holds repeats on one kind of device, but under %s %s has %.128s and an earlier file %.128s",
                s->side.backend, r->path, own->name, first->name);
        xb_json_add_text(files, NULL, r->path);
        slow_ranks = fmax(slow_ranks, count_slow_ranks(&r->run, s->side.backend));
        if (r->run.changes[0] && !xb_json_lists(changes, r->run.changes))
            xb_json_add_text(changes, NULL, r->run.changes);
        const bool is_alike = r->run.is_rated && strcmp(xb_terms_of(&r->run, &own->rating).text, terms.text) == 0;
        logs += is_alike ? log(own->rating.gbytes_per_second) : NAN;
    }
    xb_json_add_number(described, "slow_ranks", slow_ranks);
    xb_json_add_number(described, "rating", exp(logs / (double)s->launches));
    xb_json_add_text(described, "rating_terms", isnan(logs) ? NULL : terms.text);
    return XB_OK;
}

/* Only a submission describes its site, and redaction hides the host and the UUID. */
static bool is_known_on_both(const char *field, const xb_series pair[2]) {
    const xb_run_view *a = pair[0].first, *b = pair[1].first;
    if (strncmp(field, "site.", strlen("site.")) == 0)
        return xb_json_get(a->record, "submission") && xb_json_get(b->record, "submission");
    return !(a->is_redacted || b->is_redacted) ||
           (strcmp(field, "system.host") != 0 && strcmp(field, "device.uuid") != 0);
}

void xb_describe_differences(cJSON *differences, const xb_series pair[2]) {
    cJSON *facts[2] = {xb_list_facts(pair[0].first, pair[0].side.backend),
                       xb_list_facts(pair[1].first, pair[1].side.backend)};
    const cJSON *fact;
    for (int side = 0; side < 2; side++)
        cJSON_ArrayForEach (fact, facts[side]) {
            const cJSON *other = xb_json_get(facts[1 - side], fact->string);
            if ((other && (side == 1 || strcmp(other->valuestring, fact->valuestring) == 0)) ||
                !is_known_on_both(fact->string, pair))
                continue;
            cJSON *difference = xb_json_add(differences, NULL, cJSON_CreateObject());
            xb_json_add_text(difference, "field", fact->string);
            xb_json_add_text(difference, "a", cJSON_GetStringValue(side == 0 ? fact : other));
            xb_json_add_text(difference, "b", cJSON_GetStringValue(side == 0 ? other : fact));
        }
    cJSON_Delete(facts[0]);
    cJSON_Delete(facts[1]);
}
