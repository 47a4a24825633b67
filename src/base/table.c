#include "base/table.h"

#include "base/integer.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2 };

static size_t characters_in(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += ((unsigned char)*text & 0xC0) != 0x80;
    return count;
}

void xb_table_cell(xb_table *table, xb_alignment alignment, const char *format, ...) {
    char cell[512] = {(char)alignment};
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(cell + 1, sizeof cell - 1, format, arguments);
    va_end(arguments);
    if (table->column == XB_MAX_COLUMNS)
        return;
    xb_make_printable(cell + 1, false);
    xb_text_append(&table->cells, cell, strlen(cell) + 1);
    table->widths[table->column] = xb_max(table->widths[table->column], characters_in(cell + 1));
    table->column++;
}

void xb_table_cells(xb_table *table, xb_alignment alignment, const char *const *texts) {
    for (; *texts; texts++)
        xb_table_cell(table, alignment, "%s", *texts);
}

void xb_table_end_row(xb_table *table) {
    xb_text_append(&table->cells, "\n", 2);
    table->column = 0;
}

xb_status xb_table_print(xb_table *table, const char *indent, FILE *stream, xb_error *error) {
    const size_t length = table->cells.length;
    char *cells;
    XB_TRY(xb_text_finish(&table->cells, &cells, error));
    size_t column = 0, owed = 0; /* spaces are held back until text follows them */
    for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1) {
        if (*cell == '\n') {
            fputc('\n', stream);
            column = owed = 0;
            continue;
        }
        const size_t slack = table->widths[column] - characters_in(cell + 1);
        owed += *cell == XB_RIGHT ? slack : 0;
        fputs(column++ == 0 ? indent : "", stream);
        if (cell[1]) {
            fprintf(stream, "%*s%s", (int)owed, "", cell + 1);
            owed = 0;
        }
        owed += GAP + (*cell == XB_RIGHT ? 0 : slack);
    }
    free(cells);
    *table = (xb_table){0};
    return XB_OK;
}
