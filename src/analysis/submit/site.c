#include "analysis/submit/site.h"

#include "base/integer.h"
#include "base/text.h"
#include "deck/ini.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_VALUE_LENGTH = 2000 };

static const struct {
    const char *name;
    bool is_required;
    const char *help;
} keys[] = {
    {"site", true, "The centre, company or institute"},
    {"system", true, "The name of the machine or partition"},
    {"contact", true, "Who answers questions about this result"},
    {"changes", true,
     "Any change to xbench's source, or to clocks, power limits or ECC from the vendor's defaults; or: none"},
    {"vendor", false, "The maker and model of the nodes"},
    {"interconnect", false, "Between devices and between nodes, if several ranks ran"},
    {"cooling", false, "Air or liquid"},
    {"notes", false, "Anything else that a reader should know"},
};

void xb_print_site_template(FILE *stream) {
    fputs("# For: xbench submit RESULT.json --site THIS_FILE\n"
          "# It goes into the submission as you write it, even with --redact. Put a value in quotes if it holds # or "
          ";.\n\n[site]\n",
          stream);
    for (size_t i = 0; i < XB_COUNT(keys); i++)
        fprintf(stream, "\n# %s%s\n%s =\n", keys[i].is_required ? "Required. " : "", keys[i].help, keys[i].name);
}

/* In "Rack #3" a comment cannot be told from text, so only quotes let one follow a value. */
static xb_status read_value(char **value, xb_error *error) {
    char *text = *value, *close = text[0] == '"' || text[0] == '\'' ? strchr(text + 1, text[0]) : NULL;
    const char *after = close ? close + 1 + strspn(close + 1, " \t") : "";
    if (close && (!*after || xb_starts_comment(*after))) {
        *close = '\0';
        *value = xb_trim(text + 1);
        return XB_OK;
    }
    if (text[0] == '"' && !close)
        return XB_FAIL(error, XB_BAD_INPUT, "a quote is not closed");
    if (xb_starts_comment(text[0]))
        text[0] = '\0';
    for (const char *at = text; *at; at++)
        if (xb_starts_comment(*at) && isspace((unsigned char)at[-1]))
            return XB_FAIL(error, XB_BAD_INPUT, "'%.40s' could be text or a comment: put the value in quotes", at);
    return XB_OK;
}

/* The line and value of each key. A line of 0 marks a key that has not been seen. */
typedef struct {
    unsigned lines[XB_COUNT(keys)];
    const char *values[XB_COUNT(keys)];
} site_values;

static xb_status read_line(void *context, const xb_ini_line *line, xb_error *error) {
    site_values *found = context;
    if (line->heading && strcasecmp(line->heading, "site") != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "the only section is [site]; `xbench submit --template` prints one");
    if (line->heading)
        return XB_OK;
    if (!line->key)
        return XB_FAIL(error, XB_BAD_INPUT, "expected 'key = value' on one line, not '%.60s'", line->text);
    xb_speller speller = {.typed = line->key};
    size_t key = 0;
    for (; key < XB_COUNT(keys) && strcasecmp(speller.typed, keys[key].name) != 0; key++)
        xb_speller_offer(&speller, keys[key].name);
    if (key == XB_COUNT(keys))
        return XB_FAIL(error, XB_BAD_INPUT, "unknown key '%.60s'%s", speller.typed,
                       speller.hint[0] ? speller.hint : "; `xbench submit --template` shows them");
    if (found->lines[key])
        return XB_FAIL(error, XB_BAD_INPUT, "%s is repeated; it first appears on line %u", keys[key].name,
                       found->lines[key]);
    char *value = line->value;
    XB_TRY(read_value(&value, error));
    if (strlen(value) > MAX_VALUE_LENGTH)
        return XB_FAIL(error, XB_BAD_INPUT, "%s may be at most %d bytes long", keys[key].name, MAX_VALUE_LENGTH);
    found->lines[key] = line->number;
    found->values[key] = value;
    return XB_OK;
}

xb_status xb_parse_site(const char *name, char *text, cJSON **site, xb_error *error) {
    site_values found = {0};
    *site = cJSON_CreateObject();
    XB_TRY(xb_read_ini(name, text, read_line, &found, error));
    char missing[128] = "";
    for (size_t key = 0; key < XB_COUNT(keys); key++)
        if (found.values[key] && found.values[key][0])
            xb_json_add_text(*site, keys[key].name, found.values[key]);
        else if (keys[key].is_required)
            xb_list_add(missing, sizeof missing, ", ", keys[key].name);
    return missing[0] ? XB_FAIL(error, XB_BAD_INPUT, "%s: these keys need a value: %s", name, missing)
                      : xb_json_check_memory(error);
}
