/* A comparison as text and as CSV. */
#include "analysis/compare/comparison.h"

#include "analysis/compare/devices.h"
#include "base/csv.h"
#include "base/integer.h"
#include "base/table.h"

#include <ctype.h>
#include <math.h>

typedef struct {
    char text[1024];
} phrase;

static phrase list_changes(const cJSON *side) {
    phrase list = {""};
    const cJSON *change;
    cJSON_ArrayForEach (change, xb_json_get(side, "changes")) {
        xb_list_add(list.text, sizeof list.text, "; ", change->valuestring);
    }
    return list;
}

static xb_string and_more(const cJSON *files) {
    return files->child->next ? xb_format(" and %d more", cJSON_GetArraySize(files) - 1) : (xb_string){""};
}

static void print_side(const cJSON *side, char letter, FILE *stream) {
    const cJSON *files = xb_json_get(side, "files");
    const int count = cJSON_GetArraySize(files);
    fprintf(stream, "%c: %s on %s, ", letter, xb_json_text(side, "backend"), xb_json_text(side, "device"));
    if (xb_json_text(side, "reference")[0])
        fprintf(stream, "%d launch%s of the reference %s", count, count > 1 ? "es" : "",
                xb_json_text(side, "reference"));
    else
        fprintf(stream, "%s%s", files->child->valuestring, and_more(files).text);
    if (xb_json_number(side, "rating") > 0)
        fprintf(stream, ", rated %s GB/s (%s)", xb_show_rate(xb_json_number(side, "rating")).text,
                xb_json_text(side, "rating_terms"));
    if (list_changes(side).text[0])
        fprintf(stream, "; declared changes: %s", list_changes(side).text);
    fputc('\n', stream);
}

static void add_row(xb_table *table, const cJSON *row, const char *name) {
    const cJSON *interval = xb_json_get(row, "interval");
    const double ratio = xb_json_number(row, "ratio");
    for (int i = 0; i < 2; i++) {
        const cJSON *side = xb_json_get(row, i ? "b" : "a");
        xb_table_cell(table, XB_RIGHT, "%s", side ? xb_show_seconds(xb_json_number(side, "seconds")).text : "");
    }
    xb_table_cell(table, XB_RIGHT, isnan(ratio) ? "-" : "%.3f", ratio);
    xb_table_cell(table, XB_RIGHT, cJSON_IsArray(interval) ? "%.3f to %.3f" : "-", xb_json_element(interval, 0),
                  xb_json_element(interval, 1));
    xb_table_cell(table, XB_LEFT, "%s", xb_json_text(row, "verdict"));
    xb_table_cell(table, XB_LEFT, xb_json_text(row, "reason")[0] ? "%s (%s)" : "%s%s", name,
                  xb_json_text(row, "reason"));
    xb_table_end_row(table);
}

static void explain_rows(const cJSON *rows, FILE *stream) {
    static const char *const notes[][3] = {
        {"scope", "over launches", "The intervals are 95% ones over the launches."},
        {"scope", "one against repeats",
         "The intervals are 95% ones, if the single launch scatters as the repeats do."},
        {"scope", "one against another device's repeats",
         "The single launch is another kind of device's, so the interval has an allowance for its next."},
        {"scope", "within one process",
         "The intervals hold within this one process; compare a folder of repeats for more."},
        {"scope", "single launch",
         "With one launch a side, the interval has an allowance for the next; repeats need none."},
        {"reason", XB_EXCUSED, "Small problems depend on the host, so they count only below two thirds of A's speed."},
    };
    for (size_t i = 0; i < XB_COUNT(notes); i++) {
        const cJSON *row = rows->child;
        while (row && !xb_json_is(row, notes[i][0], notes[i][1]))
            row = row->next;
        if (row)
            fprintf(stream, "%s\n", notes[i][2]);
    }
}

static xb_status print_differences(const cJSON *differences, FILE *stream, xb_error *error) {
    fputs(differences->child ? "\nWhat differs:\n" : "\nThe systems and settings are the same, as far as both tell.\n",
          stream);
    xb_table table = {0};
    const cJSON *difference;
    cJSON_ArrayForEach (difference, differences) {
        for (int i = 0; i < 2; i++) {
            const char *value = cJSON_GetStringValue(xb_json_get(difference, i ? "b" : "a"));
            xb_table_cell(&table, XB_LEFT, "%s", i ? "" : xb_json_text(difference, "field"));
            xb_table_cell(&table, XB_LEFT, "%c: %s", "AB"[i], value ? value : "-");
            xb_table_end_row(&table);
        }
    }
    return xb_table_print(&table, "  ", stream, error);
}

static xb_status print_pair(const cJSON *pair, FILE *stream, xb_error *error) {
    print_side(xb_json_get(pair, "a"), 'A', stream);
    print_side(xb_json_get(pair, "b"), 'B', stream);
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_RIGHT, "A", "B", "B's speed", "interval");
    XB_TABLE_CELLS(&table, XB_LEFT, "B is", "case");
    xb_table_end_row(&table);
    const cJSON *row;
    cJSON_ArrayForEach (row, xb_json_get(pair, "cases")) {
        add_row(&table, row, xb_json_text(row, "case"));
    }
    const cJSON *mean = xb_json_get(pair, "geometric_mean");
    add_row(&table, mean, xb_format("geometric mean of %.0f", xb_json_number(mean, "cases")).text);
    fputc('\n', stream);
    XB_TRY(xb_table_print(&table, "  ", stream, error));
    fputc('\n', stream);
    XB_TRY(xb_print_devices(pair, stream, error));
    explain_rows(xb_json_get(pair, "cases"), stream);
    XB_TRY(print_differences(xb_json_get(pair, "differences"), stream, error));
    fputc('\n', stream);
    return XB_OK;
}

static bool declares_changes(const cJSON *comparison, const char *side) {
    const cJSON *pair;
    cJSON_ArrayForEach (pair, xb_json_get(comparison, "pairs")) {
        if (list_changes(xb_json_get(pair, side)).text[0])
            return true;
    }
    return false;
}

static bool ranks_differ(const cJSON *comparison) {
    const cJSON *pair;
    cJSON_ArrayForEach (pair, xb_json_get(comparison, "pairs")) {
        if (cJSON_IsTrue(xb_json_get(pair, "ranks_differ")))
            return true;
    }
    return false;
}

static phrase list_faults(const cJSON *comparison) {
    phrase list = {""};
    const cJSON *fault;
    cJSON_ArrayForEach (fault, xb_json_get(comparison, "faults")) {
        const cJSON *files = xb_json_get(fault, "files");
        const xb_string part = xb_format("%s is %s (%.190s%s)", xb_json_text(fault, "side"),
                                         xb_json_text(fault, "fault"), files->child->valuestring, and_more(files).text);
        xb_list_add(list.text, sizeof list.text, "; ", part.text);
    }
    return list;
}

xb_status xb_print_comparison(const cJSON *comparison, FILE *stream, xb_error *error) {
    const cJSON *item;
    cJSON_ArrayForEach (item, xb_json_get(comparison, "pairs")) {
        XB_TRY(print_pair(item, stream, error));
    }
    for (const char *letter = xb_json_text(comparison, "verdict"); *letter; letter++)
        fputc(toupper((unsigned char)*letter), stream);
    fprintf(stream, ": at a margin of %g%%", 100 * xb_json_number(comparison, "margin"));
    cJSON_ArrayForEach (item, xb_json_get(comparison, "tally")) {
        if (item->valuedouble > 0)
            fprintf(stream, ", %.0f %s", item->valuedouble, item->string);
    }
    fputs(list_faults(comparison).text[0] ? "; " : "", stream);
    fputs(list_faults(comparison).text, stream);
    cJSON_ArrayForEach (item, xb_json_get(comparison, "pairs")) {
        if (xb_json_number(xb_json_get(item, "b"), "slow_ranks") > 0)
            fprintf(stream, "; B has a slow rank under %s", xb_json_text(xb_json_get(item, "b"), "backend"));
    }
    if (ranks_differ(comparison))
        fputs("; the sides differ in their ranks, mode or scaling, but `xbench report` shows both and joins launches "
              "into a scaling study",
              stream);
    for (int i = 0; i < 2; i++)
        if (declares_changes(comparison, i ? "b" : "a"))
            fprintf(stream, "; %c has declared changes", "AB"[i]);
    const bool shares_backend = xb_shares_backend(comparison);
    cJSON_ArrayForEach (item, xb_json_get(comparison, "only_in_a")) {
        fprintf(stream,
                shares_backend ? "; A's %s is left out"
                               : "; nothing in B goes with A's %s, which --backends can leave out",
                item->valuestring);
    }
    cJSON_ArrayForEach (item, xb_json_get(comparison, "only_in_b")) {
        fprintf(stream, "; B's %s is left out", item->valuestring);
    }
    fputc('\n', stream);
    return XB_OK;
}

static void write_row(xb_csv *csv, const cJSON *pair, const cJSON *row, const char *name, const char *faults) {
    xb_csv_text(csv, name);
    xb_csv_text(csv, xb_json_text(row, "label"));
    for (int i = 0; i < 2; i++) {
        const cJSON *side = xb_json_get(pair, i ? "b" : "a"), *figures = xb_json_get(row, i ? "b" : "a");
        xb_csv_text(csv, xb_json_text(side, "backend"));
        xb_csv_text(csv, xb_json_text(side, "device"));
        xb_csv_number(csv, xb_json_number(figures, "launches"));
        xb_csv_number(csv, xb_json_number(figures, "seconds"));
        xb_csv_number(csv, xb_json_number(figures, "gbytes_per_second"));
    }
    xb_csv_number(csv, xb_json_number(row, "ratio"));
    xb_csv_number(csv, xb_json_element(xb_json_get(row, "interval"), 0));
    xb_csv_number(csv, xb_json_element(xb_json_get(row, "interval"), 1));
    xb_csv_text(csv, xb_json_text(row, "verdict"));
    xb_csv_text(csv, xb_json_text(row, "scope"));
    xb_csv_text(csv, xb_json_text(row, "reason"));
    xb_csv_text(csv, faults);
    for (int i = 0; i < 2; i++)
        xb_csv_text(csv, list_changes(xb_json_get(pair, i ? "b" : "a")).text);
    xb_csv_number(csv, xb_json_number(row, "ranks"));
    xb_csv_text(csv, xb_json_text(row, "mode"));
    xb_csv_text(csv, xb_json_text(row, "scaling"));
    xb_csv_end_row(csv);
}

void xb_print_comparison_as_csv(const cJSON *comparison, FILE *stream) {
    fputs("case,label,a_backend,a_device,a_launches,a_seconds,a_gbytes_per_second,b_backend,b_device,b_launches,"
          "b_seconds,b_gbytes_per_second,ratio,low,high,verdict,scope,reason,faults,a_changes,b_changes,ranks,mode,"
          "scaling\n",
          stream);
    xb_csv csv = {.stream = stream};
    const phrase faults = list_faults(comparison);
    const cJSON *pair, *row;
    cJSON_ArrayForEach (pair, xb_json_get(comparison, "pairs")) {
        cJSON_ArrayForEach (row, xb_json_get(pair, "cases")) {
            write_row(&csv, pair, row, xb_json_text(row, "case"), faults.text);
        }
        write_row(&csv, pair, xb_json_get(pair, "geometric_mean"), "geometric mean", faults.text);
    }
}
