/* The history in a report. */
#ifndef XB_ANALYSIS_HISTORY_VIEWS_H
#define XB_ANALYSIS_HISTORY_VIEWS_H

#include "analysis/report/report.h"

/* Writes nothing unless the results make a history that is worth showing. */
xb_status xb_print_history(const xb_collection *results, FILE *stream, xb_error *error);

/* CSV with a row for each device, case and day. */
xb_report_writer xb_write_history_report;

#endif
