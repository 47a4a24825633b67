#include "analysis/report/page.h"

#include "base/mask.h"

#include <stdarg.h>
#include <stdlib.h>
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

void xb_write_machine(const xb_page *page, size_t machine) {
    xb_html(page->stream, "<span class='key s%zu'>%s</span>", xb_colour_of(machine), xb_label_of(page, machine));
}

void xb_open_bar_row(const xb_page *page, size_t machine) {
    xb_html(page->stream, "<div class='who%s'>%s", page->all.machines[machine].stands_out ? " own" : "",
            xb_label_of(page, machine));
}

void xb_write_origin(const xb_page *page, size_t machine, const xb_stored_result *launch) {
    if (page->all.count > 1)
        xb_write_machine(page, machine);
    if (page->all.machines[machine].launches.count > 1)
        xb_html(page->stream, " <small>%s</small>", launch->path);
}

void xb_write_legend(const xb_page *page) {
    if (page->charted < 2)
        return;
    xb_html(page->stream, "<p class='legend'>");
    for (size_t machine = 0; machine < page->charted; machine++)
        xb_write_machine(page, machine);
    xb_html(page->stream, "</p>\n");
}

void xb_write_left_out(FILE *stream, size_t count, size_t limit, const char *noun) {
    if (count > limit)
        xb_html(stream, "<p>This leaves out %zu more %s%s.</p>\n", count - limit, noun,
                xb_plural((double)(count - limit)));
}

static const char *class_of(const char *cell) {
    enum { MAX_UNBROKEN_BYTES = 20 };
    if (*cell == XB_RIGHT)
        return strncmp(cell + 1, "slow", 4) == 0 ? "n bad" : "n";
    return strlen(cell + 1) > MAX_UNBROKEN_BYTES ? "w" : "";
}

xb_status xb_write_table(FILE *stream, xb_table *table, size_t heading_rows, xb_error *error) {
    const size_t length = table->cells.length;
    char *cells;
    XB_TRY(xb_text_finish(&table->cells, &cells, error));
    xb_html(stream, "<div class='scroll'><table class='dense'><tr>");
    size_t row = 0;
    for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1) {
        const char *next = cell + strlen(cell) + 1;
        row += *cell == '\n';
        if (*cell == '\n')
            xb_html(stream, next < cells + length ? "\n<tr>" : "\n");
        else if (*cell == XB_CONTINUED)
            xb_html(stream, " %s", cell + 1);
        else if (next < cells + length && *next == XB_CONTINUED)
            xb_html(stream, "<%s class='n' colspan='2'>%s", row < heading_rows ? "th" : "td", cell + 1);
        else
            xb_html(stream, "<%s class='%s'>%s", row < heading_rows ? "th" : "td", class_of(cell), cell + 1);
    }
    xb_html(stream, "</table></div>\n");
    free(cells);
    return XB_OK;
}

void xb_write_bar(FILE *stream, size_t machine, double length, double low, double high) {
    xb_html(stream, "<svg height='14' aria-hidden='true'>");
    if (length > 0) /* the slowest still shows */
        xb_html(stream, "<rect class='mark s%zu' width='%.2f%%' height='14' rx='2'/>", xb_colour_of(machine),
                fmax(100 * length, 1.2));
    if (low > 0 && high >= low)
        xb_html(stream, "<line class='whisker' x1='%.2f%%' x2='%.2f%%' y1='7' y2='7'/>", 100 * fmin(low, 1),
                100 * fmin(high, 1));
    xb_html(stream, "</svg>");
}

xb_string xb_show_ratio(double ratio) {
    return xb_format("%.*f", ratio < 10 ? 2 : ratio < 100 ? 1 : 0, ratio);
}

xb_string xb_show_lead(double ratio) {
    return ratio < 2 ? xb_format("%s faster than", xb_show_percentage(ratio - 1, ratio < 1.1).text)
                     : xb_format("%s times as fast as", xb_show_ratio(ratio).text);
}
