#include "analysis/report/page.h"

#include "base/mask.h"

#include <stdarg.h>
#include <string.h>

static void write_escaped(FILE *stream, const char *text) {
    const char *end = text + strlen(text);
    for (size_t length; text < end; text += length)
        if (xb_needs_mask(text, (size_t)(end - text), &length))
            fputc('?', stream);
        else if (strchr("<>&\"'", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fwrite(text, 1, length, stream);
}

void xb_html(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at; at++) {
        if (*at != '%' || *++at == '%') {
            fputc(*at, stream);
            continue;
        }
        const int precision = *at == '.' ? at[1] - '0' : 6;
        at += strspn(at, ".0123456789z");
        if (*at == 's')
            write_escaped(stream, va_arg(arguments, const char *));
        else if (*at == 'u')
            fprintf(stream, "%zu", va_arg(arguments, size_t));
        else
            fprintf(stream, *at == 'f' ? "%.*f" : "%.*g", precision, va_arg(arguments, double));
    }
    va_end(arguments);
}

void xb_write_badge(const xb_page *page, size_t row) {
    xb_html(page->stream, "<b class='badge s%zu'>%zu</b>", row < page->charted ? row + 1 : 0, row + 1);
}
