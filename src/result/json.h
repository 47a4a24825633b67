/* cJSON with exact numbers, valid UTF-8 and a canonical form. */
#ifndef XB_RESULT_JSON_H
#define XB_RESULT_JSON_H

#include "base/error.h"
#include "base/sha256.h"

#include <cjson/cJSON.h>

/* Call once, first. cJSON drops what it cannot allocate; from then on printing fails instead. */
void xb_json_watch_allocations(void);

/* Adds to an object, or with a NULL key to an array. An absent parent frees the item. Returns the item or NULL. */
cJSON *xb_json_add(cJSON *parent, const char *key, cJSON *item);

/* NULL, and numbers that are not finite, become null. Bytes that are not UTF-8 become '?'. */
void xb_json_add_text(cJSON *parent, const char *key, const char *text);
void xb_json_add_number(cJSON *parent, const char *key, double number);

/* "" or NaN if the member is absent or of another type. */
const char *xb_json_text(const cJSON *object, const char *key);
double xb_json_number(const cJSON *object, const char *key);

static inline cJSON *xb_json_get(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

/* Over the document without its member "sha256": keys sorted bytewise, no white space, numbers as %.17g. */
xb_status xb_json_digest(const cJSON *document, xb_digest *digest, xb_error *error);

/* Indented, with the digest as its last member. The caller frees the text. */
xb_status xb_json_print_sealed(const cJSON *document, char **text, xb_error *error);

#endif
