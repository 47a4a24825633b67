/* The first of the findings: every file's verdict. */
#include "analysis/report/page.h"

#include <stdlib.h>

enum { MAX_VALID_ROWS = 8 };

static bool is_valid(const xb_run_view *run) {
    return strcmp(xb_outcome_of_run(run), "VALID") == 0;
}

/* A file with several backends stands under the machine of its first. */
static bool is_listed(const xb_machine *machine, const xb_run_view *run) {
    return is_valid(run) && strcmp(run->devices->backend, xb_backend_of(machine)) == 0;
}

static size_t count_listed(const xb_machine *machine) {
    size_t count = 0;
    XB_FOR_LAUNCHES (launch, machine) {
        count += is_listed(machine, &launch->run);
    }
    return count;
}

static void write_outcome(FILE *stream, const char *outcome) {
    xb_html(stream, "<b class='verdict %s'>%s</b>", outcome, outcome);
}

static xb_status write_reasons(FILE *stream, const xb_stored_result *result, xb_error *error) {
    char *description;
    XB_TRY(xb_describe_run(&result->run, &description, error));
    xb_html(stream, "<div><b>%s</b>: %s</div>\n", result->path, description);
    free(description);
    return XB_OK;
}

static xb_status write_listed(FILE *stream, const xb_machine *machine, xb_error *error) {
    XB_FOR_LAUNCHES (launch, machine) {
        if (is_listed(machine, &launch->run))
            XB_TRY(write_reasons(stream, launch, error));
    }
    return XB_OK;
}

/* A machine's repeats fold into one row. */
static xb_status write_row(FILE *stream, const xb_machine *machine, xb_error *error) {
    const size_t count = count_listed(machine);
    if (count > 0)
        write_outcome(stream, "VALID");
    if (count > 1)
        xb_html(stream, "<details><summary><b>%zu files</b> of %s</summary>\n", count, machine->label.text);
    XB_TRY(write_listed(stream, machine, error));
    if (count > 1)
        xb_html(stream, "</details>\n");
    return XB_OK;
}

/* References share one fold, and so do many machines. */
static xb_status write_valid(const xb_page *page, bool of_references, xb_error *error) {
    const xb_machine *const machines = page->all.machines, *const end = machines + page->all.count;
    size_t rows = 0, files = 0;
    for (const xb_machine *machine = machines; machine < end; machine++)
        if (xb_is_reference(machine) == of_references)
            rows += count_listed(machine) > 0, files += count_listed(machine);
    const bool is_one_fold = rows > (of_references ? 1 : MAX_VALID_ROWS);
    if (is_one_fold) {
        write_outcome(page->stream, "VALID");
        xb_html(page->stream, "<details><summary><b>%zu files</b> of %zu %s</summary>\n", files, rows,
                of_references ? "references" : "machines");
    }
    for (const xb_machine *machine = machines; machine < end; machine++)
        if (xb_is_reference(machine) == of_references)
            XB_TRY((is_one_fold ? write_listed : write_row)(page->stream, machine, error));
    if (is_one_fold)
        xb_html(page->stream, "</details>\n");
    return XB_OK;
}

/* The files that are not simply valid come first, and never fold. */
xb_status xb_write_verdicts(const xb_page *page, xb_error *error) {
    const xb_collection *results = page->ranking->results;
    xb_html(page->stream, "<div class='panel' id='verdicts'><h2>Verdicts</h2><div class='pairs scroll'>\n");
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        if (!is_valid(&r->run)) {
            write_outcome(page->stream, xb_outcome_of_run(&r->run));
            XB_TRY(write_reasons(page->stream, r, error));
        }
    for (int of_references = 0; of_references < 2; of_references++)
        XB_TRY(write_valid(page, of_references, error));
    xb_html(page->stream, "</div></div>\n");
    return XB_OK;
}
