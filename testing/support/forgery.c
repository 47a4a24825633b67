#include "forgery.h"

#include "base/text.h"
#include "result/rating.h"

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
    cJSON_ArrayForEach (item, xb_json_get(entry, "observables")) {
        scale(item, strstr(item->string, "seconds") ? factor : strstr(item->string, "gflops") ? 1 / factor : 1);
    }
}

void slow_down(const cJSON *record, double factor) {
    const cJSON *entry;
    cJSON_ArrayForEach (entry, xb_json_get(record, "cases")) {
        slow_down_case(entry, factor);
    }
    xb_json_replace((cJSON *)record, "ratings", xb_list_ratings(record));
}

void write_sealed(const char *path, const cJSON *record) {
    char *text;
    assert_ok(xb_json_print_sealed(record, &text, &last_error));
    write_file(path, text);
    free(text);
}
