#include "analysis/check/limits_file.h"

#include "base/backends.h"
#include "base/integer.h"
#include "base/text.h"
#include "deck/encoding.h"
#include "deck/separators.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SECTION_KINDS = 64 };
#define LARGEST_LIMIT 1e15

/* A tender's 3.500 may mean 3500, and read as 3.5 it would let any device pass. */
static xb_status parse_rate(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    if (xb_groups_thousands(text, '.') || xb_groups_thousands(text, ' ') || xb_groups_thousands(text, '\''))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "'%.60s' could hold a thousands separator: write the digits alone, or a fraction with more or "
                       "fewer than three decimals",
                       text);
    if (isdigit((unsigned char)text[0]) && strchr(text, '/'))
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' has a unit: write the number alone, in %s", text, key->help);
    return xb_parse_real(key, text, value, error);
}

static xb_status parse_fraction(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    xb_string number = xb_format("%s", text);
    char *sign = strchr(number.text, '%');
    if (!sign || sign[1])
        return xb_parse_real(key, text, value, error);
    *sign = '\0';
    XB_TRY(xb_parse_real(key, xb_trim(number.text), value, error));
    value->real /= 100;
    return XB_OK;
}

static xb_status parse_seconds(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    if (!text[0] || !isalpha((unsigned char)text[strlen(text) - 1]))
        return xb_parse_real(key, text, value, error);
    XB_TRY(xb_parse_duration(key, text, value, error));
    value->real = value->seconds;
    return XB_OK;
}

/* A spread needs its percent sign, since a bare 5 would be no limit at all. */
static xb_status parse_spread(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    XB_TRY(xb_parse_percentage(key, text, value, error));
    value->real = (double)value->number / XB_WHOLE;
    return XB_OK;
}

#define LIMIT(name, unit, parser)                                                                                      \
    { name, "", unit, parser, .max = UINT64_C(86400000000), .max_real = LARGEST_LIMIT, .single = true }
const xb_key xb_limit_keys[] = {
    [XB_MIN_GBYTES] = LIMIT("min_gbytes_per_second", "GB/s", parse_rate),
    [XB_MIN_GFLOPS] = LIMIT("min_gflops", "GFLOP/s", parse_rate),
    [XB_MIN_FRACTION_OF_TRIAD] = LIMIT("min_fraction_of_triad", "of triad", parse_fraction),
    [XB_MIN_EFFICIENCY] = LIMIT("min_efficiency", "efficiency", parse_fraction),
    [XB_MAX_SECONDS] = LIMIT("max_seconds", "time", parse_seconds),
    [XB_MAX_SPREAD] = LIMIT("max_spread", "spread", parse_spread),
};

#define CHOICE(backend) {.name = #backend},
static const xb_choice backends[] = {XB_BACKENDS(CHOICE){0}};
static const xb_key backend_key = {"backend", "", "", xb_parse_choice, .choices = backends};

static const xb_choice pair_classes[] = {{"all", XB_ALL_PAIRS, NULL},
                                         {"within-nodes", XB_PAIRS_WITHIN_NODES, "within_nodes"},
                                         {"between-nodes", XB_PAIRS_BETWEEN_NODES, "between_nodes"},
                                         {0}};
const xb_key xb_pairs_key = {"pairs", "all", "", xb_parse_choice, .choices = pair_classes, .single = true};

static const xb_key rating_keys[] = {{"rules", "", "", xb_parse_text, .single = true}, {0}};
const xb_benchmark xb_rating_benchmark = {.name = "rating", .keys = rating_keys};

/* A file that a case read need not be here, so such keys are read as text, and name_files settles them. */
static void fill_keys(const xb_benchmark *benchmark, xb_key keys[XB_MAX_KEYS + 1]) {
    memcpy(keys, xb_limit_keys, sizeof xb_limit_keys);
    keys[XB_BACKEND_SELECTOR] = backend_key;
    xb_key *next = keys + XB_FIRST_OWN_SELECTOR;
    for (const xb_key *own = benchmark->keys; own->name && next < keys + XB_MAX_KEYS; own++, next++) {
        *next = *own;
        next->parse = own->names_files ? xb_parse_text : own->parse;
    }
    if (benchmark->plan_pairs && next < keys + XB_MAX_KEYS)
        *next = xb_pairs_key;
}

xb_section xb_limits_section(size_t index) {
    static xb_key tables[MAX_SECTION_KINDS][XB_MAX_KEYS + 1];
    const xb_benchmark *benchmark = index == 0 ? &xb_rating_benchmark : xb_benchmarks[index - 1];
    if (!benchmark || index >= MAX_SECTION_KINDS)
        return (xb_section){0};
    if (!tables[index]->name)
        fill_keys(benchmark, tables[index]);
    return (xb_section){.name = benchmark->name, .benchmark = benchmark, .keys = tables[index]};
}

/* A value is one that the key makes without a file, such as torus:64x64, or else a file's name after a slash. */
static xb_status name_files(xb_key key, xb_setting *setting, xb_error *error) {
    key.opens_no_files = true;
    for (xb_value *value = setting->values; setting->count > 0 && value < setting->values + setting->count; value++) {
        const xb_value typed = *value;
        const char *slash = strrchr(typed.text, '/');
        const xb_status status = key.parse(&key, typed.text, value, error);
        if (status != XB_OK && !slash && strchr(typed.text, ':'))
            return status;
        if (status != XB_OK)
            xb_print(value->text, sizeof value->text, "/%s", slash ? slash + 1 : typed.text);
    }
    return XB_OK;
}

static xb_status finish_section(const char *name, xb_section *section, xb_error *error) {
    char known[256] = "";
    bool has_limit = false;
    for (xb_limit limit = 0; limit < XB_LIMITS; limit++) {
        has_limit |= xb_sets_limit(section, limit);
        xb_list_add(known, sizeof known, ", ", xb_limit_keys[limit].name);
    }
    if (!has_limit)
        return XB_FAIL(error, XB_BAD_INPUT, "%s:%u: this section sets no limit; the limits are %s", name, section->line,
                       known);
    for (size_t key = XB_FIRST_OWN_SELECTOR; section->keys[key].name; key++)
        if (section->keys[key].names_files)
            XB_TRY_IN(name_files(section->benchmark->keys[key - XB_FIRST_OWN_SELECTOR], &section->settings[key], error),
                      error, "%s:%u: %s", name, section->settings[key].line, section->keys[key].name);
    return XB_OK;
}

xb_status xb_parse_limits(xb_deck *limits, const char *name, const char *text, xb_error *error) {
    static const xb_dialect dialect = {"limits file", xb_limits_section, XB_BACKEND_SELECTOR};
    XB_TRY(xb_parse_dialect(limits, &dialect, name, text, strlen(text), error));
    if (limits->section_count == 0)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "%s: it sets no limit; `xbench check FILE --template` prints some to start from", name);
    for (size_t i = 0; i < limits->section_count; i++)
        XB_TRY(finish_section(name, &limits->sections[i], error));
    return XB_OK;
}

xb_status xb_load_limits(xb_deck *limits, const char *path, xb_error *error) {
    const bool is_input = strcmp(path, "-") == 0;
    char *text;
    XB_TRY(xb_read_text_file(is_input ? "/dev/stdin" : path, XB_MAX_DECK_BYTES, 0, &text, error));
    const xb_status status = xb_parse_limits(limits, is_input ? "stdin" : path, text, error);
    free(text);
    return status;
}
