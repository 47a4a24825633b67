#include "result/per_rank.h"

#include "base/integer.h"
#include "comm/ranks.h"
#include "result/digest.h"
#include "result/facts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Rank 0 gets an array. */
static xb_status gather_texts(const char *text, cJSON **entries, xb_error *error) {
    const size_t ranks = xb_is_root() ? (size_t)xb_the_world()->size : 1;
    uint64_t *lengths = calloc(ranks, sizeof *lengths), longest = 0;
    xb_status status = xb_agree_in_world(lengths ? XB_OK : XB_OUT_OF_MEMORY(error), error);
    if (status == XB_OK && lengths) {
        xb_gather(&(uint64_t){strlen(text) + 1}, lengths, sizeof *lengths);
        for (size_t rank = 0; rank < ranks; rank++)
            longest = xb_max(longest, lengths[rank]);
        xb_broadcast(&longest, sizeof longest);
    }
    free(lengths);
    XB_TRY(status);
    char *own = calloc(ranks + 1, longest + 1), *all = own ? own + longest : NULL;
    status = xb_agree_in_world(own ? XB_OK : XB_OUT_OF_MEMORY(error), error);
    if (status == XB_OK && own) {
        memcpy(own, text, strlen(text) + 1);
        xb_gather(own, all, longest);
        *entries = xb_is_root() ? cJSON_CreateArray() : NULL;
        for (size_t rank = 0; *entries && rank < ranks; rank++)
            xb_json_add(*entries, NULL, cJSON_Parse(all + rank * longest));
    }
    free(own);
    return status;
}

double xb_speed_of_rank(const cJSON *entry) {
    const double gbytes = xb_json_number(entry, "gbytes_per_second");
    return gbytes > 0 ? gbytes : 1 / xb_json_number(xb_json_get(entry, "seconds"), "median");
}

/* `quartile` names one of the times, so "q1" gives the higher speed. */
static double speed_at(const cJSON *figures, const char *quartile) {
    const cJSON *seconds = xb_json_get(figures, "seconds");
    return xb_speed_of_rank(figures) * xb_json_number(seconds, "median") / xb_json_number(seconds, quartile);
}

xb_status xb_make_rank_test(const cJSON *list, double margin, xb_rank_test *test, xb_error *error) {
    double *speeds = calloc((size_t)cJSON_GetArraySize(list) + 1, sizeof *speeds);
    if (!speeds)
        return XB_OUT_OF_MEMORY(error);
    size_t count = 0;
    const cJSON *figures;
    cJSON_ArrayForEach (figures, list) {
        if (!isnan(xb_speed_of_rank(figures)))
            speeds[count++] = xb_speed_of_rank(figures);
    }
    *test = (xb_rank_test){xb_find_pace(speeds, count, margin), NAN};
    free(speeds);
    cJSON_ArrayForEach (figures, list) {
        if (xb_speed_of_rank(figures) == test->pace.median)
            test->lower_quartile = fmax(test->lower_quartile, speed_at(figures, "q3"));
    }
    return XB_OK;
}

/* The time of a bare launch varies too much to blame a device for. */
static bool is_judged(const cJSON *figures) {
    return xb_json_number(figures, "gbytes_per_second") > 0;
}

bool xb_is_slow_rank(const cJSON *figures, const xb_rank_test *test) {
    return is_judged(figures) && xb_speed_of_rank(figures) <= test->pace.slow &&
           speed_at(figures, "q1") < test->lower_quartile;
}

double xb_slow_margin_of(const cJSON *record) {
    const char *margin = xb_json_text(xb_json_get(record, "settings"), "slow_margin");
    return margin[0] ? strtod(margin, NULL) / 100 : NAN;
}

const cJSON *xb_find_doubtful_rank(const cJSON *entry, double margin) {
    const cJSON *slowest = NULL, *figures;
    double min = 1 - margin;
    cJSON_ArrayForEach (figures, xb_json_get(entry, "each")) {
        const double share = xb_json_number(figures, "fraction_of_median");
        if (is_judged(figures) && !cJSON_IsTrue(xb_json_get(figures, "slow")) && share < min)
            slowest = figures, min = share;
    }
    return slowest;
}

static void copy_member(cJSON *to, const char *name, const cJSON *from, const char *key) {
    if (xb_json_get(from, key))
        xb_json_add(to, name, cJSON_Duplicate(xb_json_get(from, key), true));
}

static cJSON *describe_rank(const cJSON *entry, const cJSON *placement, double share, bool is_slow) {
    static const char *const figures[] = {
        "status",           "reason", "seconds",   "gflops", "gbytes_per_second", "fraction_of_triad", "flags",
        "throttle_reasons", "work",   "telemetry", "energy"};
    cJSON *described = cJSON_CreateObject();
    copy_member(described, "rank", placement, "rank");
    copy_member(described, "host", placement, "host");
    const cJSON *device;
    cJSON_ArrayForEach (device, xb_json_get(placement, "devices")) {
        if (strcmp(xb_json_text(device, "backend"), xb_json_text(entry, "backend")) != 0)
            continue;
        copy_member(described, "device", device, "name");
        copy_member(described, "uuid", device, "uuid");
        copy_member(described, "pci_address", device, "pci_address");
    }
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        copy_member(described, figures[i], entry, figures[i]);
    cJSON_DeleteItemFromObjectCaseSensitive(xb_json_get(described, "seconds"), "samples");
    copy_member(described, "rating_gflops", xb_json_get(entry, "observables"), "rating_gflops");
    xb_json_add_number(described, "fraction_of_median", share);
    xb_json_add(described, "slow", cJSON_CreateBool(is_slow));
    return described;
}

/* The higher, the better an entry stands for the case. */
static int claim_of(const cJSON *entry, double median) {
    return xb_json_is(entry, "status", "invalid")  ? 3
           : xb_json_is(entry, "status", "failed") ? 2
                                                   : xb_speed_of_rank(entry) == median;
}

static cJSON *merged(const cJSON *entries, const cJSON *record, double slow_margin, const xb_rank_test *test) {
    const cJSON *entry, *chosen = entries->child;
    const xb_pace pace = test->pace;
    const cJSON *placement = cJSON_GetArrayItem(xb_json_get(xb_json_get(record, "system"), "ranks"), 0);
    cJSON *each = cJSON_CreateArray();
    for (entry = entries->child; entry && placement; entry = entry->next, placement = placement->next) {
        const bool is_slow = xb_is_slow_rank(entry, test);
        xb_json_add(each, NULL, describe_rank(entry, placement, xb_speed_of_rank(entry) / pace.median, is_slow));
        chosen = claim_of(entry, pace.median) > claim_of(chosen, pace.median) ? entry : chosen;
    }
    cJSON *whole = cJSON_Duplicate(chosen, true);
    cJSON_DeleteItemFromObjectCaseSensitive(whole, "sha256");
    if (chosen != entries->child) /* only rank 0 hashes files */
        copy_member(whole, "input_sha256", entries->child, "input_sha256");
    each = xb_json_add(whole, "each", each);
    if (xb_find_doubtful_rank(whole, slow_margin))
        xb_json_add_text(xb_json_get(whole, "flags"), NULL, "scattered");
    const cJSON *culprit = each && !isnan(pace.median) && !xb_json_is(chosen, "status", "valid") ? each->child : NULL;
    for (entry = entries->child; culprit && entry != chosen; entry = entry->next)
        culprit = culprit->next;
    if (culprit) {
        xb_error reason;
        xb_error_set(&reason, "rank %.0f on %s: %s", xb_json_number(culprit, "rank"), xb_json_text(culprit, "host"),
                     xb_json_text(chosen, "reason"));
        xb_json_replace(whole, "reason", cJSON_CreateString(reason.message));
    }
    return whole;
}

xb_status xb_merge_entries(cJSON **entry, const cJSON *record, double slow_margin, xb_error *error) {
    char *text = NULL;
    cJSON *entries = NULL;
    const xb_status printed = xb_json_print_sealed(*entry, &text, error);
    xb_status status = xb_agree_in_world(printed, error);
    cJSON_Delete(*entry);
    *entry = NULL;
    if (status == XB_OK)
        status = gather_texts(text, &entries, error);
    if (printed == XB_OK)
        free(text);
    xb_rank_test test;
    if (entries && xb_make_rank_test(entries, slow_margin, &test, error) == XB_OK)
        *entry = merged(entries, record, slow_margin, &test);
    cJSON_Delete(entries);
    XB_TRY(status);
    return xb_agree_in_world(*entry || !xb_is_root() ? XB_OK : XB_OUT_OF_MEMORY(error), error);
}

/* `listed` is the rank's element of the list, or NULL. A new worst case moves it to the end. */
static cJSON *note_slow_case(cJSON *list, cJSON *listed, const cJSON *entry, const cJSON *figures) {
    static const char *const copied[] = {"rank", "host", "device", "uuid", "pci_address", "fraction_of_median"};
    const double cases = listed ? xb_json_number(listed, "cases") + 1 : 1;
    if (xb_json_number(listed, "fraction_of_median") <= xb_json_number(figures, "fraction_of_median")) {
        cJSON_SetNumberValue(xb_json_get(listed, "cases"), cases);
        return listed;
    }
    cJSON_Delete(listed ? cJSON_DetachItemViaPointer(list, listed) : NULL);
    cJSON *slow = xb_json_add(list, NULL, cJSON_CreateObject());
    for (size_t i = 0; i < XB_COUNT(copied); i++)
        copy_member(slow, copied[i], figures, copied[i]);
    copy_member(slow, "benchmark", entry, "benchmark");
    copy_member(slow, "backend", entry, "backend");
    xb_json_add_number(slow, "cases", cases);
    return slow;
}

cJSON *xb_list_slow_ranks(const cJSON *record) {
    const size_t ranks = (size_t)xb_count_ranks(record);
    cJSON *list = cJSON_CreateArray();
    cJSON **listed = cJSON_malloc(ranks * sizeof(cJSON *)); /* whose failure xb_json_check_memory reports */
    if (!listed)
        return list;
    memset(listed, 0, ranks * sizeof(cJSON *));
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        const cJSON *figures = cJSON_GetArrayItem(xb_json_get(entry, "each"), 0);
        for (size_t rank = 0; figures && rank < ranks; rank++, figures = figures->next)
            if (cJSON_IsTrue(xb_json_get(figures, "slow")))
                listed[rank] = note_slow_case(list, listed[rank], entry, figures);
    }
    cJSON_free(listed);
    return list;
}
