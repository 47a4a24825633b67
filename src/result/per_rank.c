/* What mode = each adds to the record: one entry for a case that every rank ran alone, and the slow ranks. */
#include "result/record.h"

#include "base/integer.h"
#include "comm/ranks.h"
#include "result/slow_ranks.h"

#include <stdlib.h>
#include <string.h>

/* Rank 0 gets a list of every rank's entry. */
static xb_status gather_entries(const char *text, cJSON **entries, xb_error *error) {
    const size_t ranks = xb_is_root() ? (size_t)xb_the_world()->size : 1;
    uint64_t *lengths = calloc(ranks, sizeof *lengths), longest = 0;
    xb_status status = xb_agree_in_world(lengths ? XB_OK : XB_OUT_OF_MEMORY(error), error);
    if (status == XB_OK && lengths) {
        xb_gather(&(uint64_t){strlen(text) + 1}, lengths, sizeof *lengths, false);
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
        xb_gather(own, all, longest, false);
        *entries = xb_is_root() ? cJSON_CreateArray() : NULL;
        for (size_t rank = 0; *entries && rank < ranks; rank++)
            xb_json_add(*entries, NULL, cJSON_Parse(all + rank * longest));
    }
    free(own);
    return status;
}

static void copy_member(cJSON *to, const char *name, const cJSON *from, const char *key) {
    if (xb_json_get(from, key))
        xb_json_add(to, name, cJSON_Duplicate(xb_json_get(from, key), true));
}

static cJSON *describe_rank(const cJSON *entry, const cJSON *placement, const xb_figures *own) {
    static const char *const figures[] = {
        "status",           "reason", "seconds",   "gflops", "gbytes_per_second", "fraction_of_triad", "flags",
        "throttle_reasons", "work",   "telemetry", "energy"};
    cJSON *described = cJSON_CreateObject();
    copy_member(described, "rank", placement, "rank");
    copy_member(described, "host", placement, "host");
    const cJSON *device = xb_find_backend(xb_json_get(placement, "devices"), xb_json_text(entry, "backend"));
    copy_member(described, "device", device, "name");
    copy_member(described, "uuid", device, "uuid");
    copy_member(described, "pci_address", device, "pci_address");
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        copy_member(described, figures[i], entry, figures[i]);
    cJSON_DeleteItemFromObjectCaseSensitive(xb_json_get(described, "seconds"), "samples");
    const xb_benchmark *benchmark;
    if (xb_find_benchmark(xb_json_text(entry, "benchmark"), &benchmark, &(xb_error){""}) == XB_OK &&
        benchmark->merit.observable)
        copy_member(described, benchmark->merit.observable, xb_json_get(entry, "observables"),
                    benchmark->merit.observable);
    xb_json_add_number(described, "fraction_of_median", own->fraction_of_median);
    xb_json_add(described, "slow", cJSON_CreateBool(own->is_slow));
    return described;
}

/* The case takes its figures from the first rank with the highest priority. */
static int priority_of(const xb_figures *rank, double median) {
    return rank->status == XB_CASE_INVALID ? 3 : rank->status == XB_CASE_FAILED ? 2 : xb_speed_of_rank(rank) == median;
}

static cJSON *merge(const cJSON *entries, xb_figures *ranks, size_t count, const cJSON *record, double slow_margin) {
    xb_rank_test test;
    if (!ranks || xb_make_rank_test(ranks, count, slow_margin, &test, &(xb_error){""}) != XB_OK)
        return NULL;
    const double median = test.pace.median;
    const cJSON *placement = cJSON_GetArrayItem(xb_json_get(xb_json_get(record, "system"), "ranks"), 0);
    cJSON *each = cJSON_CreateArray();
    int chosen = 0, rank = 0;
    for (const cJSON *entry = entries->child; entry && placement;
         entry = entry->next, placement = placement->next, rank++) {
        ranks[rank].fraction_of_median = xb_speed_of_rank(&ranks[rank]) / median;
        ranks[rank].is_slow = xb_is_slow_rank(&ranks[rank], &test);
        xb_json_add(each, NULL, describe_rank(entry, placement, &ranks[rank]));
        chosen = priority_of(&ranks[rank], median) > priority_of(&ranks[chosen], median) ? rank : chosen;
    }
    cJSON *whole = cJSON_Duplicate(cJSON_GetArrayItem(entries, chosen), true);
    if (chosen > 0) /* only rank 0 hashes files */
        copy_member(whole, "input_sha256", entries->child, "input_sha256");
    each = xb_json_add(whole, "each", each);
    if (xb_find_possibly_slow_rank(ranks, count, slow_margin))
        xb_json_add_text(xb_json_get(whole, "flags"), NULL, "scattered");
    if (!isnan(median) && ranks[chosen].status != XB_CASE_VALID) { /* it works on other ranks, so name this one */
        xb_error reason;
        xb_error_set(&reason, "rank %d on %s: %s", chosen, xb_json_text(cJSON_GetArrayItem(each, chosen), "host"),
                     xb_json_text(whole, "reason"));
        xb_json_replace(whole, "reason", cJSON_CreateString(reason.message));
    }
    return whole;
}

xb_status xb_merge_entries(cJSON **entry, const cJSON *record, double slow_margin, xb_error *error) {
    char *text = NULL;
    cJSON *entries = NULL;
    xb_status status = xb_agree_in_world(xb_json_print(*entry, &text, error), error);
    cJSON_Delete(*entry);
    *entry = NULL;
    if (status == XB_OK)
        status = gather_entries(text, &entries, error);
    free(text);
    size_t count = 0;
    xb_figures *ranks = entries ? xb_view_figures(entries, &count) : NULL;
    *entry = merge(entries, ranks, count, record, slow_margin);
    cJSON_free(ranks);
    cJSON_Delete(entries);
    XB_TRY(status);
    return xb_agree_in_world(*entry || !xb_is_root() ? XB_OK : XB_OUT_OF_MEMORY(error), error);
}

/* Counts a slow case in `listed`, the rank's element of the list or NULL. A new worst case moves it to the end. */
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

cJSON *xb_list_slow_ranks(const xb_run_view *run) {
    const size_t ranks = (size_t)run->ranks;
    cJSON *list = cJSON_CreateArray();
    cJSON **listed = cJSON_malloc(ranks * sizeof(cJSON *)); /* xb_json_check_memory reports a failure */
    if (!listed)
        return list;
    memset(listed, 0, ranks * sizeof(cJSON *));
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(run->record, "cases")) {
        const cJSON *figures = cJSON_GetArrayItem(xb_json_get(entry, "each"), 0);
        for (size_t rank = 0; figures && rank < ranks; rank++, figures = figures->next)
            if (cJSON_IsTrue(xb_json_get(figures, "slow")))
                listed[rank] = note_slow_case(list, listed[rank], entry, figures);
    }
    cJSON_free(listed);
    return list;
}
