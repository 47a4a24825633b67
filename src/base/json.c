#include "base/json.h"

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

xb_status xb_json_check_memory(xb_error *error) {
    return allocation_failed ? XB_OUT_OF_MEMORY(error) : XB_OK;
}

cJSON *xb_json_add(cJSON *parent, const char *key, cJSON *item) {
    if (key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))
        return item;
    cJSON_Delete(item);
    return NULL;
}

/* The key is handed over, since cJSON would leave the member without one if it could not copy it. */
void xb_json_replace(cJSON *object, const char *key, cJSON *item) {
    cJSON *old = xb_json_get(object, key);
    if (!old || !item) {
        xb_json_add(object, key, item);
        return;
    }
    item->string = old->string;
    old->string = NULL;
    cJSON_ReplaceItemViaPointer(object, old, item);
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

/* cJSON's own NaN may be negative, and would print so. */
static double number_of(const cJSON *item) {
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

double xb_json_number(const cJSON *object, const char *key) {
    return number_of(xb_json_get(object, key));
}

bool xb_json_is(const cJSON *object, const char *key, const char *text) {
    return strcmp(xb_json_text(object, key), text) == 0;
}

bool xb_json_lists(const cJSON *list, const char *text) {
    const cJSON *item;
    cJSON_ArrayForEach (item, list) {
        if (cJSON_IsString(item) && strcmp(item->valuestring, text) == 0)
            return true;
    }
    return false;
}

double xb_json_element(const cJSON *list, int index) {
    return number_of(cJSON_GetArrayItem(list, index));
}

/* Returns how many numbers an item holds, and stores them unless `numbers` is NULL. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the lists */
static size_t gather_numbers(const cJSON *item, double *numbers) {
    if (!cJSON_IsArray(item)) {
        if (numbers)
            *numbers = number_of(item);
        return 1;
    }
    size_t count = 0;
    for (const cJSON *child = item->child; child; child = child->next)
        count += gather_numbers(child, numbers ? numbers + count : NULL);
    return count;
}

double *xb_json_flatten(const cJSON *item, size_t *count) {
    double *numbers = calloc(gather_numbers(item, NULL) + 1, sizeof *numbers);
    *count = numbers ? gather_numbers(item, numbers) : 0;
    return numbers;
}

static int by_key(const void *a, const void *b) {
    return strcmp(((const xb_member *)a)->key, ((const xb_member *)b)->key);
}

xb_member *xb_json_sorted_members(const cJSON *object) {
    xb_member *members = calloc((size_t)cJSON_GetArraySize(object) + 1, sizeof *members);
    size_t count = 0;
    for (const cJSON *child = object ? object->child : NULL; members && child; child = child->next)
        members[count++] = (xb_member){child->string ? child->string : "", child};
    allocation_failed |= !members;
    if (members)
        qsort(members, count, sizeof *members, by_key);
    return members;
}

/* cJSON's own printing changes some doubles. Adding 0 turns -0 into 0. */
xb_string xb_json_digits(const cJSON *number) {
    return xb_format("%.17g", number->valuedouble + 0.0);
}

/* A copy whose numbers are raw text. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the document */
static cJSON *printable_copy(const cJSON *item) {
    if (cJSON_IsNumber(item))
        return cJSON_CreateRaw(xb_json_digits(item).text);
    if (!cJSON_IsObject(item) && !cJSON_IsArray(item))
        return cJSON_Duplicate(item, false);
    cJSON *copy = cJSON_IsObject(item) ? cJSON_CreateObject() : cJSON_CreateArray();
    for (const cJSON *child = item->child; child; child = child->next)
        xb_json_add(copy, cJSON_IsObject(item) ? child->string : NULL, printable_copy(child));
    return copy;
}

xb_status xb_json_print(const cJSON *document, char **text, xb_error *error) {
    cJSON *copy = printable_copy(document);
    *text = cJSON_Print(copy);
    cJSON_Delete(copy);
    if (*text && !allocation_failed)
        return XB_OK;
    free(*text);
    *text = NULL;
    return XB_OUT_OF_MEMORY(error);
}
