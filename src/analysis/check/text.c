/* A check as a table for people. */
#include "analysis/check/check.h"

#include "analysis/check/selection.h"
#include "base/table.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PASSED_ROWS = 200, MAX_DIGITS = 17 };
enum { VERDICT, LINE, SUBJECT, FIGURE, LIMIT, RANK, HOST, DEVICE, FILE_NAME, NOTE, COLUMNS };

typedef struct {
    xb_string cells[COLUMNS];
} text_row;

/* The rows that pass one limit of one section. */
typedef struct {
    size_t count;
    double worst;
    text_row *row; /* the worst */
} passed_rows;

typedef struct {
    const xb_deck *limits;
    bool names_files, lacks_memory;
    xb_table all, failed; /* the first stops growing after MAX_PASSED_ROWS */
    passed_rows *passed;  /* by section and limit */
    size_t passed_count, failed_count;
} text_view;

static xb_string show(xb_limit limit, double figure, int digits) {
    const bool is_rate = limit == XB_MIN_GBYTES || limit == XB_MIN_GFLOPS;
    const bool is_time = limit == XB_MAX_SECONDS;
    const double amount = figure * (is_rate ? 1 : !is_time ? 100 : figure >= 1 ? 1 : figure >= 1e-3 ? 1e3 : 1e6);
    const int whole_digits = amount >= 1 ? (int)fmin(log10(amount) + 2, MAX_DIGITS) : 0;
    return xb_format("%.*g%s%s", amount >= 1000 && whole_digits > digits ? whole_digits : digits, amount,
                     is_rate || is_time ? " " : "% ",
                     !is_time         ? xb_limit_keys[limit].help
                     : figure >= 1    ? "s"
                     : figure >= 1e-3 ? "ms"
                                      : "us");
}

/* A figure that misses its limit gets the digits that show it. */
static void show_figures(const xb_check_row *row, text_row *shown) {
    const double bound = xb_bound_of(row->section, row->limit);
    int digits = 4;
    while (digits < MAX_DIGITS && row->figure != bound &&
           strcmp(show(row->limit, row->figure, digits).text, show(row->limit, bound, digits).text) == 0)
        digits++;
    shown->cells[FIGURE] = isnan(row->figure) ? xb_format("-") : show(row->limit, row->figure, digits);
    shown->cells[LIMIT] =
        xb_format("%s %s", xb_is_upper_limit(row->limit) ? "<=" : ">=", show(row->limit, bound, 12).text);
}

static xb_string join(const char *first, const char *second) {
    return second[0] && strcmp(first, second) != 0 ? xb_format("%s, %s", first, second) : xb_format("%s", first);
}

/* Coupled ranks have no one address. */
static void show_place(const xb_check_row *row, text_row *shown) {
    const xb_row_end *a = &row->ends[0], *b = &row->ends[1];
    shown->cells[RANK] = isnan(a->rank)   ? xb_format("%s", row->backend[0] ? "all" : "")
                         : isnan(b->rank) ? xb_format("%.0f", a->rank)
                                          : xb_format("%.0f, %.0f", a->rank, b->rank);
    shown->cells[HOST] = join(a->device.host, b->device.host);
    xb_string where = xb_format("%s", row->backend);
    if (!isnan(a->rank) && a->device.pci_address[0])
        xb_list_add(where.text, sizeof where.text, ", ", join(a->device.pci_address, b->device.pci_address).text);
    shown->cells[DEVICE] =
        xb_format(row->backend[0] ? "%s (%s)" : "%s%s", join(a->device.name, b->device.name).text, where.text);
}

static void show_row(const xb_check_row *row, text_row *shown) {
    shown->cells[VERDICT] = xb_format(row->status == XB_OK ? "PASS" : "FAIL");
    shown->cells[LINE] = shown->cells[FIGURE] = shown->cells[LIMIT] = (xb_string){""};
    shown->cells[SUBJECT] = row->subject[0] ? xb_format("%s", row->subject)
                            : row->section  ? xb_show_heading(row->section)
                                            : xb_format("%s", row->file);
    if (row->section)
        shown->cells[LINE] = xb_format("%u", xb_line_of_row(row));
    if (row->section && row->limit < XB_LIMITS)
        show_figures(row, shown);
    show_place(row, shown);
    shown->cells[FILE_NAME] = xb_format("%s", row->file);
    shown->cells[NOTE] = xb_format("%s", row->note);
}

static void add_row(const text_view *view, xb_table *table, const text_row *row) {
    for (int column = 0; column < COLUMNS; column++)
        if (column != FILE_NAME || view->names_files)
            xb_table_cell(table, column == LINE || column == FIGURE ? XB_RIGHT : XB_LEFT, "%s",
                          row->cells[column].text);
    xb_table_end_row(table);
}

static void add_heading(const text_view *view, xb_table *table) {
    static const text_row heading = {
        {{""}, {"line"}, {"case"}, {"figure"}, {"limit"}, {"rank"}, {"host"}, {"device"}, {"file"}, {""}}};
    add_row(view, table, &heading);
}

static void note_passed_row(text_view *view, const xb_check_row *row) {
    passed_rows *passed = &view->passed[(size_t)(row->section - view->limits->sections) * XB_LIMITS + row->limit];
    view->passed_count++;
    if (passed->count++ > 0 && !xb_is_worse(row->limit, row->figure, passed->worst))
        return;
    passed->worst = row->figure;
    passed->row = passed->row ? passed->row : malloc(sizeof *passed->row);
    view->lacks_memory |= !passed->row;
    if (passed->row)
        show_row(row, passed->row);
}

static void take_row(void *context, const xb_check_row *row) {
    text_view *view = context;
    if (row->status == XB_OK)
        note_passed_row(view, row);
    if (row->status == XB_OK && view->passed_count > MAX_PASSED_ROWS)
        return;
    text_row shown;
    show_row(row, &shown);
    if (view->passed_count <= MAX_PASSED_ROWS)
        add_row(view, &view->all, &shown);
    if (row->status != XB_OK && view->failed_count++ == 0)
        add_heading(view, &view->failed);
    if (row->status != XB_OK)
        add_row(view, &view->failed, &shown);
}

static xb_status print_summed_up(text_view *view, FILE *stream, xb_error *error) {
    xb_table worst = {0};
    add_heading(view, &worst);
    for (passed_rows *passed = view->passed; passed < view->passed + view->limits->section_count * XB_LIMITS;
         passed++) {
        if (!passed->row)
            continue;
        xb_string *note = &passed->row->cells[NOTE];
        if (passed->count > 1)
            *note = join(xb_format("the worst of %zu that pass", passed->count).text, note->text);
        add_row(view, &worst, passed->row);
    }
    fputs("Of the rows that pass a limit only the worst is shown; --format csv has them all.\n\n", stream);
    XB_TRY(xb_table_print(&worst, "", stream, error));
    fputs(view->failed_count > 0 ? "\n" : "", stream);
    return view->failed_count > 0 ? xb_table_print(&view->failed, "", stream, error) : XB_OK;
}

xb_status xb_print_check_as_text(const xb_deck *limits, const xb_collection *files, FILE *stream, xb_check_tally *tally,
                                 xb_error *error) {
    text_view view = {limits, files->count > 1,
                      .passed = calloc(limits->section_count * XB_LIMITS, sizeof *view.passed)};
    if (!view.passed)
        return XB_OUT_OF_MEMORY(error);
    add_heading(&view, &view.all);
    xb_status status = xb_check_files(limits, files, (xb_row_sink){take_row, &view}, tally, error);
    if (status == XB_OK)
        status = view.lacks_memory                     ? XB_OUT_OF_MEMORY(error)
                 : view.passed_count > MAX_PASSED_ROWS ? print_summed_up(&view, stream, error)
                                                       : xb_table_print(&view.all, "", stream, error);
    if (status == XB_OK)
        fprintf(stream, "\n%s\n", xb_sum_up_check(tally).text);
    for (size_t i = 0; i < limits->section_count * XB_LIMITS; i++)
        free(view.passed[i].row);
    free(view.passed);
    free(view.all.cells.data);
    free(view.failed.cells.data);
    return status;
}
