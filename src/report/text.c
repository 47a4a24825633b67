/* Each result as its run showed it, and last, where a terminal leaves it in view, the ranking of them all. */
#include "report/report.h"

#include "base/grid.h"
#include "base/integer.h"
#include "result/table.h"

static xb_status print_ranking(const xb_standings *standings, FILE *stream, xb_error *error) {
    static const char *const figures[] = {"place", "GB/s", "of triad", "qcd", "hpcg", "icon", "ranks"};
    static const char *const names[] = {"device", "backend", "system", "file"};
    xb_grid grid = {0};
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        xb_grid_cell(&grid, XB_RIGHT, "%s", figures[i]);
    for (size_t i = 0; i < XB_COUNT(names); i++)
        xb_grid_cell(&grid, XB_LEFT, "%s", names[i]);
    xb_grid_end_row(&grid);
    for (size_t i = 0; i < standings->rated_count; i++) {
        const xb_entrant *e = &standings->entrants[i];
        xb_grid_cell(&grid, XB_RIGHT, "%zu", i + 1);
        xb_grid_cell(&grid, XB_RIGHT, "%s", xb_show_rate(xb_json_number(e->rating, "gbytes_per_second")).text);
        xb_grid_cell(&grid, XB_RIGHT, "%s", xb_show_percentage(xb_json_number(e->rating, "efficiency"), 0).text);
        for (size_t family = 3; family < 6; family++)
            xb_grid_cell(&grid, XB_RIGHT, "%s",
                         xb_show_rate(xb_json_number(xb_json_get(e->rating, "families"), figures[family])).text);
        xb_grid_cell(&grid, XB_RIGHT, "%.0f", xb_json_number(e->rating, "ranks"));
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_json_text(e->rating, "device"));
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_json_text(e->rating, "backend"));
        xb_grid_cell(&grid, XB_LEFT, "%s", xb_place_of_run(e->result->record).text);
        xb_grid_cell(&grid, XB_LEFT, "%s", e->result->path);
        xb_grid_end_row(&grid);
    }
    fputs("Ratings\n", stream);
    return xb_grid_print(&grid, "  ", stream, error);
}

xb_status xb_write_text_report(const xb_standings *standings, FILE *stream, xb_error *error) {
    const xb_collection *results = standings->results;
    for (const xb_stored_result *result = results->results; result < results->results + results->count; result++) {
        const cJSON *program = xb_json_get(result->record, "xbench");
        fprintf(stream, "%s== %s: %s, %s, xbench %s (%s)\n", result == results->results ? "" : "\n", result->path,
                xb_place_of_run(result->record).text, xb_json_text(result->record, "started"),
                xb_json_text(program, "version"), xb_json_text(program, "commit"));
        XB_TRY(xb_print_tables(result->record, stream, error));
        xb_print_verdict(result->record, result->path, true, stream);
    }
    if (results->count == 1 || standings->rated_count == 0)
        return XB_OK;
    fputc('\n', stream);
    return print_ranking(standings, stream, error);
}
