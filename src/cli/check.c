#include "cli/commands.h"

#include "analysis/check/check.h"
#include "cli/arguments.h"

#include <stdlib.h>

enum { REQUIRE, TEMPLATE, FORMAT, OPERAND };
static const xb_option options[] = {
    {.name = "--require"}, {"--template", .is_switch = true}, {.name = "--format"}, {0}};

static const xb_choice formats[] = {{"text", 0, "txt"}, {"csv", 1, NULL}, {"json", 2, NULL}, {0}};
static xb_check_printer *const printers[] = {xb_print_check_as_text, xb_print_check_as_csv, xb_print_check_as_json};

static xb_status print_template(const xb_collection *files, xb_error *error) {
    if (files->count != 1)
        return XB_FAIL(error, XB_BAD_INPUT, "--template takes one result, not %zu", files->count);
    xb_stored_result *file = files->results;
    const xb_status loaded = xb_load_result(file, error);
    XB_TRY_IN(loaded, error, "%s%s", file->path, loaded == XB_UNVERIFIED ? " fails verification" : "");
    char *text;
    XB_TRY_IN(xb_make_limits_template(&file->run, &text, error), error, "%s", file->path);
    fputs(text, stdout);
    free(text);
    return XB_OK;
}

static xb_status check(const xb_collection *files, const char *path, const char *format, xb_error *error) {
    xb_value chosen = {0};
    XB_TRY_IN(xb_parse_choice(&(xb_key){.choices = formats}, format ? format : "text", &chosen, error), error,
              "--format");
    xb_deck limits = {0};
    xb_check_tally tally = {0};
    xb_status status = xb_load_limits(&limits, path, error);
    if (status == XB_OK)
        status = printers[chosen.number](&limits, files, stdout, &tally, error);
    xb_deck_free(&limits);
    XB_TRY(status);
    if (printers[chosen.number] != xb_print_check_as_text)
        fprintf(stderr, "%s\n", xb_sum_up_check(&tally).text);
    error->message[0] = '\0';
    return xb_check_outcome(&tally);
}

xb_status xb_check_command(int count, char **arguments, xb_error *error) {
    const xb_command_line line = {count, arguments, options};
    const char *values[OPERAND], *path;
    XB_TRY(xb_read_options(line, values, error));
    if (values[TEMPLATE] && (values[REQUIRE] || values[FORMAT]))
        return XB_FAIL(error, XB_BAD_INPUT, "--template prints a limits file, and goes with no other option");
    if (!xb_next_value(line, OPERAND, &(int){0}) || (!values[TEMPLATE] && !values[REQUIRE]))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "check needs results and limits: xbench check FILE|FOLDER... --require LIMITS.ini; "
                       "`xbench check FILE --template` prints limits to start from");
    xb_collection files = {0};
    xb_status status = XB_OK;
    for (int at = 0; status == XB_OK && (path = xb_next_value(line, OPERAND, &at));)
        status = xb_collect(&files, path, error);
    if (status == XB_OK)
        status =
            values[TEMPLATE] ? print_template(&files, error) : check(&files, values[REQUIRE], values[FORMAT], error);
    xb_free_collection(&files);
    return status;
}
