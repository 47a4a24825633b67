/* The verdicts, each result as its run showed it, and last, where a terminal leaves them in view, the joined
   studies, the rankings and the history. */
#include "analysis/report/report.h"

#include "analysis/history/views.h"
#include "base/table.h"

static xb_status print_ranking(const xb_ranking_row *first, const xb_ranking_row *end, FILE *stream, xb_error *error) {
    const xb_rules *rules = first->run->rules;
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_RIGHT, "place", "GB/s", "of triad");
    for (size_t f = 0; f < rules->family_count; f++)
        xb_table_cell(&table, XB_RIGHT, "%s", rules->families[f].name);
    xb_table_cell(&table, XB_RIGHT, "ranks");
    XB_TABLE_CELLS(&table, XB_LEFT, "device", "backend", "system", "file", "rules");
    xb_table_end_row(&table);
    for (const xb_ranking_row *row = first; row < end; row++) {
        const xb_rating *rating = &row->device->rating;
        xb_table_cell(&table, XB_RIGHT, "%zu", row->place);
        XB_TABLE_CELLS(&table, XB_RIGHT, xb_show_rate(rating->gbytes_per_second).text,
                       xb_show_percentage(rating->efficiency, 0).text);
        for (size_t f = 0; f < rules->family_count; f++)
            xb_table_cell(&table, XB_RIGHT, "%s", xb_show_rate(rating->families[f]).text);
        xb_table_cell(&table, XB_RIGHT, "%s%d", row->run->is_per_rank ? "each of " : "", row->run->ranks);
        XB_TABLE_CELLS(&table, XB_LEFT, rating->device, row->device->backend, xb_system_of_run(row->run).text,
                       row->path, rules->id);
        if (row->run->changes[0])
            xb_table_cell(&table, XB_LEFT, "declared changes: %s", row->run->changes);
        xb_table_end_row(&table);
    }
    fprintf(stream, "\nRatings: %s\n", first->terms.text);
    return xb_table_print(&table, "  ", stream, error);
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
        xb_print_verdict(&results->results[i].run, results->results[i].path, true, stream);
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        const xb_run_view *run = &result->run;
        fprintf(stream, "%s== %s: %s, %s, xbench %s (%s): %s\n", results->count == 1 ? "" : "\n", result->path,
                xb_system_of_run(run).text, run->started, run->version, run->commit, xb_outcome_of_run(run));
        XB_TRY(xb_print_tables(run, stream, error));
        xb_print_verdict(run, result->path, true, stream);
    }
    for (size_t i = 0; i < ranking->studies.joined_count; i++)
        XB_TRY(print_study(&ranking->studies, &ranking->studies.studies[i], stream, error));
    const xb_ranking_row *rows = ranking->rows;
    for (size_t first = 0, end = 1; first < ranking->rated_count && results->count > 1; first = end++) {
        while (end < ranking->rated_count && rows[end].place > 1)
            end++;
        XB_TRY(print_ranking(rows + first, rows + end, stream, error));
    }
    XB_TRY(xb_print_history(results, stream, error));
    return xb_json_check_memory(error);
}
