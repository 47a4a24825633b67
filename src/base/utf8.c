#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

uint32_t xb_utf8_code(const char *bytes, size_t available, size_t *length) {
    const unsigned char *at = (const unsigned char *)bytes;
    const size_t expected = at[0] >= 0xF0 ? 4 : at[0] >= 0xE0 ? 3 : 2;
    *length = 1;
    if (at[0] < 0xC2 || at[0] > 0xF4 || expected > available)
        return at[0] < 0x80 ? at[0] : REPLACEMENT_CHARACTER;
    uint32_t code = at[0] & (0x7FU >> expected);
    for (size_t i = 1; i < expected; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return REPLACEMENT_CHARACTER;
        code = code << 6 | (at[i] & 0x3FU);
    }
    const bool overlong = (expected == 3 && code < 0x800) || (expected == 4 && code < 0x10000);
    if (overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return REPLACEMENT_CHARACTER;
    *length = expected;
    return code;
}

size_t xb_utf8_length(const char *bytes, size_t available) {
    size_t length;
    return xb_utf8_code(bytes, available, &length) == REPLACEMENT_CHARACTER && length == 1 ? 0 : length;
}

unsigned xb_line_of(const char *start, const char *at) {
    unsigned line = 1;
    for (char previous = 0; start < at; previous = *start++)
        line += *start == '\r' || (*start == '\n' && previous != '\r');
    return line;
}

xb_status xb_check_utf8(const char *bytes, size_t length, xb_error *error) {
    /* The C library converts to WCHAR_T without a locale or a loadable module. */
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        return XB_FAIL(error, XB_NO_RESOURCE, "iconv cannot read UTF-8: %s", strerror(errno));
    const size_t before_nul = length ? strnlen(bytes, length) : 0;
    char *at = (char *)bytes;
    for (size_t left = before_nul; left > 0;) {
        wchar_t discarded[4096];
        char *out = (char *)discarded;
        if (iconv(converter, &at, &left, &out, &(size_t){sizeof discarded}) == (size_t)-1 && errno != E2BIG)
            break;
    }
    iconv_close(converter);
    if (length == 0 || at == bytes + length)
        return XB_OK;
    const char *example = before_nul < length ? "UTF-16" : "WINDOWS-1252";
    return XB_FAIL(
        error, XB_BAD_INPUT,
        "line %u is not UTF-8 text; one in %s, for example, is converted by `iconv -f %s -t UTF-8 FILE > NEW_FILE`",
        xb_line_of(bytes, at), example, example);
}
