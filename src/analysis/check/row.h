/* One row of a check: a figure against its limit, or a fault that keeps the check from passing. */
#ifndef XB_ANALYSIS_CHECK_ROW_H
#define XB_ANALYSIS_CHECK_ROW_H

#include "analysis/check/limits_file.h"
#include "result/rank_devices.h"

/* A rank and its device. The rank is NaN where coupled ranks share the figure, and the device is then rank 0's. */
typedef struct {
    double rank;
    xb_rank_device device;
} xb_row_end;

/* Rows are passed on as they are made, and their strings last only for that call. */
typedef struct {
    xb_status status;          /* XB_OK passes, XB_SLOW misses its limit, and the others have no figure */
    const xb_section *section; /* NULL for a fault of a file */
    xb_limit limit;            /* XB_LIMITS if the row is about no single limit */
    double figure;
    const char *file, *subject, *backend, *note;
    xb_row_end ends[2]; /* only a pair has the second */
} xb_check_row;

typedef struct {
    void (*take)(void *context, const xb_check_row *row);
    void *context;
} xb_row_sink;

/* The line of the limit in the limits file, or else that of the section. */
static inline unsigned xb_line_of_row(const xb_check_row *row) {
    return row->limit < XB_LIMITS ? row->section->settings[row->limit].line : row->section->line;
}

static inline xb_check_row xb_blank_row(xb_status status, const char *file) {
    const xb_row_end nowhere = {NAN, {.host = "", .name = "", .uuid = "", .pci_address = ""}};
    return (xb_check_row){status, NULL, XB_LIMITS, NAN, file, "", "", "", {nowhere, nowhere}};
}

#endif
