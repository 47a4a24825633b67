#include "cli/commands.h"

#include "analysis/collection.h"
#include "analysis/submit/redaction.h"
#include "analysis/submit/site.h"
#include "base/clock.h"
#include "cli/arguments.h"
#include "deck/deck.h"
#include "deck/encoding.h"
#include "result/file.h"
#include "result/rating.h"
#include "result/tables.h"

#include <stdlib.h>

enum { SITE, OUT, REDACT, TEMPLATE, OPERAND };
static const xb_option options[] = {
    {.name = "--site"}, {.name = "--out"}, {"--redact", .is_switch = true}, {"--template", .is_switch = true}, {0}};

static xb_status read_rated(xb_stored_result *file, xb_error *error) {
    const xb_status status = xb_load_result(file, error);
    if (status != XB_OK)
        return XB_WRAP(error, status, status == XB_UNVERIFIED ? "%s fails verification" : "%s", file->path);
    return xb_check_ratable(&file->run, error) == XB_OK ? XB_OK
                                                        : XB_WRAP(error, XB_BAD_INPUT, "%s is not rated", file->path);
}

/* A submission that is submitted again gets the new site, and stays the same run. */
static xb_status join_site(xb_stored_result *file, const char *site_path, bool redacts, xb_error *error) {
    char *text;
    cJSON *site = NULL, *submission = cJSON_CreateObject();
    xb_status status = xb_read_text_file(site_path, XB_MAX_DECK_BYTES, 0, &text, error);
    if (status == XB_OK) {
        status = xb_parse_site(site_path, text, &site, error);
        free(text);
    }
    xb_json_add_text(submission, "submitted", xb_show_time(time(NULL), gmtime_r, XB_UTC_FORMAT).text);
    xb_json_add(submission, "redacted", cJSON_CreateBool(redacts || file->run.is_redacted));
    xb_json_add_text(submission, "result_sha256", file->run.identity);
    xb_json_add(submission, "site", site);
    const bool had_changes = file->run.changes[0];
    xb_free_run_view(&file->run); /* it points to strings that are replaced here */
    if (status == XB_OK && redacts)
        status = xb_redact(file->record, error);
    xb_json_replace(file->record, "submission", submission);
    XB_TRY(status);
    XB_TRY(xb_view_run(file->record, &file->run, error));
    if (had_changes && !file->run.changes[0])
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s declares changes, and %s has none: declare them, or submit the original result", file->path,
                       site_path);
    return XB_OK;
}

static xb_status write_submission(const xb_run_view *run, const char *target, xb_error *error) {
    char *description;
    xb_result_file file;
    XB_TRY(xb_describe_run(run, &description, error));
    const xb_status status =
        xb_result_file_create(&file, (xb_target){target, "submission", ".json"}, run->record, 0, error);
    if (status == XB_OK) {
        xb_make_printable(file.path, false);
        printf("READY%s: %s; %s; nothing was sent; submission in %s\n", xb_has_slow_parts(run) ? ", but SLOW" : "",
               description, run->is_redacted ? "redacted" : "with host names and UUIDs, which --redact removes",
               file.path);
    }
    free(description);
    return status;
}

xb_status xb_submit_command(int count, char **arguments, xb_error *error) {
    const xb_command_line line = {count, arguments, options};
    const char *values[OPERAND];
    XB_TRY(xb_read_options(line, values, error));
    if (values[TEMPLATE] && count > 1)
        return XB_FAIL(error, XB_BAD_INPUT, "--template stands alone: xbench submit --template > site.ini");
    if (values[TEMPLATE]) {
        xb_print_site_template(stdout);
        return XB_OK;
    }
    int at = 0;
    const char *path = xb_next_value(line, OPERAND, &at);
    if (!path || xb_next_value(line, OPERAND, &at) || !values[SITE])
        return XB_FAIL(error, XB_BAD_INPUT,
                       "submit takes one result and --site SITE.ini; `xbench submit --template` prints such a file");
    xb_stored_result file = {.path = (char *)path};
    xb_status status = read_rated(&file, error);
    if (status == XB_OK)
        status = join_site(&file, values[SITE], values[REDACT] != NULL, error);
    if (status == XB_OK)
        status = write_submission(&file.run, values[OUT] ? values[OUT] : "out", error);
    xb_unload_result(&file);
    return status;
}
