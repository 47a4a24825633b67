#include "cli/commands.h"

#include "base/embedded.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "result/collection.h"
#include "result/reader.h"
#include "verify/verify.h"

#include <stdio.h>

enum { SCHEMA, OPERAND };
static const xb_option options[] = {{"--schema", .is_switch = true}, {0}};

/* That a file verifies does not make its run a good one, so the line says what kind it was. */
static void describe(const cJSON *record, size_t trusted_cases, xb_error *line) {
    int valid = 0;
    const cJSON *item, *ratings = xb_json_get(record, "ratings");
    cJSON_ArrayForEach (item, xb_json_get(record, "cases")) {
        valid += xb_json_is(item, "status", "valid");
    }
    char rated[512] = "", part[160] = "";
    cJSON_ArrayForEach (item, ratings) {
        xb_print(part, sizeof part, "%s GB/s on %s", xb_show_rate(xb_json_number(item, "gbytes_per_second")).text,
                 xb_json_text(item, "backend"));
        xb_list_add(rated, sizeof rated, ", ", part);
    }
    xb_print(part, sizeof part,
             "; the flops and bytes of %zu cases are taken on trust, as they rest on a grid file or a later xbench",
             trusted_cases);
    xb_error_set(line, "%d of %.0f cases valid%s; %s%s%s", valid, xb_json_number(record, "planned_cases"),
                 cJSON_IsTrue(xb_json_get(record, "complete")) ? "" : ", and the run is incomplete",
                 rated[0] ? "rated " : "not rated", rated, trusted_cases ? part : "");
}

static xb_status verify_file(const char *path) {
    cJSON *record;
    size_t trusted_cases = 0;
    xb_error line;
    xb_status status = xb_read_result(path, &record, &line);
    const bool is_read = status == XB_OK;
    if (is_read)
        status = xb_verify_result(record, &trusted_cases, &line);
    if (status == XB_OK)
        describe(record, trusted_cases, &line);
    cJSON_Delete(record);
    xb_error_prefix(&line, "%s", path);
    xb_make_printable(line.message, false);
    if (status == XB_OK || status == XB_UNVERIFIED)
        printf("%s: %s\n", status == XB_OK ? "VERIFIED" : "FAILED", line.message);
    else
        fprintf(stderr, "xbench: %s\n", line.message);
    return status;
}

static xb_status verify_files(const xb_collection *files, xb_error *error) {
    if (files->count == 0)
        return XB_FAIL(error, XB_BAD_INPUT, "verify needs a result: xbench verify FILE...");
    xb_status worst = XB_OK;
    size_t verified = 0;
    for (size_t i = 0; i < files->count; i++) {
        const xb_status status = verify_file(files->results[i].path);
        worst = status > worst ? status : worst;
        verified += status == XB_OK;
    }
    if (files->count > 1)
        printf("%s: %zu of %zu files verify\n", worst == XB_OK ? "VERIFIED" : "FAILED", verified, files->count);
    error->message[0] = '\0';
    return worst;
}

xb_status xb_verify_command(int count, char **arguments, xb_error *error) {
    const xb_command_line line = {count, arguments, options};
    const char *values[OPERAND], *path;
    XB_TRY(xb_read_options(line, values, error));
    if (values[SCHEMA] && count > 1)
        return XB_FAIL(error, XB_BAD_INPUT, "--schema prints the JSON Schema of results, and takes no file");
    if (values[SCHEMA]) {
        fputs(xb_schema_files->text, stdout);
        return XB_OK;
    }
    xb_collection files = {0};
    xb_status status = XB_OK;
    for (int at = 0; status == XB_OK && (path = xb_next_value(line, OPERAND, &at));)
        status = xb_collect(&files, path, error);
    if (status == XB_OK)
        status = verify_files(&files, error);
    xb_free_collection(&files);
    return status;
}
