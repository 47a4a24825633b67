#include "base/mask.h"

#include "base/integer.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_CHARACTER_BYTES = 4 };

/* The controls, Unicode's line and paragraph separators, and its default ignorable code points but for the variation
   selectors that emoji use. */
static const struct {
    uint32_t first, last;
} masked[] = {{0x00, 0x08},     {0x0B, 0x1F},       {0x7F, 0x9F},       {0xAD, 0xAD},      {0x34F, 0x34F},
              {0x61C, 0x61C},   {0x115F, 0x1160},   {0x17B4, 0x17B5},   {0x180B, 0x180F},  {0x200B, 0x200F},
              {0x2028, 0x202E}, {0x2060, 0x206F},   {0x3164, 0x3164},   {0xFEFF, 0xFEFF},  {0xFFA0, 0xFFA0},
              {0xFFF0, 0xFFFB}, {0x1BCA0, 0x1BCA3}, {0x1D173, 0x1D17A}, {0xE0000, 0xE0FFF}};

bool xb_needs_mask(const char *bytes, size_t available, size_t *length) {
    const uint32_t code = xb_utf8_code(bytes, available, length);
    for (size_t i = 0; i < XB_COUNT(masked) && code >= masked[i].first; i++)
        if (code <= masked[i].last)
            return true;
    return *length == 1 && code >= 0x80;
}

void xb_make_printable(char *string, bool keeps_lines) {
    const char *from = string, *end = string + strlen(string);
    for (size_t length; from < end; from += length)
        if (xb_needs_mask(from, (size_t)(end - from), &length))
            *string++ = '?';
        else if (!keeps_lines && (*from == '\t' || *from == '\n'))
            *string++ = ' ';
        else
            string = (char *)memmove(string, from, length) + length;
    *string = '\0';
}

/* The stream's buffer may end inside a character, whose bytes then wait for the rest. */
typedef struct {
    FILE *target;
    char character[MAX_CHARACTER_BYTES];
    size_t length;
} filter;

static void pass_character(filter *f) {
    for (size_t at = 0, length; at < f->length; at += length)
        if (xb_needs_mask(f->character + at, f->length - at, &length))
            fputc('?', f->target);
        else
            fwrite(f->character + at, 1, length, f->target);
    f->length = 0;
}

static ssize_t write_masked(void *cookie, const char *bytes, size_t count) {
    filter *f = cookie;
    for (size_t i = 0; i < count; i++) {
        if (((unsigned char)bytes[i] & 0xC0) != 0x80)
            pass_character(f);
        f->character[f->length++] = bytes[i];
        if (f->length == MAX_CHARACTER_BYTES || xb_utf8_length(f->character, f->length))
            pass_character(f);
    }
    return fflush(f->target) == 0 && !ferror(f->target) ? (ssize_t)count : 0;
}

static xb_status mask_stream(FILE **stream, filter *f, int buffering, xb_error *error) {
    FILE *masking = fopencookie(f, "w", (cookie_io_functions_t){.write = write_masked});
    if (!masking)
        return XB_OUT_OF_MEMORY(error);
    f->target = *stream;
    setvbuf(f->target, NULL, _IOFBF, BUFSIZ); /* so that a line is one write, and those of ranks do not mix */
    setvbuf(masking, NULL, buffering, BUFSIZ);
    *stream = masking;
    return XB_OK;
}

xb_status xb_mask_standard_streams(xb_error *error) {
    static filter output, messages;
    XB_TRY(mask_stream(&stdout, &output, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, error));
    return mask_stream(&stderr, &messages, _IOLBF, error);
}
