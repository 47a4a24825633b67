/* Which backends are set against each other, and the verdict on them all. */
#include "analysis/compare/comparison.h"

#include "analysis/compare/interval.h"
#include "base/text.h"

#include <string.h>

typedef struct {
    const char *names[XB_MAX_RESULT_DEVICES];
    size_t count;
    bool is_paired[XB_MAX_RESULT_DEVICES];
} backend_list;

static size_t place_in(const backend_list *list, const char *name) {
    size_t place = 0;
    while (place < list->count && strcmp(list->names[place], name) != 0)
        place++;
    return place;
}

/* Lists all the backends of a side, or the one that it names. */
static xb_status list_backends(xb_side side, backend_list *list, xb_error *error) {
    char all[256] = "";
    *list = (backend_list){0};
    for (size_t i = 0; i < side.results->count; i++) {
        const xb_run_view *run = &side.results->results[i].run;
        for (size_t d = 0; d < run->device_count; d++) {
            const char *name = run->devices[d].backend;
            if (list->count < XB_MAX_RESULT_DEVICES && place_in(list, name) == list->count) {
                list->names[list->count++] = name;
                xb_list_add(all, sizeof all, ", ", name);
            }
        }
    }
    if (side.backend && place_in(list, side.backend) == list->count)
        return XB_FAIL(error, XB_BAD_INPUT, "--backends: %s has no backend '%s', but %s", side.results->results->path,
                       side.backend, all);
    if (side.backend)
        *list = (backend_list){.names = {side.backend}, .count = 1};
    return XB_OK;
}

/* The same backend if A has it, or else A's first that B lacks. The count if there is neither. */
static size_t partner_of(const char *backend, const backend_list *a, const backend_list *b) {
    size_t place = place_in(a, backend);
    for (size_t i = 0; i < a->count && place == a->count; i++)
        place = place_in(b, a->names[i]) == b->count ? i : place;
    return place;
}

static cJSON *list_unpaired(const backend_list *list, bool is_within) {
    cJSON *unpaired = cJSON_CreateArray();
    for (size_t i = 0; i < list->count && !is_within; i++)
        if (!list->is_paired[i])
            xb_json_add_text(unpaired, NULL, list->names[i]);
    return unpaired;
}

static xb_status compare_backends(const xb_question *question, cJSON *comparison, xb_error *error) {
    backend_list a, b;
    XB_TRY(list_backends(question->a, &a, error));
    XB_TRY(list_backends(question->b, &b, error));
    const bool is_within = question->a.results == question->b.results && !question->a.backend;
    if (is_within && b.count < 2)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s has only one backend, so name a second file or folder to compare it with",
                       question->a.results->results->path);
    if (question->a.results == question->b.results && question->a.backend && question->b.backend &&
        strcmp(question->a.backend, question->b.backend) == 0)
        return XB_FAIL(error, XB_BAD_INPUT, "--backends: with one file or folder, name two, as in cuda,opencl");
    cJSON *pairs = xb_json_add(comparison, "pairs", cJSON_CreateArray());
    for (size_t i = is_within; i < b.count; i++) {
        const size_t partner = is_within ? 0 : partner_of(b.names[i], &a, &b);
        if (partner == a.count)
            continue;
        const xb_question pair = {
            {question->a.results, a.names[partner]}, {question->b.results, b.names[i]}, question->margin};
        XB_TRY(xb_compare_pair(&pair, xb_json_add(pairs, NULL, cJSON_CreateObject()), error));
        a.is_paired[partner] = b.is_paired[i] = true;
    }
    xb_json_add(comparison, "only_in_a", list_unpaired(&a, is_within));
    xb_json_add(comparison, "only_in_b", list_unpaired(&b, is_within));
    return XB_OK;
}

/* Only the cases of `backend` count, unless it is NULL. */
static bool has_status(const xb_run_view *run, const char *backend, xb_case_status status) {
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        if (c->figures.status == status && (!backend || strcmp(c->backend, backend) == 0))
            return true;
    return false;
}

/* A run that reached its end is complete for a backend on which no case failed. */
static bool is_incomplete(const xb_run_view *run, const char *backend) {
    const bool has_ended = !run->stopped[0] && (double)run->case_count == run->planned_cases;
    return has_ended && run->status_counts[XB_CASE_FAILED] ? has_status(run, backend, XB_CASE_FAILED)
                                                           : !run->is_complete;
}

typedef enum { INCOMPLETE, INVALID, OTHER_RULES, FAULTS } fault_kind;
static const char *const fault_names[FAULTS] = {"incomplete", "invalid", "rated under other rules"};

/* Those of the first rated file, or NULL. */
static const xb_rules *first_rules(const xb_question *question) {
    const xb_collection *const sides[] = {question->a.results, question->b.results};
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side]->count; i++)
            if (sides[side]->results[i].run.is_rated)
                return sides[side]->results[i].run.rules;
    return NULL;
}

static bool has_fault(const xb_run_view *run, const char *backend, const xb_rules *rules, fault_kind kind) {
    return kind == INCOMPLETE ? is_incomplete(run, backend)
           : kind == INVALID  ? has_status(run, backend, XB_CASE_INVALID)
                              : run->is_rated && run->rules != rules;
}

static void add_faults(cJSON *faults, xb_side side, const xb_rules *rules, const char *letter) {
    for (fault_kind kind = INCOMPLETE; kind < FAULTS; kind++) {
        cJSON *files = NULL;
        for (size_t i = 0; i < side.results->count; i++) {
            if (!has_fault(&side.results->results[i].run, side.backend, rules, kind))
                continue;
            if (!files) {
                cJSON *fault = xb_json_add(faults, NULL, cJSON_CreateObject());
                xb_json_add_text(fault, "side", letter);
                xb_json_add_text(fault, "fault", fault_names[kind]);
                files = xb_json_add(fault, "files", cJSON_CreateArray());
            }
            xb_json_add_text(files, NULL, side.results->results[i].path);
        }
    }
}

bool xb_shares_backend(const cJSON *comparison) {
    const cJSON *pair;
    cJSON_ArrayForEach (pair, xb_json_get(comparison, "pairs")) {
        if (xb_json_is(xb_json_get(pair, "a"), "backend", xb_json_text(xb_json_get(pair, "b"), "backend")))
            return true;
    }
    return false;
}

/* The verdict is the worst among the cases that count, in the order of xb_verdict. A side with a fault gets none. */
static void add_verdict(cJSON *comparison) {
    double counts[XB_VERDICTS] = {0};
    const cJSON *pair, *row;
    bool has_gap = cJSON_GetArraySize(xb_json_get(comparison, "only_in_a")) > 0 && !xb_shares_backend(comparison);
    bool has_slow_rank = false;
    cJSON_ArrayForEach (pair, xb_json_get(comparison, "pairs")) {
        has_gap |= xb_json_number(xb_json_get(pair, "geometric_mean"), "cases") == 0;
        has_slow_rank |= xb_json_number(xb_json_get(pair, "b"), "slow_ranks") > 0;
        cJSON_ArrayForEach (row, xb_json_get(pair, "cases")) {
            for (int verdict = 0; verdict < XB_VERDICTS; verdict++)
                counts[verdict] +=
                    cJSON_IsTrue(xb_json_get(row, "counts")) && xb_json_is(row, "verdict", xb_verdict_names[verdict]);
        }
    }
    cJSON *totals = xb_json_add(comparison, "tally", cJSON_CreateObject());
    int worst = has_slow_rank ? XB_SLOWER : has_gap ? XB_NOT_COMPARABLE : XB_EQUIVALENT;
    for (int verdict = 0; verdict < XB_VERDICTS; verdict++) {
        xb_json_add_number(totals, xb_verdict_names[verdict], counts[verdict]);
        worst = counts[verdict] > 0 && verdict > worst ? verdict : worst;
    }
    const bool has_faults = cJSON_GetArraySize(xb_json_get(comparison, "faults")) > 0;
    xb_json_add_text(comparison, "verdict", xb_verdict_names[has_faults ? XB_NOT_COMPARABLE : worst]);
}

xb_status xb_compare(const xb_question *question, cJSON **comparison, xb_error *error) {
    *comparison = cJSON_CreateObject();
    xb_json_add_text(*comparison, "format", "xbench-comparison");
    xb_json_add_number(*comparison, "format_version", 1);
    xb_json_add_number(*comparison, "margin", question->margin);
    XB_TRY(compare_backends(question, *comparison, error));
    cJSON *faults = xb_json_add(*comparison, "faults", cJSON_CreateArray());
    add_faults(faults, question->a, first_rules(question), "A");
    add_faults(faults, question->b, first_rules(question), "B");
    add_verdict(*comparison);
    return xb_json_check_memory(error);
}

xb_status xb_outcome_of(const cJSON *comparison) {
    if (xb_json_is(comparison, "verdict", xb_verdict_names[XB_SLOWER]))
        return XB_SLOW;
    const bool is_decided = xb_json_is(comparison, "verdict", xb_verdict_names[XB_EQUIVALENT]) ||
                            xb_json_is(comparison, "verdict", xb_verdict_names[XB_FASTER]);
    return is_decided ? XB_OK : XB_UNDECIDED;
}
