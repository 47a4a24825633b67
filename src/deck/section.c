#include "deck/section.h"

#include "base/integer.h"
#include "base/text.h"
#include "deck/separators.h"
#include "deck/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_LIST_LENGTH = 1000 };

static bool names_key(const char *typed, const char *name) {
    for (; *typed && *name; typed++, name++)
        if (tolower((unsigned char)*typed) != *name && !(*name == '_' && (*typed == '-' || *typed == ' ')))
            return false;
    return *typed == *name;
}

static bool has_key(const xb_key *keys, const char *typed) {
    while (keys->name && !names_key(typed, keys->name))
        keys++;
    return keys->name != NULL;
}

xb_status xb_start_section(xb_benchmark_lister *benchmarks, const char *name, xb_section *section, xb_error *error) {
    xb_speller speller = {.typed = name};
    for (size_t i = 0; (*section = benchmarks(i)).name; i++) {
        if (strcasecmp(name, section->name) == 0)
            return XB_OK;
        xb_speller_offer(&speller, section->name);
    }
    xb_speller_offer(&speller, "run");
    return XB_FAIL(error, XB_BAD_INPUT, "unknown benchmark '%.60s'%s", name,
                   speller.hint[0] ? speller.hint : "; `xbench list` shows them");
}

xb_status xb_section_find_key(const xb_section *section, const char *name, size_t *key, xb_error *error) {
    xb_speller speller = {.typed = name};
    char known[512] = "";
    for (*key = 0; section->keys[*key].name; ++*key) {
        if (names_key(name, section->keys[*key].name))
            return XB_OK;
        xb_speller_offer(&speller, section->keys[*key].name);
        xb_list_add(known, sizeof known, ", ", section->keys[*key].name);
    }
    for (*key = XB_MAX_KEYS; section->benchmark && *key < XB_COUNT(section->settings); ++*key) {
        if (names_key(name, xb_section_key(section, *key)->name))
            return XB_OK;
        xb_speller_offer(&speller, xb_section_key(section, *key)->name);
    }
    if (has_key(xb_run_keys, name))
        return XB_FAIL(error, XB_BAD_INPUT, "'%s' belongs in [run], not in [%s]", name, section->name);
    for (size_t i = 0; section->benchmarks && section->benchmarks(i).name; i++)
        if (has_key(section->benchmarks(i).keys, name))
            return XB_FAIL(error, XB_BAD_INPUT, "'%s' belongs in a benchmark's section, such as [%s]", name,
                           section->benchmarks(i).name);
    if (speller.hint[0])
        return XB_FAIL(error, XB_BAD_INPUT, "unknown key '%.60s' in [%s]%s", name, section->name, speller.hint);
    return XB_FAIL(error, XB_BAD_INPUT, "unknown key '%.60s' in [%s], which takes %s", name, section->name,
                   known[0] ? known : "no keys");
}

static bool is_quote(char letter) {
    return letter == '"' || letter == '\'';
}

/* Cuts the next item off the list, in place; *rest becomes NULL after the last. */
static xb_status next_item(char **rest, char **item, xb_error *error) {
    char *start = *rest + strspn(*rest, " \t"), *end;
    if (is_quote(*start)) {
        end = strchr(start + 1, *start);
        if (!end)
            return XB_FAIL(error, XB_BAD_INPUT, "a quote is not closed");
        start++;
        *end++ = '\0';
        end += strspn(end, " \t");
        if (*end && *end != ',')
            return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' follows a closing quote", end);
    } else {
        end = start + strcspn(start, ",");
    }
    *rest = *end ? end + 1 : NULL;
    *end = '\0';
    *item = xb_trim(start);
    return **item ? XB_OK
                  : XB_FAIL(error, XB_BAD_INPUT, "a value is missing; a list ends with its line, and not with a comma");
}

/* "16^4, 32^4" is a list in quotes. Free text and a file's name keep their quotes, which protect commas. */
static char *unquote_list(const xb_key *key, char *list) {
    const size_t length = strlen(list);
    if (key->parse == xb_parse_text || !is_quote(list[0]) || strchr(list + 1, list[0]) != list + length - 1)
        return list;
    list[length - 1] = '\0';
    if (!key->names_files || xb_parse_path(key, list + 1, &(xb_value){0}, &(xb_error){""}) != XB_OK)
        return list + 1;
    list[length - 1] = list[0];
    return list;
}

static xb_status add_value(const xb_key *key, const char *item, xb_setting *setting, xb_error *error) {
    if (setting->count == MAX_LIST_LENGTH)
        return XB_FAIL(error, XB_BAD_INPUT, "a list may hold at most %d values", MAX_LIST_LENGTH);
    if (setting->count > 0 && key->single)
        return XB_FAIL(error, XB_BAD_INPUT, "this key takes one value, not a list");
    xb_value value = {0};
    XB_TRY(key->parse(key, item, &value, error));
    for (size_t i = 0; i < setting->count; i++)
        if (strcmp(setting->values[i].text, value.text) == 0)
            return XB_FAIL(error, XB_BAD_INPUT, "the list holds %s twice", value.text);
    xb_value *values = realloc(setting->values, (setting->count + 1) * sizeof *values);
    if (!values)
        return XB_OUT_OF_MEMORY(error);
    values[setting->count++] = value;
    setting->values = values;
    return XB_OK;
}

static xb_status parse_list(const xb_key *key, char *list, xb_setting *setting, xb_error *error) {
    XB_TRY(xb_refuse_ambiguous_commas(key, list, error));
    for (char *item, *rest = unquote_list(key, xb_trim(list)); rest;) {
        XB_TRY(next_item(&rest, &item, error));
        XB_TRY(add_value(key, item, setting, error));
    }
    return XB_OK;
}

xb_status xb_section_set(xb_section *section, size_t key, const char *list, xb_origin origin, xb_error *error) {
    char *copy = strdup(list);
    if (!copy)
        return XB_OUT_OF_MEMORY(error);
    xb_setting setting = {.line = origin.line};
    xb_key located = *xb_section_key(section, key);
    located.folder = origin.folder;
    const xb_status status = parse_list(&located, copy, &setting, error);
    free(copy);
    if (status != XB_OK) {
        free(setting.values);
        return XB_WRAP(error, status, "%s", located.name);
    }
    free(section->settings[key].values);
    section->settings[key] = setting;
    return XB_OK;
}

xb_status xb_section_fill_defaults(xb_section *section, xb_error *error) {
    for (size_t key = 0; section->keys[key].name; key++)
        if (section->settings[key].count == 0)
            XB_TRY(xb_section_set(section, key, section->keys[key].default_text, (xb_origin){0}, error));
    return XB_OK;
}

void xb_section_free(xb_section *section) {
    for (size_t key = 0; key < XB_COUNT(section->settings); key++)
        free(section->settings[key].values);
    *section = (xb_section){0};
}

const xb_setting *xb_own_run_setting(const xb_section *section, size_t run_key) {
    for (size_t i = 0; i < XB_SECTION_RUN_KEYS; i++)
        if (xb_section_run_keys[i] == run_key && section->settings[XB_MAX_KEYS + i].count > 0)
            return &section->settings[XB_MAX_KEYS + i];
    return NULL;
}

uint64_t xb_section_case_count(const xb_section *section) {
    uint64_t count = 1;
    for (size_t key = 0; section->keys[key].name; key++)
        count = xb_min(count * xb_max(section->settings[key].count, 1), UINT32_MAX);
    return count;
}

void xb_section_case(const xb_section *section, uint64_t index, xb_value values[XB_MAX_KEYS]) {
    for (size_t key = XB_MAX_KEYS; key-- > 0;) {
        const xb_setting *setting = &section->settings[key];
        values[key] = setting->count ? setting->values[index % setting->count] : (xb_value){0};
        index /= xb_max(setting->count, 1);
    }
}
