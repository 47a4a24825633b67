/* Changes that the command line makes to a deck: --set and --only. */
#include "deck/deck.h"

#include "base/text.h"
#include "deck/encoding.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static xb_string title_of(const xb_section *section) {
    return xb_format("%s%s%s", section->name, section->label[0] ? " " : "", section->label);
}

static bool is_named(const xb_section *section, const char *name) {
    return strcasecmp(name, section->name) == 0 || strcasecmp(name, title_of(section).text) == 0 ||
           (name[0] && strcasecmp(name, section->label) == 0);
}

static xb_status no_such_section(const xb_deck *deck, const char *name, xb_error *error) {
    xb_speller speller = {.typed = name};
    xb_speller_offer(&speller, "run");
    for (size_t i = 0; i < deck->section_count; i++) {
        xb_speller_offer(&speller, deck->sections[i].name);
        if (deck->sections[i].label[0])
            xb_speller_offer(&speller, deck->sections[i].label);
    }
    return XB_FAIL(error, XB_BAD_INPUT, "no section of the deck %s matches '%.60s'%s", deck->name, name, speller.hint);
}

static xb_status set_by_name(xb_section *section, const char *name, const char *list, xb_error *error) {
    size_t key;
    XB_TRY(xb_section_find_key(section, name, &key, error));
    return xb_section_set(section, key, list, (xb_origin){0}, error);
}

static xb_status assign(xb_deck *deck, char *assignment, xb_error *error) {
    char *list = assignment, *target = strsep(&list, "="), *dot = strrchr(target, '.');
    if (!list || !dot || strchr(list, '\n'))
        return XB_FAIL(error, XB_BAD_INPUT, "write SECTION.KEY=VALUE, as in run.rounds=10");
    *dot = '\0';
    const char *name = xb_trim(target), *key = xb_trim(dot + 1);
    if (strcasecmp(name, "run") == 0)
        return set_by_name(&deck->run, key, list, error);
    bool found = false;
    for (size_t i = 0; i < deck->section_count; i++)
        if (is_named(&deck->sections[i], name)) {
            XB_TRY(set_by_name(&deck->sections[i], key, list, error));
            found = true;
        }
    return found ? XB_OK : no_such_section(deck, name, error);
}

xb_status xb_deck_override(xb_deck *deck, const char *assignment, xb_error *error) {
    char *text;
    if (xb_check_utf8(assignment, strlen(assignment), error) == XB_BAD_INPUT)
        return XB_FAIL(error, XB_BAD_INPUT, "it is not UTF-8 text");
    XB_TRY(xb_decode_text(assignment, strlen(assignment), &text, error));
    const xb_status status = assign(deck, text, error);
    free(text);
    return status;
}

static bool resembles(const xb_section *section, const char *pattern) {
    if (!strpbrk(pattern, "*?["))
        return pattern[0] && strcasestr(title_of(section).text, pattern);
    return fnmatch(pattern, section->name, FNM_CASEFOLD) == 0 ||
           fnmatch(pattern, title_of(section).text, FNM_CASEFOLD) == 0 ||
           (section->label[0] && fnmatch(pattern, section->label, FNM_CASEFOLD) == 0);
}

static bool mark(const xb_deck *deck, bool (*matches)(const xb_section *, const char *), const char *pattern,
                 bool *kept) {
    bool found = false;
    for (size_t i = 0; i < deck->section_count; i++)
        if (matches(&deck->sections[i], pattern))
            found = kept[i] = true;
    return found;
}

static xb_status keep_matches(xb_deck *deck, char *patterns, bool *kept, xb_error *error) {
    while (patterns) {
        /* A whole name is not also taken as part of longer ones. */
        const char *pattern = xb_trim(strsep(&patterns, ","));
        if (!mark(deck, is_named, pattern, kept) && !mark(deck, resembles, pattern, kept))
            return no_such_section(deck, pattern, error);
    }
    size_t count = 0;
    for (size_t i = 0; i < deck->section_count; i++)
        if (kept[i])
            deck->sections[count++] = deck->sections[i];
        else
            xb_section_free(&deck->sections[i]);
    deck->section_count = count;
    return XB_OK;
}

xb_status xb_deck_keep_only(xb_deck *deck, const char *patterns, xb_error *error) {
    char *copy = strdup(patterns);
    bool *kept = calloc(deck->section_count, sizeof *kept);
    const xb_status status = copy && kept ? keep_matches(deck, copy, kept, error) : XB_OUT_OF_MEMORY(error);
    free(kept);
    free(copy);
    return status;
}
