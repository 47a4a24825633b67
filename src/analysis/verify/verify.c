#include "analysis/verify/verify.h"

#include "analysis/verify/parts.h"
#include "result/digest.h"
#include "result/rating.h"
#include "result/record.h"

typedef struct {
    const xb_run_view *run;
    const xb_case_view *ceilings[XB_MAX_RESULT_DEVICES];
    size_t trusted_cases;
} verification;

static xb_status check_device(const xb_field *entry, const xb_case_view *c, const xb_device_view *device,
                              xb_error *error) {
    const xb_field backend = xb_member_of(entry, "backend"), name = xb_member_of(entry, "device");
    if (!device)
        return XB_DISAGREE(&backend, error, "system.devices has no such backend");
    if (!xb_json_get(entry->value, "each") && strcmp(device->name, c->figures.device) != 0)
        return XB_DISAGREE(&name, error, "system.devices has \"%.80s\"", device->name);
    return XB_OK;
}

static xb_status check_ranks(const xb_run_view *run, const xb_field *entry, xb_error *error) {
    const xb_field each = xb_member_of(entry, "each"), rank = xb_member_of(entry, "rank");
    const xb_case_view *c = &run->cases[entry->index];
    const bool is_per_rank = run->ranks > 1 && c->mode[0] && strcmp(c->mode, "coupled") != 0;
    if (is_per_rank ? cJSON_GetArraySize(each.value) != run->ranks : each.value != NULL)
        return XB_DISAGREE(&each, error, "the run is on %s%d rank%s", is_per_rank ? "each of " : "", run->ranks,
                           xb_plural(run->ranks));
    if (rank.value)
        return XB_DISAGREE(&rank, error, "only the members of `each` have one");
    if (!is_per_rank && c->ranks >= 1 && c->ranks < run->ranks && xb_json_get(entry->value, "scaling"))
        return XB_OK; /* the deck says how many */
    return xb_expect(entry, "ranks", is_per_rank ? 1 : run->ranks, "system.ranks and the mode give", error);
}

static xb_status check_input_digests(const xb_field *entry, const xb_case_view *c, xb_error *error) {
    const xb_field digests = xb_member_of(entry, "input_sha256");
    const cJSON *parameter;
    cJSON_ArrayForEach (parameter, c->parameters) {
        const xb_field digest = xb_member_of(&digests, parameter->string);
        if (parameter->valuestring[0] == '/' && !digest.value)
            return XB_DISAGREE(&digest, error, "the case reads a file");
    }
    return XB_OK;
}

static xb_status check_valid_case(verification *v, const xb_field *entry, xb_error *error) {
    const int version = v->run->format_version;
    const xb_case_view *c = &v->run->cases[entry->index];
    const xb_rated_case *rated = xb_find_rated_case(v->run->rules, c);
    xb_run_seconds seconds;
    xb_stored_job stored;
    XB_TRY(xb_verify_statistics(entry, v->run->settings, &seconds, error));
    XB_TRY(xb_read_stored_job(entry, &stored, error));
    const xb_field parameters = xb_member_of(entry, "parameters");
    if (stored.has_known_work)
        XB_TRY(xb_verify_work(entry, &stored.job, seconds, error));
    else if (rated)
        return XB_DISAGREE(&parameters, error, "a case of the rating has no keys that this xbench does not know");
    /* This flag excuses a rated case from the memory's peak. A backend may need less memory than the stand-in. */
    if (rated && c->each_count == 0 &&
        !xb_counts_as_cached((double)stored.job.needs.device_bytes / 2,
                             xb_find_device(v->run, c->backend)->cache_bytes))
        XB_TRY(xb_verify_flag(entry, "cache-resident", false, "its memory and the cache", error));
    if (stored.has_known_work)
        XB_TRY(xb_verify_sizes(entry, c, &stored.job, error));
    XB_TRY(xb_verify_links(entry, v->run, error));
    v->trusted_cases += !stored.has_known_work;
    const xb_field times = xb_member_of(entry, "seconds");
    if (version >= 2 && seconds.sum < stored.job.needs.timed_seconds) /* format 1 fixed the number of sets beforehand */
        return XB_DISAGREE(&times, error, "its samples add up to less than the %g s that were asked for",
                           stored.job.needs.timed_seconds);
    const xb_required_check *of_rules = rated && v->run->is_rated ? rated->checks : NULL;
    return stored.job.benchmark ? xb_verify_checks(entry, &stored.job, of_rules, version, error) : XB_OK;
}

static xb_status check_case(verification *v, const xb_field *entry, xb_error *error) {
    const xb_case_view *c = &v->run->cases[entry->index];
    const xb_device_view *device = xb_find_device(v->run, c->backend);
    XB_TRY(check_device(entry, c, device, error));
    XB_TRY(xb_verify_verdicts(entry, c->figures.status, error));
    XB_TRY(check_ranks(v->run, entry, error));
    if (v->run->format_version >= 2)
        XB_TRY(check_input_digests(entry, c, error));
    const xb_case_view **ceiling = &v->ceilings[device - v->run->devices];
    *ceiling = !*ceiling && c->is_ceiling ? c : *ceiling;
    if (c->figures.status == XB_CASE_VALID)
        XB_TRY(check_valid_case(v, entry, error));
    const xb_case_view *triad = xb_times_links(c) ? NULL : *ceiling;
    if (c->each_count > 0)
        return xb_verify_per_rank(entry, triad, v->run, error);
    const xb_figures of_ranks = triad ? xb_ceiling_for(triad, 0, c->ranks) : (xb_figures){0};
    return xb_verify_rates(entry, &c->figures, triad ? &of_ranks : NULL, error);
}

static xb_status check_devices(const xb_field *root, xb_error *error) {
    const xb_field system = xb_member_of(root, "system"), devices = xb_member_of(&system, "devices");
    XB_FOR_ELEMENTS (device, &devices) {
        const xb_field backend = xb_member_of(&device, "backend");
        if (xb_find_backend(devices.value, backend.value->valuestring) != device.value)
            return XB_DISAGREE(&backend, error, "an earlier device has that backend");
    }
    return XB_OK;
}

static xb_status check_completeness(const xb_field *root, const xb_run_view *run, xb_error *error) {
    const xb_field complete = xb_member_of(root, "complete");
    if (!run->is_complete)
        return XB_OK;
    for (size_t i = 0; i < run->case_count; i++)
        if (run->cases[i].figures.status == XB_CASE_FAILED)
            return XB_DISAGREE(&complete, error, "cases[%zu] could not run", i);
    return xb_expect(root, "planned_cases", (double)run->case_count, "the cases of this complete run number", error);
}

/* Compares a stored list with the expected one, which it deletes. */
static xb_status check_list(const xb_field *root, const char *key, cJSON *expected, const char *basis,
                            xb_error *error) {
    const xb_field list = xb_member_of(root, key);
    xb_status status = xb_json_check_memory(error);
    if (status == XB_OK && list.value)
        status = xb_expect_tree(&list, expected, basis, error);
    cJSON_Delete(expected);
    return status;
}

static xb_status check_ratings(const xb_field *root, const xb_run_view *run, xb_error *error) {
    const xb_field ratings = xb_member_of(root, "ratings");
    char known[64] = "";
    for (const xb_rules *const *rules = xb_known_rules; *rules; rules++)
        xb_list_add(known, sizeof known, ", ", (*rules)->id);
    XB_FOR_ELEMENTS (rating, &ratings) {
        const xb_field rules = xb_member_of(&rating, "rules");
        if (!xb_find_rules(rules.value->valuestring))
            return XB_DISAGREE(&rules, error, "this xbench knows only rules %s", known);
    }
    const xb_status status = check_list(root, "ratings", xb_list_ratings(run), "the cases give", error);
    xb_error reason;
    if (status == XB_UNVERIFIED && ratings.value->child && xb_check_ratable(run, &reason) != XB_OK)
        return XB_DISAGREE(&ratings, error, "the run gets none: %.500s", reason.message);
    return status;
}

/* The digest comes last, since any other field says more about what was changed. */
xb_status xb_verify_result(const cJSON *record, xb_run_view *run, size_t *trusted_cases, xb_error *error) {
    const xb_field root = {.value = record}, cases = xb_member_of(&root, "cases"),
                   sealed = xb_member_of(&root, "sha256");
    XB_TRY(xb_verify_structure(&root, error));
    XB_TRY(check_devices(&root, error));
    XB_TRY(xb_view_run(record, run, error));
    verification v = {.run = run};
    XB_FOR_ELEMENTS (entry, &cases) {
        XB_TRY(check_case(&v, &entry, error));
    }
    *trusted_cases = v.trusted_cases;
    XB_TRY(xb_verify_soaks(&root, run, error));
    XB_TRY(check_completeness(&root, run, error));
    XB_TRY(check_list(&root, "slow_ranks", xb_list_slow_ranks(run), "the cases give", error));
    XB_TRY(check_ratings(&root, run, error));
    run->is_rated = run->is_rated && xb_check_ratable(run, &(xb_error){""}) == XB_OK;
    XB_TRY(xb_verify_deck(&root, run, error));
    xb_digest digest;
    XB_TRY(xb_json_digest(record, &digest, error));
    return xb_json_is(record, "sha256", digest.hex)
               ? XB_OK
               : XB_DISAGREE(&sealed, error, "the content gives %s: the file has changed since it was written",
                             digest.hex);
}
