/* The texts of HPCG's result file and log, drawn from a record whose only case is a valid or invalid hpcg.cg. */
#ifndef XB_XHPCG_REPORT_H
#define XB_XHPCG_REPORT_H

#include "base/text.h"
#include "result/json.h"

void xb_print_hpcg_report(const cJSON *record, xb_text *text);
void xb_print_hpcg_log(const cJSON *record, xb_text *text);

#endif
