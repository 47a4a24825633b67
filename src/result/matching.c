#include "result/matching.h"

#include "base/array.h"
#include "base/integer.h"
#include "base/text.h"
#include "deck/process_grid_key.h"
#include "deck/transport_key.h"
#include "result/parameters.h"
#include "result/scaling.h"

#include <stdlib.h>

enum {
    INPUT_TAG_BYTES = 40,
    TRANSPORT_TAG_BYTES = 32,
    RANKS_TAG_BYTES = 64,
    TRANSPORT_KINDS = XB_UNKNOWN_TRANSPORT + 1
};

static void add_setting(xb_case_name *name, const char *key, const char *value, const char *digest) {
    const char *shown = value[0] != '/' ? value : digest[0] ? digest : strrchr(value, '/') + 1;
    xb_list_add(name->text, sizeof name->text, " ", xb_format("%s%s%s", key, key[0] ? "=" : "", shown).text);
}

xb_case_name xb_name_case(const xb_case_view *c, const char *left_out, const cJSON *digests) {
    const cJSON *parameters = c->parameters, *parameter;
    const xb_key *keys = c->definition ? c->definition->keys : NULL;
    xb_case_name name;
    xb_print(name.text, sizeof name.text, "%.100s", c->benchmark);
    for (const xb_key *key = keys; key && key->name; key++) {
        const char *value = xb_json_text(parameters, key->name);
        const bool is_bare = key < keys + 2 && key->parse != xb_parse_count;
        if (value[0] && xb_parameter_applied(c->definition, parameters, key->name) &&
            key->parse != xb_parse_process_grid && key->parse != xb_parse_duration &&
            key->parse != xb_parse_transport && !(left_out && strcmp(key->name, left_out) == 0) &&
            (key < keys + 2 || strcmp(value, key->default_text) != 0))
            add_setting(&name, is_bare ? "" : key->name, value, xb_json_text(digests, key->name));
    }
    cJSON_ArrayForEach (parameter, parameters) {
        if (!xb_find_key(c->definition, parameter->string))
            add_setting(&name, parameter->string, parameter->valuestring, xb_json_text(digests, parameter->string));
    }
    return name;
}

static void tag_transport(const xb_listed_case *c, char *name, size_t size) {
    if (c->names_transport)
        xb_list_add(name, size, " ", xb_format("transport=%.20s", c->view->transport).text);
}

static void tag_ranks(const xb_listed_case *c, char *name, size_t size) {
    if (c->names_ranks)
        xb_list_add(name, size, " ", xb_name_ranks(c->view).text);
}

xb_case_name xb_name_matched_case(const xb_listed_case *c, const char *left_out) {
    xb_case_name name = xb_name_case(c->view, left_out, NULL);
    tag_ranks(c, name.text, sizeof name.text);
    tag_transport(c, name.text, sizeof name.text);
    return name;
}

static bool lacks_digest(const xb_case_view *c) {
    const cJSON *parameter;
    cJSON_ArrayForEach (parameter, c->parameters) {
        if (parameter->valuestring[0] == '/' && !xb_json_text(c->input_digests, parameter->string)[0])
            return true;
    }
    return false;
}

/* A case that every rank ran by itself has one device's figures, however many there were. So it matches a single
   rank's, unless its run has other modes to tell it from. */
static xb_string key_of_ranks(const xb_case_view *c, bool mixes_modes) {
    if (c->each_count > 1 && mixes_modes)
        return xb_format("%s", c->mode);
    return c->each_count > 1 ? xb_name_ranks(&(xb_case_view){.ranks = 1, .mode = "coupled", .scaling = c->scaling})
                             : xb_name_ranks(c);
}

/* One allocation holds the name, room for its tags, and the key. */
static xb_status name_listed_case(xb_listed_case *c, bool mixes_modes, xb_error *error) {
    xb_case_name name = {XB_CEILING ", the ceiling"}, key = name;
    if (!c->view->is_ceiling) {
        name = xb_name_case(c->view, NULL, NULL);
        key = xb_name_case(c->view, NULL, c->view->input_digests);
        c->lacks_digest = lacks_digest(c->view);
    }
    if (c->lacks_digest)
        xb_print(key.text, sizeof key.text, "%.17g %.17g %s", c->view->figures.flops, c->view->figures.bytes,
                 name.text);
    const xb_string ranks = key_of_ranks(c->view, mixes_modes);
    const size_t name_bytes = strlen(name.text) + INPUT_TAG_BYTES + TRANSPORT_TAG_BYTES + RANKS_TAG_BYTES,
                 key_bytes = strlen(key.text) + strlen(ranks.text) + 2;
    c->name = malloc(name_bytes + key_bytes);
    if (!c->name)
        return XB_OUT_OF_MEMORY(error);
    xb_print(c->name, name_bytes, "%s", name.text);
    xb_print(c->name + name_bytes, key_bytes, "%s %s", key.text, ranks.text);
    c->key = c->name + name_bytes;
    return XB_OK;
}

xb_status xb_list_cases(xb_case_list *list, const xb_run_view *run, const char *backend, size_t source,
                        xb_error *error) {
    bool mixes_modes = false;
    for (size_t i = 1; i < run->case_count; i++)
        mixes_modes |= strcmp(run->cases[i].mode, run->cases->mode) != 0;
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++) {
        if (strcmp(c->backend, backend) != 0)
            continue;
        XB_TRY(XB_MAKE_ROOM(list->cases, list->count, list->room, error));
        list->cases[list->count] = (xb_listed_case){.view = c, .source = source, .order = list->count};
        XB_TRY(name_listed_case(&list->cases[list->count], mixes_modes, error));
        list->count++;
    }
    return XB_OK;
}

static int compare_work(const xb_listed_case *first, const xb_listed_case *second) {
    const xb_figures *a = &first->view->figures, *b = &second->view->figures;
    return a->flops != b->flops ? XB_COMPARE(a->flops, b->flops) : XB_COMPARE(a->bytes, b->bytes);
}

static int by_name_and_work(const void *a, const void *b) {
    const xb_listed_case *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    order = order ? order : compare_work(first, second);
    order = order ? order : first->lacks_digest - second->lacks_digest;
    return order ? order : XB_COMPARE(first->order, second->order);
}

static void tag_input(xb_listed_case *c) {
    const cJSON *digests = c->view->input_digests;
    const char *digest = digests && !c->lacks_digest ? cJSON_GetStringValue(digests->child) : NULL;
    char *tag = c->name + strlen(c->name);
    if (digest)
        xb_print(tag, INPUT_TAG_BYTES, " [sha256 %.8s]", digest);
    else
        xb_print(tag, INPUT_TAG_BYTES, " [%.15g bytes a run]", c->view->figures.bytes);
    c->has_other_inputs = true;
}

/* Among cases of one name, those without a digest take the key of the first that has their work. */
static void settle_keys(xb_listed_case *cases, size_t count) {
    qsort(cases, count, sizeof *cases, by_name_and_work);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool keys_differ = false;
        for (size_t leader = first; end < count && strcmp(cases[end].name, cases[first].name) == 0; end++) {
            leader = compare_work(&cases[leader], &cases[end]) == 0 ? leader : end;
            cases[end].key = cases[cases[end].lacks_digest ? leader : end].key;
            keys_differ |= strcmp(cases[end].key, cases[first].key) != 0;
        }
        for (size_t i = first; i < end && keys_differ; i++)
            tag_input(&cases[i]);
    }
}

static int by_key(const void *a, const void *b) {
    const xb_listed_case *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    order = order ? order : XB_COMPARE(first->lane, second->lane);
    order = order ? order : XB_COMPARE(first->repeat, second->repeat);
    return order ? order : XB_COMPARE(first->order, second->order);
}

/* The lanes of one key, each with the transport of the case that opened it. */
typedef struct {
    int transports[TRANSPORT_KINDS];
    size_t count;
} lanes;

/* For the cases of one source. A transport takes the lane of its own name, or else the first that is left. */
static void take_lanes(xb_listed_case *first, const xb_listed_case *end, lanes *open) {
    size_t lane_of[TRANSPORT_KINDS];
    bool is_taken[TRANSPORT_KINDS] = {0}, has_lane[TRANSPORT_KINDS] = {0};
    for (int takes_any = 0; takes_any < 2; takes_any++)
        for (xb_listed_case *c = first; c < end; c++) {
            const int kind = xb_find_transport(c->view->transport);
            size_t lane = 0;
            while (lane < open->count && (is_taken[lane] || (!takes_any && open->transports[lane] != kind)))
                lane++;
            if (!has_lane[kind] && (takes_any || lane < open->count)) {
                if (lane == open->count)
                    open->transports[open->count++] = kind;
                is_taken[lane] = has_lane[kind] = true;
                lane_of[kind] = lane;
            }
            c->lane = has_lane[kind] ? lane_of[kind] : 0;
        }
}

/* The cases are in the order of their keys, and then of their sources. */
static void settle_lanes(xb_listed_case *cases, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        lanes open = {0};
        for (size_t start = first; start < count && strcmp(cases[start].key, cases[first].key) == 0; start = end) {
            while (end < count && cases[end].source == cases[start].source &&
                   strcmp(cases[end].key, cases[first].key) == 0)
                end++;
            take_lanes(cases + start, cases + end, &open);
        }
        for (xb_listed_case *c = cases + first; c < cases + end; c++) {
            c->names_transport = open.count > 1;
            tag_transport(c, c->name, strlen(c->name) + TRANSPORT_TAG_BYTES);
        }
    }
}

static bool have_same_lane(const xb_listed_case *a, const xb_listed_case *b) {
    return a->lane == b->lane && strcmp(a->key, b->key) == 0;
}

static int by_match(const void *a, const void *b) {
    const xb_listed_case *first = a, *second = b;
    const int order = XB_COMPARE(first->match, second->match);
    return order ? order : XB_COMPARE(first->order, second->order);
}

static void name_ranks_if_mixed(xb_listed_case *cases, size_t count) {
    bool is_mixed = false;
    for (size_t i = 1; i < count; i++)
        is_mixed |= !xb_have_same_ranks(cases[i].view, cases->view);
    for (xb_listed_case *c = cases; c < cases + count; c++) {
        c->names_ranks = is_mixed;
        tag_ranks(c, c->name, strlen(c->name) + RANKS_TAG_BYTES);
    }
}

void xb_match_cases(xb_case_list *list) {
    if (list->count == 0)
        return;
    xb_listed_case *const cases = list->cases, *const end = cases + list->count;
    name_ranks_if_mixed(cases, list->count);
    settle_keys(cases, list->count);
    qsort(cases, list->count, sizeof *cases, by_key);
    settle_lanes(cases, list->count);
    qsort(cases, list->count, sizeof *cases, by_key);
    for (xb_listed_case *c = cases + 1; c < end; c++)
        if (c->source == c[-1].source && have_same_lane(c, c - 1))
            c->repeat = c[-1].repeat + 1;
    qsort(cases, list->count, sizeof *cases, by_key);
    for (xb_listed_case *c = cases; c < end; c++) {
        const bool continues = c > cases && c->repeat == c[-1].repeat && have_same_lane(c, c - 1);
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
