#include "result/reader.h"

#include "base/text.h"
#include "result/limits.h"
#include "result/record.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 32 };

/* Refuses what cJSON would let pass or give no reason for, and too many values: it takes about 100 bytes for each. */
static xb_status check_before_parsing(const char *start, const char *end, xb_error *error) {
    size_t depth = 0, values = 0;
    bool in_string = false;
    for (const char *at = start; at < end;) {
        if (end - at >= 6 && memcmp(at, "\\u0000", 6) == 0)
            return XB_FAIL(error, XB_BAD_INPUT, "line %u is not UTF-8 text: it holds \\u0000", xb_line_of(start, at));
        if (*at == '"')
            in_string = !in_string;
        if (!in_string && (*at == '[' || *at == '{') && ++depth > MAX_DEPTH)
            return XB_FAIL(error, XB_BAD_INPUT, "it is nested more than %d deep, which no result is", MAX_DEPTH);
        depth -= !in_string && depth > 0 && (*at == ']' || *at == '}');
        if (!in_string && (*at == ',' || *at == '[' || *at == '{') && ++values > XB_MAX_RESULT_VALUES)
            return XB_FAIL(error, XB_BAD_INPUT, "it holds more than %d values", XB_MAX_RESULT_VALUES);
        at += *at == '\\' && at + 1 < end && (at[1] == '"' || at[1] == '\\') ? 2 : 1;
    }
    return depth > 0 ? XB_FAIL(error, XB_BAD_INPUT, "it is cut short: the JSON is still open at line %u",
                               xb_line_of(start, end))
                     : XB_OK;
}

static xb_status refuse_repeated_keys(const cJSON *object, xb_error *error) {
    xb_member *members = xb_json_sorted_members(object);
    xb_status status = members ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; members && status == XB_OK && members[i].key && members[i + 1].key; i++)
        if (strcmp(members[i].key, members[i + 1].key) == 0)
            status = XB_FAIL(error, XB_BAD_INPUT, "the key \"%.60s\" appears twice in one object", members[i].key);
    free(members);
    return status;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH */
static xb_status check_values(const cJSON *item, xb_error *error) {
    if (cJSON_IsNumber(item) && !isfinite(item->valuedouble))
        return XB_FAIL(error, XB_BAD_INPUT, "%.60s is too large for a double",
                       item->string ? item->string : "a number");
    if (cJSON_IsObject(item))
        XB_TRY(refuse_repeated_keys(item, error));
    for (const cJSON *child = item->child; child; child = child->next)
        XB_TRY(check_values(child, error));
    return XB_OK;
}

static xb_status check_format(const cJSON *record, xb_error *error) {
    const double version = xb_json_number(record, "format_version");
    if (!xb_json_is(record, "format", XB_FORMAT))
        return XB_FAIL(error, XB_BAD_INPUT, "it is JSON, but no xbench result: \"format\" is not \"" XB_FORMAT "\"");
    if (version > XB_FORMAT_VERSION)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "its format_version is %g, and this xbench reads up to %d: use a newer xbench", version,
                       XB_FORMAT_VERSION);
    if (!(version >= 1) || version != floor(version))
        return XB_FAIL(error, XB_BAD_INPUT, "it has no valid format_version");
    return check_values(record, error);
}

static const char *after_blanks(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n'))
        at++;
    return at;
}

static xb_status parse_utf8(const char *start, const char *end, cJSON **record, xb_error *error) {
    if (end - start >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0)
        start += 3;
    const char *stop = after_blanks(start, end);
    if (stop == end)
        return XB_FAIL(error, XB_BAD_INPUT, "it is empty");
    if (*stop != '{')
        return XB_FAIL(error, XB_BAD_INPUT, "it is no xbench result, which is JSON and begins with '{'");
    XB_TRY(check_before_parsing(start, end, error));
    *record = cJSON_ParseWithLengthOpts(start, (size_t)(end - start), &stop, false);
    XB_TRY(xb_json_check_memory(error));
    if (!*record)
        return XB_FAIL(error, XB_BAD_INPUT, "it is not JSON at line %u", xb_line_of(start, stop));
    if (after_blanks(stop, end) != end)
        return XB_FAIL(error, XB_BAD_INPUT, "more text follows the JSON, at line %u",
                       xb_line_of(start, after_blanks(stop, end)));
    return check_format(*record, error);
}

xb_status xb_parse_result(const char *bytes, size_t length, cJSON **record, xb_error *error) {
    *record = NULL;
    XB_TRY(xb_check_utf8(bytes, length, error));
    const xb_status status = parse_utf8(bytes, bytes + length, record, error);
    if (status != XB_OK) {
        cJSON_Delete(*record);
        *record = NULL;
    }
    return status;
}

/* A pipe has no size to ask for, so the bytes are also counted as they come. */
static xb_status read_stream(FILE *stream, xb_text *text, xb_error *error) {
    struct stat found;
    const bool is_too_long = fstat(fileno(stream), &found) == 0 && found.st_size > XB_MAX_RESULT_BYTES;
    char piece[1 << 16];
    for (size_t length = 1; !is_too_long && length > 0 && text->length <= XB_MAX_RESULT_BYTES && !text->failed;) {
        length = fread(piece, 1, sizeof piece, stream);
        xb_text_append(text, piece, length);
    }
    if (ferror(stream))
        return XB_FAIL(error, XB_BAD_INPUT, "cannot read it: %s", strerror(errno));
    if (is_too_long || text->length > XB_MAX_RESULT_BYTES)
        return XB_FAIL(error, XB_BAD_INPUT, "it is larger than 256 MiB, the most that a result may be");
    return text->failed ? XB_OUT_OF_MEMORY(error) : XB_OK;
}

xb_status xb_read_result(const char *path, cJSON **record, xb_error *error) {
    *record = NULL;
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return XB_FAIL(error, XB_BAD_INPUT, "cannot open it: %s", strerror(errno));
    xb_text text = {0};
    xb_status status = read_stream(stream, &text, error);
    fclose(stream);
    if (status == XB_OK)
        status = xb_parse_result(text.data, text.length, record, error);
    free(text.data);
    return status;
}
