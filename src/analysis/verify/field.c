#include "analysis/verify/field.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* Builds differ in which multiplies and adds they fuse, and in their logarithms. */
#define TOLERANCE 1e-9

enum { MAX_NAME_LENGTH = 199 };

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the field */
static xb_string name_of(const xb_field *field) {
    if (!field->parent)
        return (xb_string){""};
    xb_string name = name_of(field->parent);
    xb_list_add(name.text, MAX_NAME_LENGTH + 1, field->key ? "." : "",
                field->key ? field->key : xb_format("[%zu]", field->index).text);
    return name;
}

static xb_string shown(const cJSON *value) {
    if (cJSON_IsNumber(value))
        return xb_format("%.14g", value->valuedouble);
    const char *text = cJSON_GetStringValue(value);
    if (text)
        return xb_format(strchr(text, '\n') ? "a text of several lines" : "\"%.80s\"", text);
    if (cJSON_IsArray(value))
        return xb_format("a list of %d", cJSON_GetArraySize(value));
    if (cJSON_IsBool(value))
        return xb_format(cJSON_IsTrue(value) ? "true" : "false");
    return xb_format(!value ? "missing" : cJSON_IsObject(value) ? "an object" : "null");
}

void xb_describe_disagreement(const xb_field *field, xb_error *error, const char *format, ...) {
    char rest[1024];
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(rest, sizeof rest, format, arguments);
    va_end(arguments);
    xb_error_set(error, "%s is %s, but %s", name_of(field).text, shown(field->value).text, rest);
}

xb_status xb_expect(const xb_field *object, const char *key, double expected, const char *basis, xb_error *error) {
    const xb_field field = xb_member_of(object, key);
    const cJSON value = {.type = isfinite(expected) ? cJSON_Number : cJSON_NULL, .valuedouble = expected};
    return !field.value && !isfinite(expected) ? XB_OK : xb_expect_tree(&field, &value, basis, error);
}

static bool agree(const cJSON *found, const cJSON *expected) {
    if (!found || (found->type & 0xFF) != (expected->type & 0xFF))
        return false;
    if (cJSON_IsNumber(found))
        return fabs(found->valuedouble - expected->valuedouble) <= TOLERANCE * fabs(expected->valuedouble);
    if (found->valuestring && expected->valuestring)
        return strcmp(found->valuestring, expected->valuestring) == 0;
    return cJSON_GetArraySize(found) == cJSON_GetArraySize(expected);
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as what is expected */
xb_status xb_expect_tree(const xb_field *field, const cJSON *expected, const char *basis, xb_error *error) {
    if (!expected)
        return XB_OUT_OF_MEMORY(error);
    if (!agree(field->value, expected))
        return XB_DISAGREE(field, error, "%s %s%s", basis, shown(expected).text,
                           cJSON_IsObject(expected) && cJSON_IsObject(field->value) ? " with other members" : "");
    xb_field part = xb_first_in(field);
    for (const cJSON *child = expected->child; child; child = child->next, part.index++) {
        part = cJSON_IsObject(expected) ? xb_member_of(field, child->string) : part;
        XB_TRY(xb_expect_tree(&part, child, basis, error));
        part.value = part.value ? part.value->next : NULL;
    }
    return XB_OK;
}
