/* The names and sentences that the views of a history share. */
#ifndef XB_ANALYSIS_HISTORY_WORDING_H
#define XB_ANALYSIS_HISTORY_WORDING_H

#include "analysis/history/history.h"

/* Text and HTML tell at most so many drops, and so many swaps. */
enum { XB_MAX_TOLD = 200 };

/* The measurement's device or group. */
xb_string xb_name_owner(const xb_measurement *m);

/* The case, with the conditions that set it apart from others that match it. */
xb_case_name xb_name_series(const xb_case_history *series);

/* GB/s without the unit, or the time of a run if the case moves no data. */
xb_string xb_show_speed(const xb_case_history *series, double speed);

typedef void xb_line_writer(FILE *stream, const char *line, bool is_alarm);

/* Has `write` write a line for each drop and each swap, and last one that sums them up. */
void xb_tell_findings(const xb_history *history, xb_line_writer *write, FILE *stream);

#endif
