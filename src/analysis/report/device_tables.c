/* The page's table of devices, alone and with all running. */
#include "analysis/report/page.h"

#include "result/device_table.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 512, HEADING_ROWS = 2 };

static xb_status write_table(FILE *stream, xb_table *table, xb_error *error) {
    const size_t length = table->cells.length;
    char *cells;
    XB_TRY(xb_text_finish(&table->cells, &cells, error));
    xb_html(stream, "<div class='scroll'><table><tr>");
    size_t row = 0;
    for (const char *cell = cells; cell < cells + length; cell += strlen(cell) + 1) {
        row += *cell == '\n';
        if (*cell == '\n')
            xb_html(stream, cell + 2 < cells + length ? "\n<tr>" : "\n");
        else
            xb_html(stream, "<%s class='%s'>%s", row < HEADING_ROWS ? "th" : "td", *cell == XB_RIGHT ? "n" : "",
                    cell + 1);
    }
    xb_html(stream, "</table></div>\n");
    free(cells);
    return XB_OK;
}

xb_status xb_write_device_tables(const xb_page *page, xb_error *error) {
    for (size_t i = 0, written = 0; i < page->charted; i++) {
        const xb_ranking_row *row = &page->ranking->rows[i];
        if (!xb_has_device_table(row->run))
            continue;
        xb_table table = {0};
        size_t left_out;
        XB_TRY(xb_fill_device_table(row->run, row->device, MAX_ROWS, &table, &left_out, error));
        xb_html(page->stream, written++ == 0 ? "<h2>Devices</h2>\n<p>" : "<p>");
        xb_write_badge(page, i);
        xb_html(page->stream, " On %s, %s.</p>\n", row->device->backend, xb_device_table_caption);
        XB_TRY(write_table(page->stream, &table, error));
        if (left_out > 0)
            xb_html(page->stream, "<p>%zu more are left out.</p>\n", left_out);
    }
    return XB_OK;
}
