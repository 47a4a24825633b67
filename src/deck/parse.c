/* From the lines of a deck to its sections and keys. */
#include "deck/deck.h"

#include "base/array.h"
#include "base/integer.h"
#include "base/text.h"
#include "deck/encoding.h"
#include "deck/ini.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    xb_deck *deck;
    const xb_dialect *dialect; /* NULL for a deck */
    xb_section *section;
    size_t capacity;
    unsigned line;
    char folder[PATH_MAX];
} parser;

static const char *noun_of(const xb_dialect *dialect) {
    return dialect ? dialect->noun : "deck";
}

static xb_status add_section(parser *p, const char *name, const char *label, xb_error *error) {
    xb_deck *deck = p->deck;
    xb_section section;
    XB_TRY(xb_start_section(deck->run.benchmarks, name, &section, error));
    section.line = p->line;
    if (strlen(label) >= sizeof deck->sections->label)
        return XB_FAIL(error, XB_BAD_INPUT, "a label may be at most %zu bytes long", sizeof deck->sections->label - 1);
    XB_TRY(XB_MAKE_ROOM(deck->sections, deck->section_count, p->capacity, error));
    p->section = &deck->sections[deck->section_count++];
    *p->section = section;
    xb_print(p->section->label, sizeof p->section->label, "%s", label);
    return XB_OK;
}

static char *unquote(char *label) {
    const size_t length = strlen(label);
    if (length < 2 || !strchr("\"'", label[0]) || strchr(label + 1, label[0]) != label + length - 1)
        return label;
    label[length - 1] = '\0';
    return xb_trim(label + 1);
}

static xb_status parse_heading(parser *p, char *name, xb_error *error) {
    char *label = name + strcspn(name, " \t");
    if (*label)
        *label++ = '\0';
    if (strcasecmp(name, "run") != 0)
        return add_section(p, name, unquote(xb_trim(label)), error);
    if (p->dialect)
        return XB_FAIL(error, XB_BAD_INPUT, "[run] belongs in a deck, not in a %s", p->dialect->noun);
    if (*label)
        return XB_FAIL(error, XB_BAD_INPUT, "[run] takes no label");
    if (p->deck->run.line)
        return XB_FAIL(error, XB_BAD_INPUT, "[run] is repeated; it first appears on line %u", p->deck->run.line);
    p->section = &p->deck->run;
    p->section->line = p->line;
    return XB_OK;
}

/* After a number, a bare number counts even if the key would refuse it. Any text could be a device's name, so there
 * only an index counts. */
static bool starts_with_value(const xb_key *key, const char *value, const char *comment) {
    char first[PATH_MAX];
    comment += strspn(comment, "; \t");
    xb_print(first, sizeof first, "%.*s", (int)strcspn(comment, ",;#"), comment);
    const char *text = unquote(xb_trim(first));
    if (isdigit((unsigned char)value[strspn(value, " \t")]) && isdigit((unsigned char)text[0]) &&
        !text[strspn(text, "0123456789.^x")])
        return true;
    if (key->parse == xb_parse_text)
        return text[0] && !text[strspn(text, "0123456789")];
    return text[0] && key->parse(key, text, &(xb_value){0}, &(xb_error){""}) == XB_OK;
}

/* Cuts the comment off a value. "16^4 ; 32^4" looks like a list with the wrong separator, so it is refused. */
static xb_status cut_comment(const xb_key *key, char *value, xb_error *error) {
    char quote = 0, *at = value;
    for (; *at && (quote || !xb_starts_comment(*at)); at++)
        if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
    if (*at == ';' && starts_with_value(key, value, at))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s: '%.60s' could be a value or a comment: %s, and start a comment with '#'", key->name, at,
                       key->single ? "give one value" : "separate values with commas");
    *at = '\0';
    return XB_OK;
}

static xb_status parse_assignment(parser *p, const char *name, char *value, xb_error *error) {
    if (!p->section)
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' comes before any section, such as [%s]", name,
                       p->dialect ? p->dialect->sections(0).name : "run");
    size_t key;
    const xb_status found = xb_section_find_key(p->section, name, &key, error);
    if (found != XB_OK && p->dialect && xb_section_find_key(&p->deck->run, name, &key, &(xb_error){""}) == XB_OK)
        return XB_FAIL(error, XB_BAD_INPUT, "'%s' belongs in a deck's [run], not in a %s", name, p->dialect->noun);
    XB_TRY(found);
    if (p->section->settings[key].line)
        return XB_FAIL(error, XB_BAD_INPUT, "%s is repeated; it first appears on line %u",
                       xb_section_key(p->section, key)->name, p->section->settings[key].line);
    xb_key located = *xb_section_key(p->section, key);
    located.folder = p->folder;
    XB_TRY(cut_comment(&located, value, error));
    return xb_section_set(p->section, key, xb_trim(value), (xb_origin){p->line, p->folder}, error);
}

static xb_status parse_line(void *context, const xb_ini_line *line, xb_error *error) {
    parser *p = context;
    p->line = line->number;
    if (line->heading)
        return parse_heading(p, line->heading, error);
    if (line->text[0] == '{')
        return XB_FAIL(error, XB_BAD_INPUT, "this is JSON, not a %s%s", noun_of(p->dialect),
                       p->dialect ? "" : "; a result holds its deck in the field \"deck\"");
    if (!line->key)
        return XB_FAIL(error, XB_BAD_INPUT, "expected 'key = value' or '[section]', not '%.60s'", line->text);
    return parse_assignment(p, line->key, line->value, error);
}

static int compare_settings(const xb_setting *a, const xb_setting *b) {
    int order = (int)a->count - (int)b->count;
    for (size_t i = 0; order == 0 && i < a->count; i++)
        order = strcmp(a->values[i].text, b->values[i].text);
    return order;
}

static int compare_sections(const xb_section *a, const xb_section *b, const xb_dialect *dialect) {
    int order = strcmp(a->name, b->name);
    order = order ? order : strcasecmp(a->label, b->label);
    for (size_t key = dialect ? dialect->first_selector : SIZE_MAX; order == 0 && key < XB_COUNT(a->settings); key++)
        order = compare_settings(&a->settings[key], &b->settings[key]);
    return order;
}

static int by_title_then_line(const void *a, const void *b, void *context) {
    const xb_section *first = a, *second = b;
    const int order = compare_sections(first, second, ((const parser *)context)->dialect);
    return order ? order : (int)first->line - (int)second->line;
}

static int by_line(const void *a, const void *b) {
    return (int)((const xb_section *)a)->line - (int)((const xb_section *)b)->line;
}

static xb_status refuse_repeated_sections(parser *p, xb_error *error) {
    xb_deck *deck = p->deck;
    xb_section *sections = deck->sections;
    qsort_r(sections, deck->section_count, sizeof *sections, by_title_then_line, p);
    for (size_t i = 1; i < deck->section_count; i++)
        if (compare_sections(&sections[i - 1], &sections[i], p->dialect) == 0)
            return XB_FAIL(error, XB_BAD_INPUT, "%s:%u: this section repeats the one on line %u; %s", deck->name,
                           sections[i].line, sections[i - 1].line,
                           p->dialect
                               ? "join the two, or tell them apart by the cases' keys"
                               : xb_format("give it a label of its own, as in [%s second]", sections[i].name).text);
    qsort(sections, deck->section_count, sizeof *sections, by_line);
    return XB_OK;
}

static xb_status read_sections(parser *p, xb_benchmark_lister *benchmarks, const char *name, const char *bytes,
                               size_t length, xb_error *error) {
    xb_deck *deck = p->deck;
    *deck = (xb_deck){.run = {.name = "run", .benchmarks = benchmarks, .keys = xb_run_keys}};
    xb_print(deck->name, sizeof deck->name, "%s", name);
    if (length > XB_MAX_DECK_BYTES)
        return XB_FAIL(error, XB_BAD_INPUT, "%s: a %s may be at most 1 MiB long", name, noun_of(p->dialect));
    char *text;
    XB_TRY_IN(xb_decode_text(bytes, length, &text, error), error, "%s", name);
    const char *slash = strrchr(name, '/');
    xb_print(p->folder, sizeof p->folder, "%.*s", slash ? (int)(slash + 1 - name) : 0, name);
    const xb_status status = xb_read_ini(name, text, parse_line, p, error);
    free(text);
    XB_TRY(status);
    return deck->section_count > 0 ? refuse_repeated_sections(p, error) : XB_OK;
}

xb_status xb_parse_dialect(xb_deck *deck, const xb_dialect *dialect, const char *name, const char *bytes, size_t length,
                           xb_error *error) {
    return read_sections(&(parser){.deck = deck, .dialect = dialect}, dialect->sections, name, bytes, length, error);
}

xb_status xb_deck_parse(xb_deck *deck, xb_benchmark_lister *benchmarks, const char *name, const char *bytes,
                        size_t length, xb_error *error) {
    XB_TRY(read_sections(&(parser){.deck = deck}, benchmarks, name, bytes, length, error));
    if (deck->section_count == 0)
        return XB_FAIL(error, XB_BAD_INPUT, "%s: the deck names no benchmark; add a section such as [stream.triad]",
                       name);
    for (size_t i = 0; i < deck->section_count; i++)
        XB_TRY(xb_section_fill_defaults(&deck->sections[i], error));
    return xb_section_fill_defaults(&deck->run, error);
}
