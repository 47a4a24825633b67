/* Views of many results together. */
#ifndef XB_ANALYSIS_REPORT_REPORT_H
#define XB_ANALYSIS_REPORT_REPORT_H

#include "analysis/collection.h"
#include "analysis/report/league_table.h"
#include "analysis/report/studies.h"
#include "result/rating.h"
#include "result/tables.h"

/* The results of a report, with what ranks and joins them. */
typedef struct {
    const xb_collection *results;
    xb_league league;
    xb_studies studies;
} xb_ranking;

/* The caller frees the ranking even if this fails. */
xb_status xb_rank_results(const xb_collection *results, xb_ranking *ranking, xb_error *error);
void xb_free_ranking(xb_ranking *ranking);

/* The site and system of a submission, or else the name of a reference, or the host. */
xb_string xb_system_of_run(const xb_run_view *run);

typedef xb_status xb_report_writer(const xb_ranking *ranking, FILE *stream, xb_error *error);
xb_report_writer xb_write_text_report, xb_write_csv_report, xb_write_pairs_report, xb_write_html_report;
xb_report_writer xb_write_ranks_report, xb_write_scaling_report, xb_write_soak_report, xb_write_league_report;

#endif
