#include "deck/separators.h"

#include "deck/settings.h"

#include <ctype.h>
#include <string.h>

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

/* The last group has three digits, those before it `width`, and the first may be shorter. */
static bool is_grouped(const char *text, char separator, size_t width) {
    size_t digits = digits_at(text);
    if (digits == 0 || digits > width || text[0] == '0' || text[digits] != separator)
        return false;
    do {
        text += digits + 1;
        digits = digits_at(text);
    } while (digits == width && text[digits] == separator && digits_at(text + digits + 1));
    return digits == 3 && !(text[digits] == separator && digits_at(text + digits + 1));
}

bool xb_groups_thousands(const char *text, char separator) {
    return is_grouped(text, separator, 3);
}

/* 1,2,4 and 16,32,64,128 are plainly lists. India's 10,48,576 looks like the second, so it counts as one number only
   for a key whose default is as large. */
static bool could_be_one_count(const xb_key *key, const char *list) {
    for (const char *at = list; *at; at++) {
        const char *before = at > list && at[-1] == ',' ? at - 1 : at;
        const bool starts_run = before == list || !isdigit((unsigned char)before[-1]);
        if (starts_run &&
            (xb_groups_thousands(at, ',') || (digits_at(key->default_text) > 5 && is_grouped(at, ',', 2))))
            return true;
        const char *group = *at == ',' ? at + 1 + strspn(at + 1, " \t") : "";
        if (group[0] == '0' && digits_at(group) == 3)
            return true;
    }
    return false;
}

/* 0.1,0.2 is plainly a list, but 0,5 and 1.000,5 are not. */
static bool could_be_one_real(const char *list) {
    for (const char *comma = strchr(list, ','); comma; comma = strchr(comma + 1, ',')) {
        const char *start = comma;
        while (start > list && strchr("0123456789.-eEdD", start[-1]))
            start--;
        const size_t after = digits_at(comma + 1);
        const bool follows_whole_number = start < comma && start + digits_at(start) == comma;
        if (after && (follows_whole_number || (xb_groups_thousands(start, '.') && comma[1 + after] != '.')))
            return true;
    }
    return false;
}

xb_status xb_refuse_ambiguous_commas(const xb_key *key, const char *list, xb_error *error) {
    const bool takes_fractions = key->parse == xb_parse_bytes || key->parse == xb_parse_duration || key->max_real > 0;
    list += strspn(list, " \t");
    if (takes_fractions && could_be_one_real(list))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "'%.60s' could hold a decimal comma or be a list: write a point for a fraction, no thousands "
                       "separators, and a space after a list's comma",
                       list);
    if ((key->parse == xb_parse_count || key->parse == xb_parse_ranks) && could_be_one_count(key, list))
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' could hold thousands separators%s", list,
                       key->single ? ": write the digits alone"
                                   : " or be a list: write a number's digits alone, and a space after a list's comma");
    return XB_OK;
}
