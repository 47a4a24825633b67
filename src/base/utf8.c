#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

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
    return XB_FAIL(error, XB_BAD_INPUT,
                   "line %u is not UTF-8 text; a file in %s is converted by `iconv -f %s -t UTF-8 FILE > NEW_FILE`",
                   xb_line_of(bytes, at), example, example);
}
