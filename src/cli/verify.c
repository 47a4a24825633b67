#include "cli/commands.h"

#include "analysis/collection.h"
#include "base/embedded.h"
#include "cli/arguments.h"
#include "result/rating.h"
#include "result/tables.h"

#include <stdio.h>
#include <stdlib.h>

enum { SCHEMA, OPERAND };
static const xb_option options[] = {{"--schema", .is_switch = true}, {0}};

/* That a file verifies does not make its run a good one, so the line says what kind it was. */
static xb_status print_verified(const xb_stored_result *file, xb_error *error) {
    char *description;
    XB_TRY(xb_describe_run(&file->run, &description, error));
    printf("VERIFIED: %s: %s", file->path, description);
    free(description);
    if (!file->run.is_complete)
        fputs("; the run is incomplete", stdout);
    if (!xb_is_nearly_rated(&file->run))
        fputs("; not rated", stdout);
    if (file->trusted_cases > 0)
        printf("; the flops and bytes of %zu case%s are taken on trust, as they rest on a grid file or a later xbench",
               file->trusted_cases, xb_plural((double)file->trusted_cases));
    putchar('\n');
    return XB_OK;
}

static xb_status verify_file(xb_stored_result *file) {
    xb_error cause;
    xb_status status = xb_load_result(file, &cause);
    xb_make_printable(file->path, false);
    if (status == XB_OK)
        status = print_verified(file, &cause);
    xb_unload_result(file);
    if (status == XB_OK)
        return XB_OK;
    xb_make_printable(cause.message, false);
    if (status == XB_UNVERIFIED)
        printf("FAILED: %s: %s\n", file->path, cause.message);
    else
        fprintf(stderr, "xbench: %s: %s\n", file->path, cause.message);
    return status;
}

static xb_status verify_files(const xb_collection *files, xb_error *error) {
    if (files->count == 0)
        return XB_FAIL(error, XB_BAD_INPUT, "verify needs a result: xbench verify FILE...");
    xb_status worst = XB_OK;
    size_t verified = 0;
    for (size_t i = 0; i < files->count; i++) {
        const xb_status status = verify_file(&files->results[i]);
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
