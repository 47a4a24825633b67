/* The verdicts, each result as its run showed it, and last, where a terminal leaves them in view, the rankings. */
#include "analysis/report/report.h"

#include "base/integer.h"
#include "base/table.h"
#include "result/case_tables.h"
#include "result/facts.h"

static xb_status print_ranking(const xb_ranking_row *first, const xb_ranking_row *end, FILE *stream, xb_error *error) {
    static const char *const figures[] = {"place", "GB/s", "of triad", "qcd", "hpcg", "icon", "ranks"};
    static const char *const names[] = {"device", "backend", "system", "file", "rules"};
    xb_table table = {0};
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        xb_table_cell(&table, XB_RIGHT, "%s", figures[i]);
    for (size_t i = 0; i < XB_COUNT(names); i++)
        xb_table_cell(&table, XB_LEFT, "%s", names[i]);
    xb_table_end_row(&table);
    for (const xb_ranking_row *e = first; e < end; e++) {
        const char *changes = xb_declared_changes(e->result->record);
        xb_table_cell(&table, XB_RIGHT, "%zu", e->place);
        xb_table_cell(&table, XB_RIGHT, "%s", xb_show_rate(xb_json_number(e->rating, "gbytes_per_second")).text);
        xb_table_cell(&table, XB_RIGHT, "%s", xb_show_percentage(xb_json_number(e->rating, "efficiency"), 0).text);
        for (size_t family = 3; family < 6; family++)
            xb_table_cell(&table, XB_RIGHT, "%s",
                          xb_show_rate(xb_json_number(xb_json_get(e->rating, "families"), figures[family])).text);
        xb_table_cell(&table, XB_RIGHT, "%s%d", xb_is_per_rank(e->result->record) ? "each of " : "", e->ranks);
        xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(e->rating, "device"));
        xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(e->rating, "backend"));
        xb_table_cell(&table, XB_LEFT, "%s", xb_place_of_run(e->result->record).text);
        xb_table_cell(&table, XB_LEFT, "%s", e->result->path);
        xb_table_cell(&table, XB_LEFT, "%s", xb_json_text(e->rating, "rules"));
        if (changes[0])
            xb_table_cell(&table, XB_LEFT, "declared changes: %s", changes);
        xb_table_end_row(&table);
    }
    fprintf(stream, "\nRatings: %s\n", first->terms.text);
    return xb_table_print(&table, "  ", stream, error);
}

xb_status xb_write_text_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    const xb_collection *results = ranking->results;
    for (size_t i = 0; i < results->count && results->count > 1; i++)
        xb_print_verdict(results->results[i].record, results->results[i].path, true, stream);
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        const cJSON *program = xb_json_get(result->record, "xbench");
        fprintf(stream, "%s== %s: %s, %s, xbench %s (%s): %s\n", results->count == 1 ? "" : "\n", result->path,
                xb_place_of_run(result->record).text, xb_json_text(result->record, "started"),
                xb_json_text(program, "version"), xb_json_text(program, "commit"), xb_outcome_of_run(result->record));
        XB_TRY(xb_print_tables(result->record, stream, error));
        xb_print_verdict(result->record, result->path, true, stream);
    }
    const xb_ranking_row *rows = ranking->rows;
    for (size_t first = 0, end = 1; first < ranking->rated_count && results->count > 1; first = end++) {
        while (end < ranking->rated_count && rows[end].place > 1)
            end++;
        XB_TRY(print_ranking(rows + first, rows + end, stream, error));
    }
    return xb_json_check_memory(error);
}
