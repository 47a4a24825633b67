#include "analysis/verify/verify.h"

#include "analysis/verify/parts.h"
#include "result/digest.h"
#include "result/facts.h"
#include "result/per_rank.h"
#include "result/rating.h"

enum { MAX_BACKENDS = 16 }; /* as in the schema */

typedef struct {
    const cJSON *record, *ceilings[MAX_BACKENDS];
    size_t trusted_cases;
    int ranks;
} verification;

/* The place of the case's backend among the system's devices. */
static xb_status find_backend(const cJSON *record, const xb_field *entry, size_t *place, xb_error *error) {
    const xb_field backend = xb_member_of(entry, "backend"), name = xb_member_of(entry, "device");
    const cJSON *device = xb_json_get(xb_json_get(record, "system"), "devices")->child;
    for (*place = 0; device && !xb_json_is(device, "backend", backend.value->valuestring); ++*place)
        device = device->next;
    if (!device)
        return XB_DISAGREE(&backend, error, "system.devices has no such backend");
    if (!xb_json_get(entry->value, "each") && !xb_json_is(device, "name", name.value->valuestring))
        return XB_DISAGREE(&name, error, "system.devices has \"%.80s\"", xb_json_text(device, "name"));
    return XB_OK;
}

static xb_status check_ranks(const verification *a, const xb_field *entry, xb_error *error) {
    const bool is_per_rank = xb_is_per_rank(a->record);
    const xb_field each = xb_member_of(entry, "each");
    if (is_per_rank ? cJSON_GetArraySize(each.value) != a->ranks : each.value != NULL)
        return XB_DISAGREE(&each, error, "the run is on %s", xb_show_ranks(a->record).text);
    const xb_field rank = xb_member_of(entry, "rank");
    if (rank.value)
        return XB_DISAGREE(&rank, error, "only the members of `each` have one");
    return xb_expect(entry, "ranks", is_per_rank ? 1 : a->ranks, "system.ranks and the mode give", error);
}

/* Format 1 had none. */
static xb_status check_digests(const cJSON *record, const xb_field *entry, xb_error *error) {
    const xb_field digests = xb_member_of(entry, "input_sha256");
    const cJSON *parameter;
    cJSON_ArrayForEach (parameter, xb_json_get(entry->value, "parameters")) {
        const xb_field digest = xb_member_of(&digests, parameter->string);
        if (parameter->valuestring[0] == '/' && !digest.value && xb_json_number(record, "format_version") > 1)
            return XB_DISAGREE(&digest, error, "the case reads a file");
    }
    return XB_OK;
}

static xb_status check_valid_case(verification *a, const xb_field *entry, xb_error *error) {
    const int version = (int)xb_json_number(a->record, "format_version");
    xb_run_seconds seconds;
    xb_stored_job stored;
    XB_TRY(xb_verify_statistics(entry, xb_json_get(a->record, "settings"), &seconds, error));
    XB_TRY(xb_read_stored_job(entry, &stored, error));
    XB_TRY(xb_verify_work(entry, &stored, seconds, error));
    a->trusted_cases += !stored.has_known_work;
    const xb_field times = xb_member_of(entry, "seconds");
    if (version >= 2 && seconds.sum < stored.job.needs.timed_seconds) /* format 1 fixed the number of sets beforehand */
        return XB_DISAGREE(&times, error, "its samples add up to less than the %g s that were asked for",
                           stored.job.needs.timed_seconds);
    return stored.job.benchmark ? xb_verify_checks(entry, &stored.job, version, error) : XB_OK;
}

static xb_status check_case(verification *a, const xb_field *entry, xb_error *error) {
    size_t backend;
    XB_TRY(find_backend(a->record, entry, &backend, error));
    XB_TRY(xb_verify_verdicts(entry, error));
    XB_TRY(check_ranks(a, entry, error));
    XB_TRY(check_digests(a->record, entry, error));
    if (cJSON_IsTrue(xb_json_get(entry->value, "ceiling")) && !a->ceilings[backend])
        a->ceilings[backend] = entry->value;
    if (xb_json_is(entry->value, "status", "valid"))
        XB_TRY(check_valid_case(a, entry, error));
    return xb_json_get(entry->value, "each") ? xb_verify_per_rank(entry, a->ceilings[backend], a->record, error)
                                             : xb_verify_rates(entry, a->ceilings[backend], error);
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

static xb_status check_completeness(const xb_field *root, const xb_field *cases, xb_error *error) {
    const xb_field complete = xb_member_of(root, "complete");
    if (!cJSON_IsTrue(complete.value))
        return XB_OK;
    XB_FOR_ELEMENTS (entry, cases) {
        if (xb_json_is(entry.value, "status", "failed"))
            return XB_DISAGREE(&complete, error, "cases[%zu] could not run", entry.index);
    }
    return xb_expect(root, "planned_cases", cJSON_GetArraySize(cases->value), "the cases of this complete run number",
                     error);
}

/* Takes the list that is expected. */
static xb_status check_list(const xb_field *root, const char *key, cJSON *expected, const char *basis,
                            xb_error *error) {
    const xb_field list = xb_member_of(root, key);
    xb_status status = xb_json_check_memory(error);
    if (status == XB_OK && list.value)
        status = xb_expect_tree(&list, expected, basis, error);
    cJSON_Delete(expected);
    return status;
}

static xb_status check_ratings(const xb_field *root, xb_error *error) {
    const xb_field ratings = xb_member_of(root, "ratings");
    XB_FOR_ELEMENTS (rating, &ratings) {
        const xb_field rules = xb_member_of(&rating, "rules");
        if (!xb_json_is(rating.value, "rules", XB_RULES))
            return XB_DISAGREE(&rules, error, "this xbench knows only rules " XB_RULES);
    }
    const xb_status status = check_list(root, "ratings", xb_list_ratings(root->value), "the cases give", error);
    xb_error reason;
    if (status == XB_UNVERIFIED && ratings.value->child && xb_check_ratable(root->value, &reason) != XB_OK)
        return XB_DISAGREE(&ratings, error, "the run gets none: %.500s", reason.message);
    return status;
}

/* The digest comes last, since any other field says more about what was changed. */
xb_status xb_verify_result(const cJSON *record, size_t *trusted_cases, xb_error *error) {
    const xb_field root = {.value = record}, cases = xb_member_of(&root, "cases"),
                   sealed = xb_member_of(&root, "sha256");
    XB_TRY(xb_verify_structure(&root, error));
    XB_TRY(check_devices(&root, error));
    verification a = {.record = record, .ranks = xb_count_ranks(record)};
    XB_FOR_ELEMENTS (entry, &cases) {
        XB_TRY(check_case(&a, &entry, error));
    }
    *trusted_cases = a.trusted_cases;
    XB_TRY(check_completeness(&root, &cases, error));
    XB_TRY(check_list(&root, "slow_ranks", xb_list_slow_ranks(record), "the cases give", error));
    XB_TRY(check_ratings(&root, error));
    XB_TRY(xb_verify_deck(&root, error));
    xb_digest digest;
    XB_TRY(xb_json_digest(record, &digest, error));
    return xb_json_is(record, "sha256", digest.hex)
               ? XB_OK
               : XB_DISAGREE(&sealed, error, "the content gives %s: the file has changed since it was written",
                             digest.hex);
}
