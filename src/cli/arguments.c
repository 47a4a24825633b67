#include "cli/arguments.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    size_t option;
    const char *value;
} argument;

/* Reads the argument at *at, and steps over it. */
static xb_status next_argument(xb_command_line line, int *at, argument *found, xb_error *error) {
    const char *typed = line.arguments[(*at)++], *attached = strchr(typed, '=');
    char name[64];
    xb_print(name, sizeof name, "%.*s", (int)strcspn(typed, "="), typed);
    xb_speller speller = {.typed = name};
    const xb_option *option = line.options;
    for (; option->name && strcmp(name, option->name) != 0; option++)
        xb_speller_offer(&speller, option->name);
    *found = (argument){(size_t)(option - line.options), typed};
    if (typed[0] != '-' || typed[1] == '\0')
        return XB_OK;
    if (!option->name)
        return XB_FAIL(error, XB_BAD_INPUT, "unknown option %s%s", name,
                       speller.hint[0] ? speller.hint : "; see `xbench --help`");
    if (option->is_switch)
        return attached ? XB_FAIL(error, XB_BAD_INPUT, "%s takes no value", name) : XB_OK;
    if (!attached && (*at == line.count || strncmp(line.arguments[*at], "--", 2) == 0))
        return XB_FAIL(error, XB_BAD_INPUT, "%s needs a value", name);
    found->value = attached ? attached + 1 : line.arguments[(*at)++];
    if (found->value[0] && found->value[strlen(found->value) - 1] == ',')
        return XB_FAIL(error, XB_BAD_INPUT, "%s %s ends with a comma: write a list without spaces, or in quotes", name,
                       found->value);
    return XB_OK;
}

xb_status xb_read_options(xb_command_line line, const char **values, xb_error *error) {
    for (size_t option = 0; line.options[option].name; option++)
        values[option] = NULL;
    for (int at = 0; at < line.count;) {
        argument found;
        XB_TRY(next_argument(line, &at, &found, error));
        const xb_option *option = &line.options[found.option];
        if (option->name && !option->repeats && values[found.option])
            return XB_FAIL(error, XB_BAD_INPUT, "%s is given twice", option->name);
        if (option->name)
            values[found.option] = found.value;
    }
    return XB_OK;
}

const char *xb_next_value(xb_command_line line, size_t option, int *at) {
    argument found;
    while (*at < line.count && next_argument(line, at, &found, &(xb_error){""}) == XB_OK)
        if (found.option == option)
            return found.value;
    return NULL;
}
