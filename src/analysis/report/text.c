/* The verdicts, each result as its run showed it, and last, where a terminal leaves them in view, the joined
   studies, the league and the history. */
#include "analysis/report/report.h"

#include "analysis/history/views.h"
#include "base/table.h"

static xb_status print_league(const xb_league *league, FILE *stream, xb_error *error) {
    for (size_t first = 0; first < league->count;) {
        const xb_league_group group = xb_league_group_at(league, first);
        first += group.count;
        xb_table table = xb_tabulate_league(group);
        fprintf(stream, "\nRatings: %s\n", group.first->group.text);
        XB_TRY(xb_table_print(&table, "  ", stream, error));
    }
    if (league->count > 0)
        fprintf(stream, "\n%s\n", xb_league_legend);
    return XB_OK;
}

/* The league says enough of a rated reference. */
static bool is_shown_whole(const xb_run_view *run) {
    return !run->reference[0] || !run->is_rated;
}

static xb_status print_study(const xb_studies *studies, const xb_study *study, FILE *stream, xb_error *error) {
    const xb_study_row *rows = &studies->rows[study->first_row];
    xb_table table = {0};
    xb_table_cell(&table, XB_RIGHT, "ranks");
    XB_TABLE_CELLS(&table, XB_LEFT, "whole", "part");
    XB_TABLE_CELLS(&table, XB_RIGHT, "median", "GB/s", "speed-up", "efficiency", "compute", "halo", "sums", "repeats");
    xb_table_end_row(&table);
    for (const xb_study_row *row = rows; row < rows + study->row_count; row++) {
        const xb_case_sizes sizes = xb_sizes_of(row->first);
        xb_table_cell(&table, XB_RIGHT, "%.0f", row->first->ranks);
        XB_TABLE_CELLS(&table, XB_LEFT, sizes.whole.text, sizes.part.text);
        XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_seconds(row->seconds).text, xb_show_rate(row->gbytes_per_second).text,
                       xb_show_speedup(row->gain.speedup).text, xb_show_percentage(row->gain.efficiency, 0).text);
        for (int share = 0; share < XB_SHARES; share++)
            XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_percentage(row->shares[share], 0).text);
        xb_table_cell(&table, XB_RIGHT, "%zu", row->repeats);
        XB_TABLE_CELLS(&table, XB_LEFT, xb_note_on_row(studies, study, row).text);
        xb_table_end_row(&table);
    }
    fprintf(stream, "\nAcross launches, %s scaling: %s, %s on %s\n", study->scaling, xb_name_study(studies, study).text,
            rows->first->backend, rows->first->figures.device);
    return xb_table_print(&table, "  ", stream, error);
}

xb_status xb_write_text_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    const xb_collection *results = ranking->results;
    for (size_t i = 0; i < results->count && results->count > 1; i++)
        if (is_shown_whole(&results->results[i].run))
            xb_print_verdict(&results->results[i].run, results->results[i].path, true, stream);
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        const xb_run_view *run = &result->run;
        if (!is_shown_whole(run))
            continue;
        fprintf(stream, "%s== %s: %s, %s, xbench %s (%s): %s\n", results->count == 1 ? "" : "\n", result->path,
                xb_system_of_run(run).text, run->started, run->version, run->commit, xb_outcome_of_run(run));
        XB_TRY(xb_print_tables(run, stream, error));
        xb_print_verdict(run, result->path, true, stream);
    }
    for (size_t i = 0; i < ranking->studies.joined_count; i++)
        XB_TRY(print_study(&ranking->studies, &ranking->studies.studies[i], stream, error));
    if (results->count > 1 || !is_shown_whole(&results->results->run))
        XB_TRY(print_league(&ranking->league, stream, error));
    XB_TRY(xb_print_history(results, stream, error));
    return xb_json_check_memory(error);
}
