/* cJSON with exact numbers, and valid UTF-8. */
#ifndef XB_BASE_JSON_H
#define XB_BASE_JSON_H

#include "base/text.h"

#include <cjson/cJSON.h>
#include <stdbool.h>

/* Call once, first. cJSON drops what it cannot allocate; from then on printing fails instead. */
void xb_json_watch_allocations(void);

/* Fails if cJSON, or a function here, has ever lacked memory. */
xb_status xb_json_check_memory(xb_error *error);

/* Adds to an object, or with a NULL key to an array. An absent parent frees the item. Returns the item or NULL. */
cJSON *xb_json_add(cJSON *parent, const char *key, cJSON *item);

/* Puts the item in the place of the member with this key, or else at the end. */
void xb_json_replace(cJSON *object, const char *key, cJSON *item);

/* NULL, and numbers that are not finite, become null. Bytes that are not UTF-8 become '?'. */
void xb_json_add_text(cJSON *parent, const char *key, const char *text);
void xb_json_add_number(cJSON *parent, const char *key, double number);

/* A member's value; "" or NaN if it is absent or of another type. */
const char *xb_json_text(const cJSON *object, const char *key);
double xb_json_number(const cJSON *object, const char *key);

bool xb_json_is(const cJSON *object, const char *key, const char *text);

/* Whether a list holds this string; and the number at an index of a list, or NaN. */
bool xb_json_lists(const cJSON *list, const char *text);
double xb_json_element(const cJSON *list, int index);

/* The numbers of a number, a list or a list of lists, with NaN for all else. NULL if there is no memory. */
double *xb_json_flatten(const cJSON *item, size_t *count);

typedef struct {
    const char *key;
    const cJSON *value;
} xb_member;

/* An object's members, sorted bytewise and ending with a null key. NULL if there is no memory. The caller frees it. */
xb_member *xb_json_sorted_members(const cJSON *object);

static inline cJSON *xb_json_get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* A number with all its 17 digits. */
xb_string xb_json_digits(const cJSON *number);

/* Prints a document, indented. The caller frees the text. */
xb_status xb_json_print(const cJSON *document, char **text, xb_error *error);

#endif
