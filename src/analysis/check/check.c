#include "analysis/check/check.h"

#include "analysis/check/coverage.h"
#include "analysis/check/judge.h"

typedef struct {
    xb_check_tally *tally;
    xb_row_sink next;
} counter;

static void count_row(void *context, const xb_check_row *row) {
    const counter *c = context;
    c->tally->passed += row->status == XB_OK;
    c->tally->missed += row->status == XB_SLOW;
    c->tally->undecided += row->status == XB_UNDECIDED;
    c->tally->unverified += row->status == XB_UNVERIFIED;
    c->tally->unreadable += row->status == XB_BAD_INPUT;
    c->next.take(c->next.context, row);
}

static xb_status check_file(xb_stored_result *file, xb_coverage *coverage, xb_row_sink sink, xb_error *error) {
    const xb_status status = xb_load_result(file, error);
    if (status == XB_OK) {
        XB_TRY(xb_judge_result(coverage->limits, &file->run, file->path, sink, error));
        return xb_add_to_coverage(coverage, &file->run, error);
    }
    if (status != XB_UNVERIFIED && status != XB_BAD_INPUT)
        return XB_WRAP(error, status, "%s", file->path);
    xb_error_prefix(error, status == XB_UNVERIFIED ? "the file fails verification" : "the file cannot be used");
    xb_check_row row = xb_blank_row(status, file->path);
    row.note = error->message;
    sink.take(sink.context, &row);
    return XB_OK;
}

xb_status xb_check_files(const xb_deck *limits, const xb_collection *files, xb_row_sink sink, xb_check_tally *tally,
                         xb_error *error) {
    *tally = (xb_check_tally){.files = files->count};
    const xb_row_sink counting = {count_row, &(counter){tally, sink}};
    xb_coverage coverage;
    xb_status status = xb_start_coverage(&coverage, limits, error);
    for (size_t i = 0; status == XB_OK && i < files->count; i++) {
        status = check_file(&files->results[i], &coverage, counting, error);
        xb_unload_result(&files->results[i]);
    }
    if (status == XB_OK)
        xb_report_gaps(&coverage, counting);
    xb_free_coverage(&coverage);
    return status;
}

xb_status xb_check_outcome(const xb_check_tally *tally) {
    return tally->unverified   ? XB_UNVERIFIED
           : tally->unreadable ? XB_BAD_INPUT
           : tally->undecided  ? XB_UNDECIDED
           : tally->missed     ? XB_SLOW
                               : XB_OK;
}

static void add_count(xb_string *line, size_t count, const char *one, const char *several) {
    if (count > 0)
        xb_list_add(line->text, sizeof line->text, "; ", xb_format("%zu %s", count, count == 1 ? one : several).text);
}

xb_string xb_sum_up_check(const xb_check_tally *tally) {
    const size_t rows = tally->passed + tally->missed + tally->undecided + tally->unverified + tally->unreadable;
    xb_string line =
        xb_format("%s: %zu of %zu row%s passed, in %zu file%s", xb_check_outcome(tally) == XB_OK ? "PASS" : "FAIL",
                  tally->passed, rows, xb_plural((double)rows), tally->files, xb_plural((double)tally->files));
    add_count(&line, tally->missed, "misses its limit", "miss their limits");
    add_count(&line, tally->undecided, "cannot be judged", "cannot be judged");
    add_count(&line, tally->unverified, "file fails verification", "files fail verification");
    add_count(&line, tally->unreadable, "file cannot be used", "files cannot be used");
    return line;
}
