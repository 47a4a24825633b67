/* The verdicts, each result as its run showed it, and last, where a terminal leaves them in view, the rankings. */
#include "analysis/report/report.h"

#include "base/grid.h"
#include "base/integer.h"
#include "result/facts.h"
#include "result/table.h"

static xb_status print_ranking(const xb_entrant *first, const xb_entrant *end, FILE *stream, xb_error *error) {
    static const char *const figures[] = {"place", "GB/s", "of triad", "qcd", "hpcg", "icon", "ranks"};
    static const char *const names[] = {"device", "backend", "system", "file", "rules"};
    xb_grid grid = {0};
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        xb_grid_cell(&grid, XB_RIGHT, "%s", figures[i]);
    for (size_t i = 0; i < XB_COUNT(names); i++)
        xb_grid_cell(&grid, XB_LEFT, "%s", names[i]);
    xb_grid_end_row(&grid);
    for (const xb_entrant *e = first; e < end; e++) {
        const char *changes = xb_declared_changes(e->result->record);
        xb_grid_cell(&grid, XB_RIGHT, "%zu", e->place);
        xb_grid_cell(&grid, XB_RIGHT, "%s", xb_show_rate(xb_json_number(e->rating, "gbytes_per_second")).text);
        xb_grid_cell(&grid, XB_RIGHT, "%s", xb_show_percentage(xb_json_number(e->rating, "efficiency"), 0).text);
        for (size_t family = 3; family < 6; family++)
            xb_grid_cell(&grid, XB_RIGHT, "%s",
                         xb_show_rate(xb_json_number(xb_json_get(e->rating, "families"), figures[family])).text);
        xb_grid_cell(&grid, XB_RIGHT, "%s%d", xb_is_per_rank(e->result->record) ? "each of " : "", e->ranks);
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_json_text(e->rating, "device"));
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_json_text(e->rating, "backend"));
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_place_of_run(e->result->record).text);
        xb_grid_cell(&grid, XB_LEFT, "%s", e->result->path);
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_json_text(e->rating, "rules"));
        if (changes[0])
            xb_grid_cell(&grid, XB_LEFT, "declared changes: %s", changes);
        xb_grid_end_row(&grid);
    }
    fprintf(stream, "\nRatings: %s\n", first->terms.text);
    return xb_grid_print(&grid, "  ", stream, error);
}

xb_status xb_write_text_report(const xb_standings *standings, FILE *stream, xb_error *error) {
    const xb_collection *results = standings->results;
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
    const xb_entrant *entrants = standings->entrants;
    for (size_t first = 0, end = 1; first < standings->rated_count && results->count > 1; first = end++) {
        while (end < standings->rated_count && entrants[end].place > 1)
            end++;
        XB_TRY(print_ranking(entrants + first, entrants + end, stream, error));
    }
    return xb_json_check_memory(error);
}
