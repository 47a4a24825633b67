/* Finding, printing and freeing a deck. */
#include "deck/deck.h"

#include "base/embedded.h"
#include "base/integer.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static xb_status load_stream(xb_deck *deck, xb_benchmark_lister *benchmarks, FILE *stream, const char *name,
                             xb_error *error) {
    char *bytes = malloc(XB_MAX_DECK_BYTES + 1);
    if (!bytes)
        return XB_OUT_OF_MEMORY(error);
    const size_t length = fread(bytes, 1, XB_MAX_DECK_BYTES + 1, stream);
    const xb_status status = ferror(stream)
                                 ? XB_FAIL(error, XB_BAD_INPUT, "cannot read the deck %s: %s", name, strerror(errno))
                                 : xb_deck_parse(deck, benchmarks, name, bytes, length, error);
    free(bytes);
    return status;
}

xb_status xb_deck_load(xb_deck *deck, xb_benchmark_lister *benchmarks, const char *source, xb_error *error) {
    if (strcmp(source, "-") == 0)
        return load_stream(deck, benchmarks, stdin, "stdin", error);
    /* A built-in name always means the same deck; ./NAME reads a file of that name. */
    xb_speller speller = {.typed = source};
    char names[256] = "";
    for (const xb_embedded_file *built_in = xb_deck_files; built_in->name; built_in++) {
        if (xb_speller_offer(&speller, built_in->name))
            return xb_deck_parse(deck, benchmarks, source, built_in->text, strlen(built_in->text), error);
        xb_list_add(names, sizeof names, ", ", built_in->name);
    }
    FILE *stream = fopen(source, "rb");
    if (!stream)
        return XB_FAIL(error, XB_BAD_INPUT, "cannot open the deck '%s': %s; the built-in decks are %s%s", source,
                       strerror(errno), names, speller.hint);
    const xb_status status = load_stream(deck, benchmarks, stream, source, error);
    fclose(stream);
    return status;
}

void xb_deck_free(xb_deck *deck) {
    for (size_t i = 0; i < deck->section_count; i++)
        xb_section_free(&deck->sections[i]);
    xb_section_free(&deck->run);
    free(deck->sections);
    *deck = (xb_deck){0};
}

xb_status xb_deck_check_size(const xb_deck *deck, xb_error *error) {
    uint64_t cases = 0;
    for (size_t i = 0; i < deck->section_count; i++) {
        cases += xb_section_case_count(&deck->sections[i]);
        if (cases > XB_MAX_CASES)
            return XB_FAIL(error, XB_BAD_INPUT, "%s:%u: with this section the lists multiply out to more than %d cases",
                           deck->name, deck->sections[i].line, XB_MAX_CASES);
    }
    return XB_OK;
}

static void print_section(xb_text *text, const xb_section *section) {
    /* A label that begins with a quote is put in the other kind, which reading removes. */
    const char *quote = section->label[0] == '\'' && !strchr(section->label, '"')   ? "\""
                        : section->label[0] == '"' && !strchr(section->label, '\'') ? "'"
                                                                                    : "";
    xb_text_printf(text, "[%s%s%s%s%s]\n", section->name, section->label[0] ? " " : "", quote, section->label, quote);
    for (size_t key = 0; key < XB_COUNT(section->settings); key++) {
        const xb_setting *setting = &section->settings[key];
        if (setting->count == 0)
            continue;
        xb_text_printf(text, "%s =", xb_section_key(section, key)->name);
        for (size_t i = 0; i < setting->count; i++) {
            const char *value = setting->values[i].text;
            xb_text_printf(text, strpbrk(value, ",#;'") ? "%s \"%s\"" : "%s %s", i ? "," : "", value);
        }
        xb_text_printf(text, "\n");
    }
}

xb_status xb_deck_print(const xb_deck *deck, char **text, xb_error *error) {
    xb_text out = {0};
    print_section(&out, &deck->run);
    for (size_t i = 0; i < deck->section_count; i++) {
        xb_text_printf(&out, "\n");
        print_section(&out, &deck->sections[i]);
    }
    return xb_text_finish(&out, text, error);
}
