/* As much of JSON Schema as docs/result.schema.json uses. */
#include "analysis/verify/parts.h"

#include "base/embedded.h"

static bool is_of_type(const cJSON *value, const char *type) {
    const char *own = cJSON_IsObject(value)   ? "object"
                      : cJSON_IsArray(value)  ? "array"
                      : cJSON_IsString(value) ? "string"
                      : cJSON_IsNumber(value) ? "number"
                      : cJSON_IsBool(value)   ? "boolean"
                                              : "null";
    return strcmp(type, own) == 0 ||
           (cJSON_IsNumber(value) && strcmp(type, "integer") == 0 && value->valuedouble == floor(value->valuedouble));
}

static xb_status check_type(const xb_field *field, const cJSON *types, xb_error *error) {
    const cJSON *first = cJSON_IsArray(types) ? types->child : types;
    for (const cJSON *type = first; type; type = type == types ? NULL : type->next)
        if (is_of_type(field->value, type->valuestring))
            return XB_OK;
    return first ? XB_DISAGREE(field, error, "the format has the type %s here", first->valuestring) : XB_OK;
}

static xb_status check_value(const xb_field *field, const cJSON *rule, xb_error *error) {
    const cJSON *value = field->value, *choices = xb_json_get(rule, "enum"), *choice;
    XB_TRY(check_type(field, xb_json_get(rule, "type"), error));
    bool is_allowed = !choices;
    cJSON_ArrayForEach (choice, choices) {
        is_allowed |= cJSON_Compare(value, choice, true) != 0;
    }
    if (cJSON_IsNumber(value))
        is_allowed &= !(value->valuedouble < xb_json_number(rule, "minimum") ||
                        value->valuedouble > xb_json_number(rule, "maximum"));
    if (cJSON_IsArray(value))
        is_allowed &= !(cJSON_GetArraySize(value) < xb_json_number(rule, "minItems") ||
                        cJSON_GetArraySize(value) > xb_json_number(rule, "maxItems"));
    if (cJSON_IsObject(value))
        is_allowed &= !(cJSON_GetArraySize(value) > xb_json_number(rule, "maxProperties"));
    return is_allowed ? XB_OK : XB_DISAGREE(field, error, "the format does not allow that");
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the schema */
static xb_status check_field(const xb_field *field, const cJSON *rule, const cJSON *definitions, xb_error *error) {
    const char *reference = strrchr(xb_json_text(rule, "$ref"), '/');
    rule = reference ? xb_json_get(definitions, reference + 1) : rule;
    XB_TRY(check_value(field, rule, error));
    const bool is_object = cJSON_IsObject(field->value);
    const cJSON *required = is_object ? xb_json_get(rule, "required") : NULL, *name;
    cJSON_ArrayForEach (name, required) {
        const xb_field member = xb_member_of(field, name->valuestring);
        if (!member.value)
            return XB_DISAGREE(&member, error, "the format requires it");
    }
    const cJSON *properties = xb_json_get(rule, "properties"),
                *for_others = xb_json_get(rule, is_object ? "additionalProperties" : "items");
    XB_FOR_ELEMENTS (part, field) {
        part.key = is_object ? part.value->string : NULL;
        const cJSON *own = is_object ? xb_json_get(properties, part.key) : NULL;
        if (own || for_others)
            XB_TRY(check_field(&part, own ? own : for_others, definitions, error));
    }
    return XB_OK;
}

xb_status xb_verify_structure(const xb_field *record, xb_error *error) {
    cJSON *schema = cJSON_Parse(xb_schema_files->text);
    const xb_status status =
        schema ? check_field(record, schema, xb_json_get(schema, "$defs"), error) : XB_OUT_OF_MEMORY(error);
    cJSON_Delete(schema);
    return status;
}
