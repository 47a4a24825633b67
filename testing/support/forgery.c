#include "forgery.h"

#include "base/text.h"
#include "result/digest.h"
#include "result/record.h"
#include "result/slow_ranks.h"

const cJSON *run_tiny_rated(const char *options, const char *path) {
    expect_exit(0,
                XBENCH " decks rated | sed 's/16^4/4^4/; s/[34][028]^4/4^3x6/; s/256^3/8x8x16/; s/64^3/8^3/; "
                       "s/594x514/8x8/; s/64x64/4x4/; s/\\([05]\\)s$/\\1ms/' | " TINY_XBENCH
                       " run - --set run.ceiling=off --set run.tuning=off --set run.sample_time=100us "
                       "--set run.slow_margin=99%% %s --out %s",
                options, path);
    return parse_file(path);
}

cJSON *json_at(const cJSON *root, const char *path) {
    char steps[256];
    xb_print(steps, sizeof steps, "%s", path);
    cJSON *item = (cJSON *)root;
    for (char *rest = path[0] ? steps : NULL; rest;) {
        const char *step = strsep(&rest, "/");
        item = cJSON_IsArray(item) ? cJSON_GetArrayItem(item, (int)strtol(step, NULL, 10)) : xb_json_get(item, step);
        EXPECT(item, "there is no %s", path);
    }
    return item;
}

double number_at(const cJSON *root, const char *path) {
    return cJSON_GetNumberValue(json_at(root, path));
}

const char *text_at(const cJSON *root, const char *path) {
    EXPECT(cJSON_IsString(json_at(root, path)), "%s is no string", path);
    return json_at(root, path)->valuestring;
}

void change(const cJSON *root, const char *path, const char *json) {
    char above[256];
    const char *slash = strrchr(path, '/');
    xb_print(above, sizeof above, "%.*s", slash ? (int)(slash - path) : 0, path);
    cJSON *parent = json_at(root, above), *value = json ? cJSON_Parse(json) : NULL;
    EXPECT(value || !json, "%s is not JSON", json);
    if (!value)
        cJSON_Delete(cJSON_DetachItemViaPointer(parent, json_at(root, path)));
    else if (cJSON_IsArray(parent))
        cJSON_ReplaceItemViaPointer(parent, json_at(root, path), value);
    else
        xb_json_replace(parent, slash ? slash + 1 : path, value);
}

void edit_deck(const cJSON *record, const char *old, const char *replacement) {
    const char *deck = text_at(record, "deck"), *at = strstr(deck, old);
    EXPECT(at, "no '%s' in:\n%s", old, deck);
    xb_text edited = {0};
    xb_text_printf(&edited, "%.*s%s%s", (int)(at - deck), deck, replacement, at + strlen(old));
    xb_json_replace((cJSON *)record, "deck", cJSON_CreateString(edited.data));
    free(edited.data);
}

/* NOLINTNEXTLINE(misc-no-recursion): into lists */
static void scale(cJSON *item, double factor) {
    if (cJSON_IsNumber(item))
        item->valuedouble *= factor;
    for (cJSON *child = item ? item->child : NULL; child; child = child->next)
        scale(child, factor);
}

void slow_down_case(const cJSON *entry, double factor) {
    cJSON *seconds = xb_json_get(entry, "seconds"), *item;
    scale(seconds, factor);
    scale(xb_json_get(seconds, "variance"), factor);
    cJSON_SetNumberValue(xb_json_get(seconds, "runs_per_sample"),
                         round(xb_json_number(seconds, "runs_per_sample") / factor));
    cJSON_ArrayForEach (item, entry) {
        if (strstr(item->string, "gflops") || strstr(item->string, "gbytes_per_second"))
            scale(item, 1 / factor);
    }
    cJSON_ArrayForEach (item, cJSON_GetArrayItem(xb_json_get(entry, "series"), 0)) {
        scale(item, strstr(item->string, "seconds") ? factor : 1);
    }
    cJSON_ArrayForEach (item, xb_json_get(entry, "observables")) {
        scale(item, strstr(item->string, "seconds") ? factor : strstr(item->string, "gflops") ? 1 / factor : 1);
    }
}

static void replace_list(const cJSON *record, const char *key, cJSON *(*make_list)(const xb_run_view *)) {
    xb_run_view run;
    assert_ok(xb_view_run(record, &run, &last_error));
    xb_json_replace((cJSON *)record, key, make_list(&run));
    xb_free_run_view(&run);
}

void rate_again(const cJSON *record) {
    replace_list(record, "ratings", xb_list_ratings);
}

void slow_down(const cJSON *record, double factor) {
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        slow_down_case(entry, factor);
    }
    rate_again(record);
}

static cJSON *run_on_rank(const cJSON *entry, double factor) {
    cJSON *own = cJSON_Duplicate(entry, true);
    if (!cJSON_IsTrue(xb_json_get(entry, "ceiling"))) {
        slow_down_case(own, factor);
        scale(xb_json_get(own, "fraction_of_triad"), 1 / factor);
    }
    return own;
}

/* Returns the median rank's entry, with `each`. */
static cJSON *spread_case(const cJSON *entry, int index, int ranks, double (*factor)(int, int)) {
    cJSON *each = cJSON_CreateArray(), *whole = NULL, *own;
    for (int rank = 0; rank < ranks; rank++)
        xb_json_add(each, NULL, run_on_rank(entry, factor(rank, index)));
    xb_rank_test test;
    size_t count;
    xb_figures *figures = xb_view_figures(each, &count);
    assert_ok(xb_make_rank_test(figures, count, 0.05, &test, &last_error));
    int rank = 0;
    cJSON_ArrayForEach (own, each) {
        if (!whole && xb_speed_of_rank(&figures[rank]) == test.pace.median)
            whole = cJSON_Duplicate(own, true);
        xb_json_add_number(own, "rank", rank);
        change(own, "host", "\"node\""), change(own, "uuid", "null"), change(own, "pci_address", "null");
        xb_json_add_number(own, "rating_gflops", xb_json_number(json_at(own, "observables"), "rating_gflops"));
        xb_json_add_number(own, "fraction_of_median", xb_speed_of_rank(&figures[rank]) / test.pace.median);
        change(own, "slow", xb_is_slow_rank(&figures[rank++], &test) ? "true" : "false");
    }
    cJSON_free(figures);
    xb_json_add(whole, "each", each);
    return whole;
}

void spread_over_ranks(const cJSON *record, int ranks, double (*factor)(int rank, int case_index)) {
    change(record, "mode", "\"each\"");
    change(record, "settings/mode", "\"each\"");
    edit_deck(record, "mode = coupled", "mode = each");
    change(record, "system/ranks", "[]");
    for (int rank = 0; rank < ranks; rank++) {
        cJSON *place = cJSON_Parse("{\"host\": \"node\", \"node_rank\": 0, \"threads\": 1, \"affinity\": null, "
                                   "\"shares_cores\": false, \"devices\": []}");
        xb_json_add_number(xb_json_add(json_at(record, "system/ranks"), NULL, place), "rank", rank);
    }
    for (int i = 0; i < case_count(record); i++)
        cJSON_ReplaceItemInArray(json_at(record, "cases"), i, spread_case(case_at(record, i), i, ranks, factor));
    replace_list(record, "slow_ranks", xb_list_slow_ranks);
    rate_again(record);
}

void write_sealed(const char *path, const cJSON *record) {
    char *text;
    assert_ok(xb_json_print_sealed(record, &text, &last_error));
    write_file(path, text);
    free(text);
}
