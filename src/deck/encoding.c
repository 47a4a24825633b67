#include "deck/encoding.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { UTF8, UTF16_LITTLE, UTF16_BIG } encoding;

enum { BYTE_ORDER_MARK = 0xFEFF, ZERO_WIDTH_SPACE = 0x200B, REPLACEMENT = 0xFFFD, END_OF_DOS_FILE = 0x1A };

typedef struct {
    const unsigned char *at, *end;
    encoding kind;
} reader;

static encoding detect(const unsigned char *bytes, size_t length) {
    if (length < 2)
        return UTF8;
    if ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] != 0 && bytes[1] == 0))
        return UTF16_LITTLE;
    if ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (bytes[0] == 0 && bytes[1] != 0))
        return UTF16_BIG;
    return UTF8;
}

/* Half a unit at the end reads as NUL, which is refused. */
static uint32_t next_unit(reader *in) {
    if (in->end - in->at < 2) {
        in->at = in->end;
        return 0;
    }
    const uint32_t first = in->at[0], second = in->at[1];
    in->at += 2;
    return in->kind == UTF16_LITTLE ? second << 8 | first : first << 8 | second;
}

static uint32_t next_utf16(reader *in) {
    const uint32_t high = next_unit(in);
    if (high < 0xD800 || high >= 0xE000)
        return high;
    const uint32_t low = high < 0xDC00 ? next_unit(in) : 0;
    return low >= 0xDC00 && low < 0xE000 ? 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00) : 0;
}

/* Windows-1252 is Latin-1 but for 0x80 to 0x9F, of which the quotes and dashes matter here. */
static uint32_t from_windows_1252(uint32_t byte) {
    static const uint32_t punctuation[] = {0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014};
    if (byte >= 0x91 && byte <= 0x97)
        return punctuation[byte - 0x91];
    return byte < 0xA0 ? REPLACEMENT : byte;
}

static uint32_t next_utf8(reader *in) {
    const size_t length = xb_utf8_length((const char *)in->at, (size_t)(in->end - in->at));
    uint32_t code = *in->at++;
    if (length <= 1)
        return length == 1 ? code : from_windows_1252(code);
    code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++)
        code = code << 6 | (*in->at++ & 0x3FU);
    return code;
}

static uint32_t plain_form(uint32_t code) {
    if (code == 0xA0 || code == 0x202F || code == 0x3000 || code == '\f' || (code >= 0x2000 && code <= 0x200A))
        return ' ';
    if (code == 0x2018 || code == 0x2019)
        return '\'';
    return code >= 0x201C && code <= 0x201E ? '"' : code;
}

static void append_utf8(xb_text *text, uint32_t code) {
    static const uint32_t leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[length] | code);
    xb_text_append(text, bytes, length);
}

xb_status xb_decode_text(const char *bytes, size_t length, char **text, xb_error *error) {
    const unsigned char *start = (const unsigned char *)bytes;
    reader in = {start, start + length, detect(start, length)};
    xb_text out = {0};
    unsigned line = 1;
    for (uint32_t code, previous = 0; in.at < in.end; previous = code) {
        code = plain_form(in.kind == UTF8 ? next_utf8(&in) : next_utf16(&in));
        if (code == BYTE_ORDER_MARK || code == ZERO_WIDTH_SPACE || (code == '\n' && previous == '\r') ||
            (code == END_OF_DOS_FILE && in.at == in.end))
            continue;
        const bool ends_line = code == '\n' || code == '\r';
        if (!ends_line && code != '\t' && (code < ' ' || (code >= 0x7F && code < 0xA0))) {
            free(out.data);
            return XB_FAIL(error, XB_BAD_INPUT, "line %u holds the control character 0x%02x: this is not plain text",
                           line, (unsigned)code);
        }
        line += ends_line;
        append_utf8(&out, ends_line ? '\n' : code);
    }
    return xb_text_finish(&out, text, error);
}

xb_status xb_convert_utf16(const char *bytes, size_t *length, char **text, xb_error *error) {
    const unsigned char *start = (const unsigned char *)bytes;
    reader in = {start, start + *length, detect(start, *length)};
    xb_text out = {0};
    *text = NULL;
    if (in.kind == UTF8)
        return XB_OK;
    while (in.at < in.end)
        append_utf8(&out, next_utf16(&in));
    *length = out.length;
    return xb_text_finish(&out, text, error);
}

xb_status xb_read_text_file(const char *path, size_t most_bytes, char **text, xb_error *error) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return XB_FAIL(error, XB_BAD_INPUT, "cannot open '%s': %s", path, strerror(errno));
    char *bytes = malloc(most_bytes + 1);
    const size_t length = bytes ? fread(bytes, 1, most_bytes + 1, stream) : 0;
    const xb_status status = !bytes                ? XB_OUT_OF_MEMORY(error)
                             : ferror(stream)      ? XB_FAIL(error, XB_BAD_INPUT, "%s", strerror(errno))
                             : length > most_bytes ? XB_FAIL(error, XB_BAD_INPUT, "it may be at most %s long",
                                                             xb_show_bytes(most_bytes).text)
                                                   : xb_decode_text(bytes, length, text, error);
    free(bytes);
    fclose(stream);
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "%s", path);
}
