#include "result/matching.h"

#include "base/array.h"
#include "base/text.h"
#include "comm/process_grid.h"
#include "measure/benchmark.h"

#include <stdlib.h>

static void add_setting(xb_case_name *name, const char *key, const char *value) {
    char setting[400];
    xb_print(setting, sizeof setting, "%s%s%s", key, key[0] ? "=" : "",
             value[0] == '/' ? strrchr(value, '/') + 1 : value);
    xb_list_add(name->text, sizeof name->text, " ", setting);
}

static bool is_listed(const xb_key *keys, const char *name) {
    while (keys->name && strcmp(keys->name, name) != 0)
        keys++;
    return keys->name != NULL;
}

xb_case_name xb_name_case(const cJSON *entry, const char *left_out) {
    static const xb_key no_keys[] = {{0}};
    const cJSON *parameters = xb_json_get(entry, "parameters"), *parameter;
    const xb_benchmark *benchmark;
    xb_case_name name;
    xb_print(name.text, sizeof name.text, "%.100s", xb_json_text(entry, "benchmark"));
    const xb_key *keys = xb_find_benchmark(name.text, &benchmark, &(xb_error){""}) == XB_OK ? benchmark->keys : no_keys;
    for (const xb_key *key = keys; key->name; key++) {
        const char *value = xb_json_text(parameters, key->name);
        const bool is_bare = key < keys + 2 && key->parse != xb_parse_count;
        if (value[0] && key->parse != xb_parse_process_grid && key->parse != xb_parse_duration &&
            !(left_out && strcmp(key->name, left_out) == 0) && (key < keys + 2 || strcmp(value, key->fallback) != 0))
            add_setting(&name, is_bare ? "" : key->name, value);
    }
    cJSON_ArrayForEach (parameter, parameters) {
        if (!is_listed(keys, parameter->string))
            add_setting(&name, parameter->string, parameter->valuestring);
    }
    return name;
}

xb_status xb_list_cases(xb_case_list *list, const cJSON *record, const char *backend, size_t source, xb_error *error) {
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        if (!xb_json_is(entry, "backend", backend))
            continue;
        XB_TRY(XB_MAKE_ROOM(list->cases, list->count, list->room, error));
        char *name = strdup(cJSON_IsTrue(xb_json_get(entry, "ceiling")) ? "stream.triad, the ceiling"
                                                                        : xb_name_case(entry, NULL).text);
        if (!name)
            return XB_OUT_OF_MEMORY(error);
        list->cases[list->count] = (xb_listed_case){entry, name, source, .order = list->count};
        list->count++;
    }
    return XB_OK;
}

static int compare_sizes(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int by_name(const void *a, const void *b) {
    const xb_listed_case *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    order = order ? order : compare_sizes(first->namesakes_before, second->namesakes_before);
    return order ? order : compare_sizes(first->order, second->order);
}

static int by_match(const void *a, const void *b) {
    const xb_listed_case *first = a, *second = b;
    const int order = compare_sizes(first->match, second->match);
    return order ? order : compare_sizes(first->order, second->order);
}

void xb_match_cases(xb_case_list *list) {
    if (list->count == 0)
        return;
    xb_listed_case *const cases = list->cases, *const end = cases + list->count;
    qsort(cases, list->count, sizeof *cases, by_name);
    for (xb_listed_case *c = cases + 1; c < end; c++)
        if (c->source == c[-1].source && strcmp(c->name, c[-1].name) == 0)
            c->namesakes_before = c[-1].namesakes_before + 1;
    qsort(cases, list->count, sizeof *cases, by_name);
    for (xb_listed_case *c = cases; c < end; c++) {
        const bool continues =
            c > cases && c->namesakes_before == c[-1].namesakes_before && strcmp(c->name, c[-1].name) == 0;
        c->match = continues ? c[-1].match : c->order;
    }
    qsort(cases, list->count, sizeof *cases, by_match);
}

xb_match xb_next_match(const xb_case_list *list, xb_match previous) {
    xb_match next = {previous.end ? previous.end : list->cases, NULL};
    for (next.end = next.first;
         next.end && next.end < list->cases + list->count && next.end->match == next.first->match;)
        next.end++;
    return next;
}

void xb_free_case_list(xb_case_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->cases[i].name);
    free(list->cases);
    *list = (xb_case_list){0};
}
