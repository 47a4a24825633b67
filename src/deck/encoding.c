#include "deck/encoding.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTE_ORDER_MARK = 0xFEFF, ZERO_WIDTH_SPACE = 0x200B, END_OF_DOS_FILE = 0x1A };

static uint32_t plain_form(uint32_t code) {
    if (code == 0xA0 || code == 0x202F || code == 0x3000 || code == '\f' || (code >= 0x2000 && code <= 0x200A))
        return ' ';
    if (code == 0x2018 || code == 0x2019)
        return '\'';
    return code >= 0x201C && code <= 0x201E ? '"' : code;
}

xb_status xb_decode_text(const char *bytes, size_t length, char **text, xb_error *error) {
    XB_TRY(xb_check_utf8(bytes, length, error));
    xb_text out = {0};
    uint32_t code, previous = 0;
    for (size_t at = 0, size; at < length; at += size, previous = code) {
        code = plain_form(xb_utf8_code(bytes + at, length - at, &size));
        if (code == BYTE_ORDER_MARK || code == ZERO_WIDTH_SPACE || (code == '\n' && previous == '\r') ||
            (code == END_OF_DOS_FILE && at + 1 == length))
            continue;
        if (code != '\n' && code != '\r' && code != '\t' && (code < ' ' || (code >= 0x7F && code < 0xA0))) {
            free(out.data);
            return XB_FAIL(error, XB_BAD_INPUT, "line %u holds the control character 0x%02x: this is not plain text",
                           xb_line_of(bytes, bytes + at), (unsigned)code);
        }
        if (code < 0x80)
            xb_text_append(&out, &(char){(char)(code == '\r' ? '\n' : code)}, 1);
        else
            xb_text_append(&out, bytes + at, size);
    }
    return xb_text_finish(&out, text, error);
}

/* LF ends each line, unless the file has too few: then it is one with CR for its line ends. */
static void blank_lines(char *bytes, size_t length, size_t count) {
    size_t feeds = 0;
    for (size_t at = 0; at < length; at++)
        feeds += bytes[at] == '\n';
    for (size_t at = 0, line = 0; at < length && line < count; at++)
        if (bytes[at] == '\n' || (feeds < count && bytes[at] == '\r' && (at + 1 == length || bytes[at + 1] != '\n')))
            line++;
        else
            bytes[at] = ' ';
}

xb_status xb_read_text_file(const char *path, size_t max_bytes, size_t ignored_lines, char **text, xb_error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return XB_FAIL(error, XB_BAD_INPUT, "cannot open '%s': %s", path, strerror(errno));
    char *bytes = malloc(max_bytes + 1);
    const size_t length = bytes ? fread(bytes, 1, max_bytes + 1, stream) : 0;
    blank_lines(bytes, length, ignored_lines);
    const xb_status status =
        !bytes               ? XB_OUT_OF_MEMORY(error)
        : ferror(stream)     ? XB_FAIL(error, XB_BAD_INPUT, "%s", strerror(errno))
        : length > max_bytes ? XB_FAIL(error, XB_BAD_INPUT, "it may be at most %s long", xb_show_bytes(max_bytes).text)
                             : xb_decode_text(bytes, length, text, error);
    free(bytes);
    fclose(stream);
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "%s", path);
}
