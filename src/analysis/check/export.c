/* A check as CSV or JSON, which have every row and the same fields. Rows are printed as they come. */
#include "analysis/check/check.h"

#include "base/csv.h"

/* A field has text, or else a number. */
typedef void field_writer(void *target, const char *name, const char *text, double number);

static void write_end(const xb_row_end *end, const char *const names[5], field_writer *write, void *target) {
    write(target, names[0], NULL, end->rank);
    write(target, names[1], end->device.host, 0);
    write(target, names[2], end->device.name, 0);
    write(target, names[3], end->device.uuid, 0);
    write(target, names[4], end->device.pci_address, 0);
}

static void write_fields(const xb_check_row *row, field_writer *write, void *target) {
    const xb_section *section = row->section;
    const bool has_limit = section && row->limit < XB_LIMITS;
    write(target, "verdict", row->status == XB_OK ? "PASS" : "FAIL", 0);
    write(target, "code", NULL, row->status);
    write(target, "file", row->file, 0);
    write(target, "line", NULL, section ? (double)xb_line_of_row(row) : NAN);
    write(target, "section", section ? section->name : "", 0);
    write(target, "label", section ? section->label : "", 0);
    write(target, "case", row->subject, 0);
    write(target, "key", has_limit ? xb_limit_keys[row->limit].name : "", 0);
    write(target, "figure", NULL, row->figure);
    write(target, "limit", NULL, has_limit ? xb_bound_of(section, row->limit) : NAN);
    write(target, "backend", row->backend, 0);
    write_end(&row->ends[0], (const char *const[]){"rank", "host", "device", "uuid", "pci_address"}, write, target);
    write_end(&row->ends[1],
              (const char *const[]){"other_rank", "other_host", "other_device", "other_uuid", "other_pci_address"},
              write, target);
    write(target, "note", row->note, 0);
}

static void write_heading(void *csv, const char *name, const char *text, double number) {
    (void)text, (void)number;
    xb_csv_text(csv, name);
}

static void write_cell(void *csv, const char *name, const char *text, double number) {
    (void)name;
    if (text)
        xb_csv_text(csv, text);
    else
        xb_csv_number(csv, number);
}

static void take_csv_row(void *csv, const xb_check_row *row) {
    write_fields(row, write_cell, csv);
    xb_csv_end_row(csv);
}

xb_status xb_print_check_as_csv(const xb_deck *limits, const xb_collection *files, FILE *stream, xb_check_tally *tally,
                                xb_error *error) {
    xb_csv csv = {.stream = stream};
    const xb_check_row blank = xb_blank_row(XB_OK, "");
    write_fields(&blank, write_heading, &csv);
    xb_csv_end_row(&csv);
    return xb_check_files(limits, files, (xb_row_sink){take_csv_row, &csv}, tally, error);
}

typedef struct {
    FILE *stream;
    const char *separator;
} json_list;

static void write_member(void *object, const char *name, const char *text, double number) {
    if (text)
        xb_json_add_text(object, name, text[0] ? text : NULL);
    else
        xb_json_add_number(object, name, number);
}

/* Deletes the item. xb_json_check_memory reports a failure. */
static void print_item(FILE *stream, const char *before, cJSON *item) {
    char *text = cJSON_PrintUnformatted(item);
    fprintf(stream, "%s%s", before, text ? text : "null");
    cJSON_free(text);
    cJSON_Delete(item);
}

static void take_json_row(void *context, const xb_check_row *row) {
    json_list *list = context;
    cJSON *object = cJSON_CreateObject();
    write_fields(row, write_member, object);
    print_item(list->stream, list->separator, object);
    list->separator = ",\n";
}

xb_status xb_print_check_as_json(const xb_deck *limits, const xb_collection *files, FILE *stream, xb_check_tally *tally,
                                 xb_error *error) {
    fputs("{\"format\":\"xbench-check\",\"rows\":[", stream);
    XB_TRY(xb_check_files(limits, files, (xb_row_sink){take_json_row, &(json_list){stream, "\n"}}, tally, error));
    cJSON *counts = cJSON_CreateObject();
    xb_json_add_number(counts, "files", (double)tally->files);
    xb_json_add_number(counts, "passed", (double)tally->passed);
    xb_json_add_number(counts, "missed", (double)tally->missed);
    xb_json_add_number(counts, "undecided", (double)tally->undecided);
    xb_json_add_number(counts, "unverified", (double)tally->unverified);
    xb_json_add_number(counts, "unreadable", (double)tally->unreadable);
    print_item(stream, "\n],\"tally\":", counts);
    XB_TRY(xb_json_check_memory(error));
    const xb_status outcome = xb_check_outcome(tally);
    fprintf(stream, ",\"verdict\":\"%s\",\"code\":%d}\n", outcome == XB_OK ? "PASS" : "FAIL", (int)outcome);
    return XB_OK;
}
