/* A deck: read and checked whole, then changed by the command line. */
#ifndef XB_DECK_DECK_H
#define XB_DECK_DECK_H

#include "deck/section.h"
#include "deck/settings.h"

#include <stdio.h>

enum { XB_MAX_DECK_BYTES = 1 << 20, XB_MAX_CASES = 100000 };

/* A deck starts zeroed, and is freed whether or not reading succeeded. */
typedef struct {
    char name[256];
    xb_section run;
    xb_section *sections;
    size_t section_count;
} xb_deck;

/* `source` is a file, "-" for standard input, or a built-in deck's name. */
xb_status xb_deck_load(xb_deck *deck, xb_benchmark_lister *benchmarks, const char *source, xb_error *error);
xb_status xb_deck_parse(xb_deck *deck, xb_benchmark_lister *benchmarks, const char *name, const char *bytes,
                        size_t length, xb_error *error);
void xb_deck_free(xb_deck *deck);

/* A kind of file with a deck's syntax whose sections select cases, and which has no [run]. */
typedef struct {
    const char *noun;
    xb_benchmark_lister *sections;
    size_t first_selector; /* Sections may share a title if they differ in this key or a later one. */
} xb_dialect;

/* Reads such a file's sections, of which there may be none. Keys that it does not set stay empty. */
xb_status xb_parse_dialect(xb_deck *deck, const xb_dialect *dialect, const char *name, const char *bytes, size_t length,
                           xb_error *error);

/* SECTION.KEY=VALUE, where SECTION is run, a benchmark, a label, or a benchmark and its label. */
xb_status xb_deck_override(xb_deck *deck, const char *assignment, xb_error *error);

/* Keeps the sections whose benchmark or label matches one of the patterns between commas. */
xb_status xb_deck_keep_only(xb_deck *deck, const char *patterns, xb_error *error);

xb_status xb_deck_check_size(const xb_deck *deck, xb_error *error);

/* Every key with its standard spelling; reading it gives the same deck. The caller frees it. */
xb_status xb_deck_print(const xb_deck *deck, char **text, xb_error *error);

static inline const xb_value *xb_run_value(const xb_deck *deck, size_t key) {
    return deck->run.settings[key].values;
}

/* A section's own setting of a key of [run], or else that of [run]. */
static inline const xb_setting *xb_run_setting_for(const xb_deck *deck, const xb_section *section, size_t key) {
    const xb_setting *own = xb_own_run_setting(section, key);
    return own ? own : &deck->run.settings[key];
}

/* Names each key that is not at its default and that another key overrides, with that other key. */
void xb_warn_of_overridden_keys(const xb_deck *deck, FILE *stream);

#endif
