/* The page's table of devices, alone and with all running. */
#include "analysis/report/page.h"

#include "result/device_table.h"

enum { MAX_ROWS = 512, HEADING_ROWS = 2 };

static xb_status write_launch(const xb_page *page, size_t machine, const xb_stored_result *launch, xb_error *error) {
    const xb_device_view *device = xb_find_device(&launch->run, xb_backend_of(&page->all.machines[machine]));
    xb_table table = {0};
    size_t left_out;
    XB_TRY(xb_fill_device_table(&launch->run, device, MAX_ROWS, &table, &left_out, error));
    xb_html(page->stream, "<p>");
    xb_write_origin(page, machine, launch);
    xb_html(page->stream, " On %s, %s.</p>\n", device->backend, xb_device_table_caption);
    XB_TRY(xb_write_table(page->stream, &table, HEADING_ROWS, error));
    xb_write_left_out(page->stream, MAX_ROWS + left_out, MAX_ROWS, "device");
    return XB_OK;
}

/* Launches with something slow come first, so that the limit cannot hide them. */
xb_status xb_write_device_tables(const xb_page *page, xb_error *error) {
    size_t tables = 0;
    for (int is_slow = 1; is_slow >= 0; is_slow--)
        for (size_t machine = 0; machine < page->charted; machine++)
            XB_FOR_LAUNCHES (launch, &page->all.machines[machine]) {
                if (xb_has_device_table(&launch->run) && xb_has_slow_parts(&launch->run) == is_slow &&
                    ++tables <= XB_MAX_CHARTED)
                    XB_TRY(write_launch(page, machine, launch, error));
            }
    xb_write_left_out(page->stream, tables, XB_MAX_CHARTED, "table");
    return XB_OK;
}
