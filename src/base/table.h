/* Text in aligned columns. */
#ifndef XB_BASE_TABLE_H
#define XB_BASE_TABLE_H

#include "base/text.h"

#include <stdio.h>

enum { XB_MAX_COLUMNS = 32 };

/* A table starts zeroed. Cells are added row by row. */
typedef struct {
    xb_text cells; /* each starts with its alignment and ends with NUL; a row ends with a lone newline */
    size_t column, widths[XB_MAX_COLUMNS];
} xb_table;

/* A cell that continues the one before it is aligned left, and in HTML the two are joined. */
typedef enum { XB_LEFT = '<', XB_RIGHT = '>', XB_CONTINUED = '+' } xb_alignment;

void xb_table_cell(xb_table *table, xb_alignment alignment, const char *format, ...) XB_PRINTF(3);
/* Adds a cell for each of the strings. */
#define XB_TABLE_CELLS(table, alignment, ...) xb_table_cells(table, alignment, (const char *[]){__VA_ARGS__, NULL})
void xb_table_cells(xb_table *table, xb_alignment alignment, const char *const *texts);

void xb_table_end_row(xb_table *table);

/* Prints each row after the indent, and empties the table. */
xb_status xb_table_print(xb_table *table, const char *indent, FILE *stream, xb_error *error);

#endif
