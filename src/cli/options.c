#include "cli/options.h"

#include "base/integer.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "comm/ranks.h"
#include "deck/deck.h"
#include "harness/benchmark.h"

#include <stdlib.h>

typedef enum { BACKEND, DEVICE, SET, ONLY, OUT, INJECT, RANKS, DEVICE_MEMORY, DRY_RUN, DECK } option_kind;

static const xb_option run_options[] = {
    [BACKEND] = {.name = "--backend"},
    [DEVICE] = {.name = "--device"},
    [SET] = {"--set", .repeats = true},
    [ONLY] = {"--only", .repeats = true},
    [OUT] = {.name = "--out"},
    [INJECT] = {.name = "--inject"},
    [RANKS] = {.name = "--ranks"},
    [DEVICE_MEMORY] = {.name = "--device-memory"},
    [DRY_RUN] = {"--dry-run", .is_switch = true},
    {0},
};

static xb_status read_single_options(int count, char **arguments, const char *values[DECK + 1], xb_error *error) {
    const xb_command_line line = {count, arguments, run_options};
    XB_TRY(xb_read_options(line, values, error));
    int at = 0;
    values[DECK] = xb_next_value(line, DECK, &at);
    const char *second = xb_next_value(line, DECK, &at);
    return second
               ? XB_FAIL(error, XB_BAD_INPUT, "there are two decks, '%s' and '%s'; a list takes commas and no spaces",
                         values[DECK], second)
               : XB_OK;
}

static xb_status override_run_key(xb_deck *deck, option_kind kind, const char *value, xb_error *error) {
    if (!value)
        return XB_OK;
    const size_t key = kind == DEVICE ? XB_RUN_DEVICE : XB_RUN_BACKEND;
    const xb_setting *earlier = &deck->run.settings[key];
    if (!earlier->line && strcmp(earlier->values->text, xb_run_keys[key].default_text) != 0)
        fprintf(stderr, "xbench: warning: --set run.%s is overridden by %s\n", xb_run_keys[key].name,
                run_options[kind].name);
    const xb_string assignment = xb_format(kind == DEVICE ? "run.device=\"%s\"" : "run.backend=%s", value);
    const xb_status status = xb_deck_override(deck, assignment.text, error);
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "%s", run_options[kind].name);
}

static xb_status apply_overrides(int count, char **arguments, xb_deck *deck, xb_text *patterns, xb_error *error) {
    const xb_command_line line = {count, arguments, run_options};
    const char *value;
    for (int at = 0; (value = xb_next_value(line, SET, &at));)
        XB_TRY_IN(xb_deck_override(deck, value, error), error, "--set %.100s", value);
    for (int at = 0; (value = xb_next_value(line, ONLY, &at));)
        xb_text_printf(patterns, "%s%s", patterns->data ? "," : "", value);
    if (patterns->failed)
        return XB_OUT_OF_MEMORY(error);
    const xb_status status = patterns->data ? xb_deck_keep_only(deck, patterns->data, error) : XB_OK;
    return status == XB_OK ? XB_OK : XB_WRAP(error, status, "--only");
}

xb_status xb_read_run_options(int count, char **arguments, xb_run_options *options, xb_error *error) {
    const char *values[DECK + 1] = {0};
    XB_TRY(read_single_options(count, arguments, values, error));
    xb_value injection = {.number = XB_INJECT_NOTHING};
    if (values[INJECT])
        XB_TRY_IN(xb_parse_choice(&(xb_key){.choices = xb_injection_choices}, values[INJECT], &injection, error), error,
                  "--inject");
    xb_value ranks = {0};
    if (values[RANKS] && xb_parse_count(&(xb_key){.min = 1, .max = 1 << 20}, values[RANKS], &ranks, error) != XB_OK)
        return XB_WRAP(error, XB_BAD_INPUT, "--ranks");
    if (values[RANKS] && (!values[DRY_RUN] || xb_the_world()->size > 1))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "--ranks is for --dry-run in one process; mpirun or srun starts real ranks");
    xb_value memory = {0};
    const xb_key memory_key = {.default_text = "", .min = 1, .max = UINT64_C(1) << 50};
    if (values[DEVICE_MEMORY])
        XB_TRY_IN(xb_parse_bytes(&memory_key, values[DEVICE_MEMORY], &memory, error), error, "--device-memory");
    if (values[DEVICE_MEMORY] && !values[RANKS])
        return XB_FAIL(error, XB_BAD_INPUT, "--device-memory is for --dry-run --ranks N");
    if (values[DEVICE_MEMORY] && memory.number < XB_MIB)
        return XB_FAIL(error, XB_BAD_INPUT, "--device-memory: %s is less than 1MiB; give a unit, as in 80GiB",
                       memory.text);
    *options = (xb_run_options){.out = values[OUT] ? values[OUT] : "out",
                                .dry_run = values[DRY_RUN] != NULL,
                                .injection = (xb_injection)injection.number,
                                .planned_memory = memory.number,
                                .planned_ranks = (unsigned)ranks.number};
    return XB_OK;
}

xb_status xb_read_run_arguments(int count, char **arguments, xb_run_options *options, xb_deck *deck, xb_error *error) {
    const char *values[DECK + 1] = {0};
    XB_TRY(xb_read_run_options(count, arguments, options, error));
    XB_TRY(read_single_options(count, arguments, values, error));
    if (deck->section_count == 0)
        XB_TRY(xb_deck_load(deck, xb_benchmark_section, values[DECK] ? values[DECK] : "quick", error));
    xb_text patterns = {0};
    const xb_status status = apply_overrides(count, arguments, deck, &patterns, error);
    free(patterns.data);
    XB_TRY(status);
    XB_TRY(override_run_key(deck, BACKEND, values[BACKEND], error));
    XB_TRY(override_run_key(deck, DEVICE, values[DEVICE], error));
    XB_TRY(xb_deck_check_size(deck, error));
    xb_warn_of_overridden_keys(deck, stderr);
    return XB_OK;
}
