#include "base/csv.h"

#include "base/mask.h"

#include <math.h>
#include <string.h>

static void start_cell(xb_csv *csv) {
    if (csv->is_in_row)
        fputc(',', csv->stream);
    csv->is_in_row = true;
}

static bool needs_guard(const char *text) {
    text += strspn(text, " \t\r\n");
    const bool looks_numeric = text[strspn(text, "0123456789.,:/-+eE% ")] == '\0' && strpbrk(text, "0123456789");
    return (*text && strchr("=+-@", *text)) || looks_numeric;
}

void xb_csv_text(xb_csv *csv, const char *text) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") || text[0] == ' ' ? "\"" : "";
    start_cell(csv);
    fprintf(csv->stream, "%s%s", quote, needs_guard(text) ? "'" : "");
    const char *end = text + strlen(text);
    for (size_t length; text < end; text += length) {
        if (xb_needs_mask(text, (size_t)(end - text), &length)) {
            fputc('?', csv->stream);
            continue;
        }
        if (*text == '"')
            fputc('"', csv->stream);
        fwrite(text, 1, length, csv->stream);
        /* Where the separator is a semicolon, quotes in the middle of a line do not count, so a cell may begin here. */
        if (*text == ';' && needs_guard(text + 1 + strspn(text + 1, "\" ")))
            fputc('\'', csv->stream);
    }
    fputs(quote, csv->stream);
}

void xb_csv_number(xb_csv *csv, double number) {
    start_cell(csv);
    if (isfinite(number))
        fprintf(csv->stream, "%.15g", number);
}

void xb_csv_end_row(xb_csv *csv) {
    fputc('\n', csv->stream);
    csv->is_in_row = false;
}
