#include "cli/options.h"

#include "base/integer.h"
#include "base/text.h"
#include "comm/ranks.h"

#include <stdlib.h>

typedef enum { BACKEND, DEVICE, SET, ONLY, OUT, INJECT, RANKS, DRY_RUN, DECK } option_kind;

static const char *const option_names[] = {
    [BACKEND] = "--backend", [DEVICE] = "--device", [SET] = "--set",     [ONLY] = "--only",
    [OUT] = "--out",         [INJECT] = "--inject", [RANKS] = "--ranks", [DRY_RUN] = "--dry-run"};

typedef struct {
    option_kind kind;
    const char *value;
} option;

/* Reads the option at *at, as "--name value" or "--name=value", and steps over it. */
static xb_status next_option(int count, char **arguments, int *at, option *found, xb_error *error) {
    const char *argument = arguments[(*at)++];
    *found = (option){DECK, argument};
    if (argument[0] != '-' || argument[1] == '\0')
        return XB_OK;
    char name[64];
    xb_print(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    const char *attached = strchr(argument, '=');
    xb_speller speller = {.typed = name};
    for (found->kind = BACKEND; found->kind < DECK && strcmp(name, option_names[found->kind]) != 0; found->kind++)
        xb_speller_offer(&speller, option_names[found->kind]);
    if (found->kind == DECK)
        return XB_FAIL(error, XB_BAD_INPUT, "unknown option %s%s", name,
                       speller.hint[0] ? speller.hint : "; see `xbench --help`");
    if (found->kind == DRY_RUN)
        return attached ? XB_FAIL(error, XB_BAD_INPUT, "%s takes no value", name) : XB_OK;
    if (!attached && (*at == count || strncmp(arguments[*at], "--", 2) == 0))
        return XB_FAIL(error, XB_BAD_INPUT, "%s needs a value", name);
    found->value = attached ? attached + 1 : arguments[(*at)++];
    if (found->value[0] && found->value[strlen(found->value) - 1] == ',')
        return XB_FAIL(error, XB_BAD_INPUT, "%s %s ends with a comma: write a list without spaces, or in quotes", name,
                       found->value);
    return XB_OK;
}

/* The values of the options that may be given once; NULL for those that are absent. */
static xb_status read_single_options(int count, char **arguments, const char *values[DECK + 1], xb_error *error) {
    for (int at = 0; at < count;) {
        option found;
        XB_TRY(next_option(count, arguments, &at, &found, error));
        if (found.kind == SET || found.kind == ONLY)
            continue;
        if (values[found.kind] && found.kind == DECK)
            return XB_FAIL(error, XB_BAD_INPUT, "there are two decks, '%s' and '%s'; a list takes commas and no spaces",
                           values[DECK], found.value);
        if (values[found.kind])
            return XB_FAIL(error, XB_BAD_INPUT, "%s is given twice", option_names[found.kind]);
        values[found.kind] = found.value;
    }
    return XB_OK;
}

static xb_status override_run_key(xb_deck *deck, option_kind kind, const char *value, xb_error *error) {
    if (!value)
        return XB_OK;
    char assignment[512];
    xb_print(assignment, sizeof assignment, kind == DEVICE ? "run.device=\"%s\"" : "run.backend=%s", value);
    const xb_status status = xb_deck_override(deck, assignment, error);
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "%s", option_names[kind]);
}

static xb_status apply_overrides(int count, char **arguments, xb_deck *deck, xb_text *patterns, xb_error *error) {
    for (int at = 0; at < count;) {
        option found;
        XB_TRY(next_option(count, arguments, &at, &found, error));
        if (found.kind == ONLY)
            xb_text_printf(patterns, "%s%s", patterns->data ? "," : "", found.value);
        const xb_status status = found.kind == SET ? xb_deck_override(deck, found.value, error) : XB_OK;
        if (status != XB_OK)
            return XB_WRAP(error, status, "--set %.100s", found.value);
    }
    if (patterns->failed)
        return XB_OUT_OF_MEMORY(error);
    const xb_status status = patterns->data ? xb_deck_keep_only(deck, patterns->data, error) : XB_OK;
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "--only");
}

xb_status xb_read_run_options(int count, char **arguments, xb_run_options *options, xb_error *error) {
    const char *values[DECK + 1] = {0};
    XB_TRY(read_single_options(count, arguments, values, error));
    xb_value injection = {.number = XB_INJECT_NOTHING};
    if (values[INJECT] &&
        xb_parse_choice(&(xb_key){.choices = xb_injection_choices}, values[INJECT], &injection, error) != XB_OK)
        return XB_WRAP(error, XB_BAD_INPUT, "--inject");
    xb_value ranks = {0};
    if (values[RANKS] && xb_parse_count(&(xb_key){.least = 1, .most = 1 << 20}, values[RANKS], &ranks, error) != XB_OK)
        return XB_WRAP(error, XB_BAD_INPUT, "--ranks");
    if (values[RANKS] && (!values[DRY_RUN] || xb_the_world()->size > 1))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "--ranks is for --dry-run in one process; mpirun or srun starts real ranks");
    *options = (xb_run_options){values[OUT] ? values[OUT] : "out", values[DRY_RUN] != NULL,
                                (xb_injection)injection.number, (unsigned)ranks.number};
    return XB_OK;
}

xb_status xb_read_run_arguments(int count, char **arguments, xb_run_options *options, xb_deck *deck, xb_error *error) {
    const char *values[DECK + 1] = {0};
    XB_TRY(xb_read_run_options(count, arguments, options, error));
    XB_TRY(read_single_options(count, arguments, values, error));
    if (deck->section_count == 0)
        XB_TRY(xb_deck_load(deck, values[DECK] ? values[DECK] : "quick", error));
    xb_text patterns = {0};
    const xb_status status = apply_overrides(count, arguments, deck, &patterns, error);
    free(patterns.data);
    XB_TRY(status);
    XB_TRY(override_run_key(deck, BACKEND, values[BACKEND], error));
    XB_TRY(override_run_key(deck, DEVICE, values[DEVICE], error));
    return xb_deck_check_size(deck, error);
}
