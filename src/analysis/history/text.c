/* A table for each device, with a row for each day, and then the findings. */
#include "analysis/history/views.h"

#include "analysis/history/changes.h"
#include "analysis/history/wording.h"
#include "base/integer.h"
#include "base/table.h"

enum { MAX_DEVICES = 64, CASES_IN_TABLE = 10 };

/* The earliest of the cases' next days, or NULL after the last. */
static const xb_measurement *find_next_day(const xb_case_history *cases, size_t count, const size_t *next) {
    const xb_measurement *earliest = NULL;
    for (size_t i = 0; i < count; i++)
        if (next[i] < cases[i].day_count &&
            (!earliest || xb_day_of(cases[i].days[next[i]].launch) < xb_day_of(earliest->launch)))
            earliest = &cases[i].days[next[i]];
    return earliest;
}

static xb_status print_cases(const xb_case_history *cases, size_t count, FILE *stream, xb_error *error) {
    xb_table table = {0};
    xb_table_cell(&table, XB_LEFT, "date");
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "  %c: %s\n", (int)('A' + i), xb_name_series(&cases[i]).text);
        xb_table_cell(&table, XB_RIGHT, "%c ", (int)('A' + i));
    }
    xb_table_cell(&table, XB_LEFT, "changed");
    xb_table_end_row(&table);
    size_t next[CASES_IN_TABLE] = {0};
    for (const xb_measurement *row, *previous = NULL; (row = find_next_day(cases, count, next)); previous = row) {
        const long day = xb_day_of(row->launch);
        XB_TABLE_CELLS(&table, XB_LEFT, xb_show_day(day).text);
        for (size_t i = 0; i < count; i++) {
            const xb_case_history *c = &cases[i];
            const bool has_day = next[i] < c->day_count && xb_day_of(c->days[next[i]].launch) == day;
            xb_table_cell(&table, XB_RIGHT, "%s%c", has_day ? xb_show_speed(c, c->days[next[i]].speed).text : "-",
                          has_day && xb_drop_on(c, next[i]) ? '*' : ' ');
            next[i] += has_day;
        }
        XB_TABLE_CELLS(&table, XB_LEFT, previous ? xb_find_changes(previous, row).text : "");
        xb_table_end_row(&table);
    }
    return xb_table_print(&table, "  ", stream, error);
}

static void print_line(FILE *stream, const char *line, bool is_alarm) {
    (void)is_alarm;
    fprintf(stream, "%s\n", line);
}

static xb_status print_history(const xb_history *history, FILE *stream, xb_error *error) {
    fputs("\nHistory, in GB/s or as the time of a run; * marks a lasting drop\n", stream);
    for (size_t i = 0; i < xb_min(history->device_count, MAX_DEVICES); i++) {
        const xb_device_history *d = &history->devices[i];
        fprintf(stream, "\n%s\n", xb_name_owner(d->latest).text);
        for (size_t first = 0; first < d->case_count; first += CASES_IN_TABLE)
            XB_TRY(print_cases(d->cases + first, xb_min(d->case_count - first, CASES_IN_TABLE), stream, error));
    }
    if (history->device_count > MAX_DEVICES)
        fprintf(stream, "\nThese are %d of %zu devices, those with a drop first. --format history has them all.\n",
                MAX_DEVICES, history->device_count);
    fputc('\n', stream);
    xb_tell_findings(history, print_line, stream);
    return XB_OK;
}

xb_status xb_print_history(const xb_collection *results, FILE *stream, xb_error *error) {
    xb_history history;
    xb_status status = xb_trace_history(results, &history, error);
    if (status == XB_OK && xb_is_worth_showing(&history))
        status = print_history(&history, stream, error);
    xb_free_history(&history);
    return status;
}
