#include "result/json.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool allocation_failed;

static void *watched_malloc(size_t bytes) {
    void *memory = malloc(bytes);
    allocation_failed |= !memory;
    return memory;
}

void xb_json_watch_allocations(void) {
    cJSON_InitHooks(&(cJSON_Hooks){watched_malloc, free});
}

cJSON *xb_json_add(cJSON *parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    return NULL;
}

void xb_json_add_text(cJSON *parent, const char *key, const char *text) {
    const cJSON *item = xb_json_add(parent, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
    if (!item || !text)
        return;
    for (char *at = item->valuestring, *end = at + strlen(at); at < end; at += xb_utf8_length(at, (size_t)(end - at)))
        if (xb_utf8_length(at, (size_t)(end - at)) == 0)
            *at = '?';
}

void xb_json_add_number(cJSON *parent, const char *key, double number) {
    xb_json_add(parent, key, isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

const char *xb_json_text(const cJSON *object, const char *key) {
    const char *text = cJSON_GetStringValue(xb_json_get(object, key));
    return text ? text : "";
}

double xb_json_number(const cJSON *object, const char *key) {
    const cJSON *item = xb_json_get(object, key);
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

/* The member with the least key above `after`, which may be NULL. */
static const cJSON *next_by_key(const cJSON *object, const cJSON *after) {
    const cJSON *next = NULL, *member;
    cJSON_ArrayForEach (member, object) {
        if ((!after || strcmp(member->string, after->string) > 0) &&
            (!next || strcmp(member->string, next->string) < 0))
            next = member;
    }
    return next;
}

/* A copy whose numbers are raw text, because cJSON's own printing changes some doubles. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the document */
static cJSON *printable_copy(const cJSON *item, bool sorted) {
    if (cJSON_IsNumber(item)) {
        char digits[32];
        xb_print(digits, sizeof digits, "%.17g", item->valuedouble + 0.0); /* adding 0 turns -0 into 0 */
        return cJSON_CreateRaw(digits);
    }
    if (!cJSON_IsObject(item) && !cJSON_IsArray(item))
        return cJSON_Duplicate(item, false);
    const bool is_object = cJSON_IsObject(item), by_key = sorted && is_object;
    cJSON *copy = is_object ? cJSON_CreateObject() : cJSON_CreateArray();
    for (const cJSON *child = by_key ? next_by_key(item, NULL) : item->child; child;
         child = by_key ? next_by_key(item, child) : child->next)
        xb_json_add(copy, is_object ? child->string : NULL, printable_copy(child, sorted));
    return copy;
}

static xb_status print_and_delete(cJSON *copy, bool indented, char **text, xb_error *error) {
    *text = indented ? cJSON_Print(copy) : cJSON_PrintUnformatted(copy);
    cJSON_Delete(copy);
    if (*text && !allocation_failed)
        return XB_OK;
    free(*text);
    return XB_OUT_OF_MEMORY(error);
}

xb_status xb_json_digest(const cJSON *document, xb_digest *digest, xb_error *error) {
    cJSON *copy = printable_copy(document, true);
    cJSON_DeleteItemFromObjectCaseSensitive(copy, "sha256");
    char *canonical;
    XB_TRY(print_and_delete(copy, false, &canonical, error));
    xb_sha256 hash = xb_sha256_start();
    xb_sha256_add(&hash, canonical, strlen(canonical));
    *digest = xb_sha256_finish(&hash);
    free(canonical);
    return XB_OK;
}

xb_status xb_json_print_sealed(const cJSON *document, char **text, xb_error *error) {
    xb_digest digest;
    XB_TRY(xb_json_digest(document, &digest, error));
    cJSON *copy = printable_copy(document, false);
    xb_json_add_text(copy, "sha256", digest.hex);
    return print_and_delete(copy, true, text, error);
}
