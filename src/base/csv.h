/* CSV as in RFC 4180, whose text stays text in a spreadsheet. */
#ifndef XB_BASE_CSV_H
#define XB_BASE_CSV_H

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *stream;
    bool is_in_row;
} xb_csv;

/* What a spreadsheet would take for a formula, a number or a date gets an apostrophe in front. Controls are masked. */
void xb_csv_text(xb_csv *csv, const char *text);

/* NaN leaves the cell empty. */
void xb_csv_number(xb_csv *csv, double number);
void xb_csv_end_row(xb_csv *csv);

#endif
