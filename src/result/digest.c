#include "result/digest.h"

#include "base/text.h"
#include "result/limits.h"

#include <stdlib.h>
#include <string.h>

static void hash_text(xb_sha256 *hash, const char *text) {
    xb_sha256_add(hash, text, strlen(text));
}

static void hash_string(xb_sha256 *hash, const char *string) {
    static const char special[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    hash_text(hash, "\"");
    for (; *string; string++) {
        const char *found = strchr(special, *string);
        char spelt[8] = {*string};
        if (found)
            spelt[0] = '\\', spelt[1] = letters[found - special];
        else if ((unsigned char)*string < ' ')
            xb_print(spelt, sizeof spelt, "\\u%04x", (unsigned)*string);
        hash_text(hash, spelt);
    }
    hash_text(hash, "\"");
}

/* Returns false if there is no memory. */
/* NOLINTNEXTLINE(misc-no-recursion): as deep as the document */
static bool hash_item(xb_sha256 *hash, const cJSON *item, const char *left_out) {
    bool is_whole = true;
    if (cJSON_IsObject(item)) {
        xb_member *members = xb_json_sorted_members(item);
        const char *separator = "";
        hash_text(hash, "{");
        for (const xb_member *member = members; member && member->key; member++) {
            if (left_out && strcmp(member->key, left_out) == 0)
                continue;
            hash_text(hash, separator);
            hash_string(hash, member->key);
            hash_text(hash, ":");
            is_whole &= hash_item(hash, member->value, NULL);
            separator = ",";
        }
        hash_text(hash, "}");
        is_whole &= members != NULL;
        free(members);
    } else if (cJSON_IsArray(item)) {
        hash_text(hash, "[");
        for (const cJSON *child = item->child; child; child = child->next) {
            is_whole &= hash_item(hash, child, NULL);
            hash_text(hash, child->next ? "," : "");
        }
        hash_text(hash, "]");
    } else if (cJSON_IsString(item)) {
        hash_string(hash, item->valuestring);
    } else if (cJSON_IsNumber(item)) {
        hash_text(hash, xb_json_digits(item).text);
    } else {
        hash_text(hash, cJSON_IsTrue(item) ? "true" : cJSON_IsFalse(item) ? "false" : "null");
    }
    return is_whole;
}

xb_status xb_json_digest(const cJSON *document, xb_digest *digest, xb_error *error) {
    xb_sha256 hash = xb_sha256_start();
    if (!hash_item(&hash, document, "sha256"))
        return XB_OUT_OF_MEMORY(error);
    *digest = xb_sha256_finish(&hash);
    return XB_OK;
}

xb_status xb_json_print_sealed(const cJSON *document, char **text, xb_error *error) {
    xb_digest digest;
    XB_TRY(xb_json_digest(document, &digest, error));
    cJSON *sealed = cJSON_CreateObject();
    for (cJSON *member = document->child; member; member = member->next)
        if (strcmp(member->string, "sha256") != 0)
            cJSON_AddItemReferenceToObject(sealed, member->string, member);
    xb_json_add_text(sealed, "sha256", digest.hex);
    const xb_status status = sealed ? xb_json_print(sealed, text, error) : XB_OUT_OF_MEMORY(error);
    cJSON_Delete(sealed);
    XB_TRY(status);
    xb_error excess;
    if (xb_json_check_size(xb_json_size_of(*text), &excess) == XB_OK)
        return XB_OK;
    free(*text);
    *text = NULL;
    return XB_FAIL(error, XB_FAILED, "the result would hold %s", excess.message);
}
