#include "deck/ini.h"

#include "base/text.h"

#include <string.h>

static xb_status split_line(xb_ini_line *line, xb_error *error) {
    char *mark = line->text + strcspn(line->text, line->text[0] == '[' ? "]" : "=:#;");
    if (line->text[0] == '[') {
        if (!*mark)
            return XB_FAIL(error, XB_BAD_INPUT, "the section's name has no closing ']'");
        const char *after = xb_trim(mark + 1);
        if (*after && !xb_starts_comment(*after))
            return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' follows the ']'; a label goes inside the brackets", after);
        *mark = '\0';
        line->heading = xb_trim(line->text + 1);
    } else if (*mark == '=' || *mark == ':') {
        *mark = '\0';
        line->key = xb_trim(line->text);
        line->value = xb_trim(mark + 1);
    }
    return XB_OK;
}

xb_status xb_read_ini(const char *name, char *text, xb_ini_reader *read, void *context, xb_error *error) {
    for (unsigned number = 1; text; number++) {
        xb_ini_line line = {.number = number, .text = xb_trim(strsep(&text, "\n"))};
        if (!line.text[0] || xb_starts_comment(line.text[0]))
            continue;
        XB_TRY_IN(split_line(&line, error), error, "%s:%u", name, number);
        XB_TRY_IN(read(context, &line, error), error, "%s:%u", name, number);
    }
    return XB_OK;
}
