/* A row for each rank's device, with its figures alone and with all devices running. */
#ifndef XB_RESULT_DEVICE_TABLE_H
#define XB_RESULT_DEVICE_TABLE_H

#include "base/table.h"
#include "result/view.h"

/* Whether the run has a case with mode = alone. */
bool xb_has_device_table(const xb_run_view *run);

/* Fills an empty table for one backend, with at most so many rows: those with something amiss, and then the first. */
xb_status xb_fill_device_table(const xb_run_view *run, const xb_device_view *device, size_t max_rows, xb_table *table,
                               size_t *left_out, xb_error *error);

/* What the columns mean. */
extern const char xb_device_table_caption[];

xb_status xb_print_device_tables(const xb_run_view *run, FILE *stream, xb_error *error);

#endif
