#include "base/utf8.h"

#include "base/text.h"

#include <string.h>

unsigned xb_line_of(const char *start, const char *at) {
    unsigned line = 1;
    for (char previous = 0; start < at; previous = *start++)
        line += *start == '\r' || (*start == '\n' && previous != '\r');
    return line;
}

xb_status xb_check_utf8(const char *bytes, size_t length, xb_error *error) {
    size_t at = 0;
    while (at < length && bytes[at] && xb_utf8_length(bytes + at, length - at))
        at += xb_utf8_length(bytes + at, length - at);
    if (at == length)
        return XB_OK;
    const char *example = memchr(bytes, 0, length) ? "UTF-16" : "WINDOWS-1252";
    return XB_FAIL(error, XB_BAD_INPUT,
                   "line %u is not UTF-8 text; a file in %s is converted by `iconv -f %s -t UTF-8 FILE > NEW_FILE`",
                   xb_line_of(bytes, bytes + at), example, example);
}
