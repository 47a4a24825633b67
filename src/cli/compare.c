#include "cli/commands.h"

#include "analysis/compare/comparison.h"
#include "analysis/compare/devices.h"
#include "analysis/references.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "deck/key.h"

#include <stdlib.h>
#include <string.h>

enum { MARGIN, FORMAT, BACKENDS, OPERAND };
static const xb_option options[] = {{.name = "--margin"}, {.name = "--format"}, {.name = "--backends"}, {0}};

/* Healthy devices of one kind differ by up to 4%, and one launch against four repeats needs room for its interval. */
#define REFERENCE_MARGIN 0.07

typedef enum { TEXT, CSV, JSON, RANKS } format;
static const xb_choice formats[] = {
    {"text", TEXT, "txt"}, {"csv", CSV, NULL}, {"json", JSON, NULL}, {"ranks", RANKS, NULL}, {0}};

static xb_status print(const cJSON *comparison, format chosen, xb_error *error) {
    if (chosen == TEXT)
        return xb_print_comparison(comparison, stdout, error);
    if (chosen == CSV || chosen == RANKS) {
        (chosen == CSV ? xb_print_comparison_as_csv : xb_print_devices_as_csv)(comparison, stdout);
        return XB_OK;
    }
    char *text;
    XB_TRY(xb_json_print(comparison, &text, error));
    puts(text);
    free(text);
    return XB_OK;
}

static xb_status load_sides(xb_command_line line, xb_collection sides[2], xb_question *question, xb_error *error) {
    int at = 0;
    const char *a = xb_next_value(line, OPERAND, &at), *b = xb_next_value(line, OPERAND, &at);
    if (!a || xb_next_value(line, OPERAND, &at))
        return XB_FAIL(
            error, XB_BAD_INPUT,
            "compare takes two sides, each a file, a folder of repeats or a reference, or one to compare its backends");
    XB_TRY(xb_collect_named(&sides[0], a, error));
    if (b)
        XB_TRY(xb_collect_named(&sides[1], b, error));
    question->a.results = &sides[0];
    question->b.results = &sides[b != NULL];
    XB_TRY(xb_load_collection(&sides[0], error));
    XB_TRY(xb_load_collection(&sides[1], error));
    xb_hold_out(&sides[0], &sides[1]);
    xb_hold_out(&sides[1], &sides[0]);
    return XB_OK;
}

xb_status xb_compare_command(int count, char **arguments, xb_error *error) {
    const xb_command_line line = {count, arguments, options};
    const char *values[OPERAND];
    xb_value margin = {0}, chosen = {0};
    XB_TRY(xb_read_options(line, values, error));
    XB_TRY_IN(xb_parse_percentage(NULL, values[MARGIN] ? values[MARGIN] : "3%", &margin, error), error, "--margin");
    XB_TRY_IN(xb_parse_choice(&(xb_key){.choices = formats}, values[FORMAT] ? values[FORMAT] : "text", &chosen, error),
              error, "--format");
    xb_question question = {.margin = (double)margin.number / XB_WHOLE};
    char backends[128], *second = backends;
    if (values[BACKENDS]) {
        xb_print(backends, sizeof backends, "%s", values[BACKENDS]);
        question.a.backend = xb_trim(strsep(&second, ","));
        question.b.backend = second ? xb_trim(second) : question.a.backend;
    }
    xb_collection sides[2] = {0};
    cJSON *comparison = NULL;
    xb_status status = load_sides(line, sides, &question, error);
    if (status == XB_OK && !values[MARGIN] && xb_is_against_reference(&question))
        question.margin = REFERENCE_MARGIN;
    if (status == XB_OK)
        status = xb_compare(&question, &comparison, error);
    if (status == XB_OK)
        status = print(comparison, (format)chosen.number, error);
    if (status == XB_OK) {
        status = xb_outcome_of(comparison);
        error->message[0] = '\0';
    }
    cJSON_Delete(comparison);
    xb_free_collection(&sides[0]);
    xb_free_collection(&sides[1]);
    return status;
}
