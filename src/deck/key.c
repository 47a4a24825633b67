#include "deck/key.h"

#include "base/text.h"
#include "deck/separators.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define BLANKS " \t"

const xb_choice xb_switch_choices[] = {{"off", 0, "no false 0"}, {"on", 1, "yes true 1"}, {0}};
const xb_choice xb_precision_choices[] = {XB_FP64_CHOICE, XB_FP32_CHOICE, {0}};

typedef struct {
    const char *name;
    double factor;
} unit;

/* Units come from the largest down to 1, for the standard spelling; other spellings follow. */
static const unit byte_units[] = {{"TiB", 0x1p40}, {"TB", 1e12}, {"GiB", 0x1p30}, {"GB", 1e9},
                                  {"MiB", 0x1p20}, {"MB", 1e6},  {"KiB", 0x1p10}, {"kB", 1e3},
                                  {"B", 1},        {"", 1},      {"bytes", 1},    {0}};
static const unit time_units[] = {{"s", 1e6},   {"ms", 1e3},   {"us", 1},     {"\u00b5s", 1}, {"\u03bcs", 1},
                                  {"sec", 1e6}, {"min", 60e6}, {"h", 3600e6}, {"d", 86400e6}, {0}};

void xb_describe_values(const xb_key *key, char *text, size_t size) {
    text[0] = '\0';
    if (key->parse == xb_parse_count)
        xb_print(text, size, "%" PRIu64 " to %" PRIu64, key->min, key->max);
    if (key->max_real > key->min_real) {
        xb_value min, max;
        xb_set_real(&min, key->min_real);
        xb_set_real(&max, key->max_real);
        xb_print(text, size, "%s to %s", min.text, max.text);
    }
    for (const xb_choice *choice = key->choices; choice && choice->name; choice++)
        xb_list_add(text, size, ", ", choice->name);
}

size_t xb_key_with_parser(const xb_key *keys, xb_parser *parse) {
    size_t key = 0;
    while (keys[key].name && keys[key].parse != parse)
        key++;
    return key;
}

bool xb_is_overridden(const xb_key *keys, const xb_value *values, size_t key, size_t *by) {
    for (*by = 0; keys[*by].name; ++*by)
        if (keys[*by].overrides && keys[*by].overrides(values, key))
            return true;
    return false;
}

static bool has_thousands(const char *text) {
    for (const char *separator = ",. _'"; *separator; separator++)
        if (xb_groups_thousands(text, *separator))
            return true;
    return false;
}

#define WITHOUT_THOUSANDS "; write it without thousands separators"

bool xb_take_auto(const xb_key *key, const char *text, xb_value *value) {
    if (strcasecmp(text, "auto") != 0 || !key->default_text || strcmp(key->default_text, "auto") != 0)
        return false;
    *value = (xb_value){.text = "auto"};
    return true;
}

void xb_set_count(xb_value *value, uint64_t count) {
    value->number = count;
    xb_print(value->text, sizeof value->text, "%" PRIu64, count);
}

xb_status xb_parse_count(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    if (xb_take_auto(key, text, value))
        return XB_OK;
    const char *digits = text + (text[0] == '+' || text[0] == '-');
    if (!digits[0] || digits[strspn(digits, DIGITS)])
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not a whole number%s%s", text,
                       has_thousands(digits) ? WITHOUT_THOUSANDS : "",
                       digits[strspn(digits, DIGITS BLANKS)] || !digits[0] ? "" : "; a list needs commas");
    errno = 0;
    value->number = strtoull(digits, NULL, 10);
    if (errno || text[0] == '-' || value->number < key->min || value->number > key->max)
        return XB_FAIL(error, XB_BAD_INPUT, "%.60s is out of range: use %" PRIu64 " to %" PRIu64, text, key->min,
                       key->max);
    xb_set_count(value, value->number);
    return XB_OK;
}

static bool is_among(const char *word, const char *words) {
    for (const char *at = words; at && *at; at += strspn(at, " ")) {
        const size_t length = strcspn(at, " ");
        if (length == strlen(word) && strncasecmp(at, word, length) == 0)
            return true;
        at += length;
    }
    return false;
}

void xb_set_choice(xb_value *value, const xb_choice *choice) {
    value->number = choice->number;
    xb_print(value->text, sizeof value->text, "%s", choice->name);
}

xb_status xb_parse_choice(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    xb_speller speller = {.typed = text};
    for (const xb_choice *choice = key->choices; choice->name; choice++) {
        if (strcasecmp(text, choice->name) == 0 || is_among(text, choice->aliases)) {
            xb_set_choice(value, choice);
            return XB_OK;
        }
        xb_speller_offer(&speller, choice->name);
    }
    char names[256];
    xb_describe_values(key, names, sizeof names);
    return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not among the values that this version takes (%s)%s", text, names,
                   speller.hint);
}

/* An unsigned decimal number, with Fortran's 1d-10 too. Returns what follows it, or NULL. */
static const char *read_decimal(const char *text, double *number) {
    size_t length = strspn(text, DIGITS ".");
    const size_t exponent = length;
    if (text[length] && strchr("eEdD", text[length])) {
        const size_t sign = text[length + 1] == '-' || text[length + 1] == '+';
        const size_t digits = strspn(text + length + 1 + sign, DIGITS);
        length += digits ? 1 + sign + digits : 0;
    }
    char copy[64], *end;
    if (length == 0 || length >= sizeof copy)
        return NULL;
    xb_print(copy, sizeof copy, "%.*s", (int)length, text);
    if (exponent < length)
        copy[exponent] = 'e';
    *number = strtod(copy, &end);
    return *end ? NULL : text + length;
}

/* Spells a real in the fewest digits that give it back, as in 0.05, 100 or 1e-5. */
void xb_set_real(xb_value *value, double real) {
    value->real = real;
    for (int digits = 15; digits <= 17; digits++) {
        xb_print(value->text, sizeof value->text, "%.*g", digits, real);
        if (strtod(value->text, NULL) == real)
            break;
    }
    char *padded = strstr(value->text, "e-0");
    if (padded)
        memmove(padded + 2, padded + 3, strlen(padded + 2));
}

xb_status xb_parse_real(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    if (xb_take_auto(key, text, value))
        return XB_OK;
    double real;
    const char *rest = read_decimal(text + (text[0] == '+' || text[0] == '-'), &real);
    if (!rest || *rest)
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not a number%s", text,
                       rest && strchr(BLANKS, *rest) ? "; a list needs commas" : "");
    real = text[0] == '-' ? 0 - real : real;
    if (real < key->min_real || real > key->max_real) {
        char range[96];
        xb_describe_values(key, range, sizeof range);
        return XB_FAIL(error, XB_BAD_INPUT, "%.60s is out of range: use %s", text, range);
    }
    xb_set_real(value, real);
    return XB_OK;
}

xb_status xb_parse_percentage(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    (void)key;
    char *end;
    const double parts = strtod(text, &end) * (XB_WHOLE / 100.0);
    const bool is_plain = end == text + strspn(text, "0123456789.") && strcmp(end + strspn(end, " \t"), "%") == 0;
    if (!is_plain || parts < 0.5 || parts > XB_WHOLE || fabs(parts - round(parts)) > 1e-9)
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not a share: use 0.01%% to 100%%, with at most two decimals",
                       text);
    value->number = (uint64_t)llround(parts);
    xb_print(value->text, sizeof value->text, "%g%%", (double)value->number / (XB_WHOLE / 100.0));
    return XB_OK;
}

/* The smallest unit has no fractions, so the point in "80.000 B" can only group thousands, and is refused. */
static bool read_quantity(const char *text, const unit *units, double *amount) {
    const char *rest = read_decimal(text, amount);
    for (; rest && units->name; units++)
        if (strcasecmp(rest + strspn(rest, BLANKS), units->name) == 0) {
            *amount *= units->factor;
            return units->factor > 1 || !xb_groups_thousands(text, '.');
        }
    return false;
}

/* Spells an amount with the largest unit that divides it. */
static void spell_quantity(xb_value *value, const unit *units, uint64_t amount) {
    while (amount % (uint64_t)units->factor != 0)
        units++;
    xb_print(value->text, sizeof value->text, "%" PRIu64 "%s", amount / (uint64_t)units->factor, units->name);
}

void xb_set_bytes(xb_value *value, uint64_t bytes) {
    value->number = bytes;
    spell_quantity(value, byte_units, bytes);
}

static bool is_whole(double amount) {
    return fabs(amount - round(amount)) <= 1e-12 * amount;
}

xb_status xb_parse_bytes(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    if (xb_take_auto(key, text, value))
        return XB_OK;
    double bytes;
    if (!read_quantity(text, byte_units, &bytes))
        return XB_FAIL(error, XB_BAD_INPUT,
                       "'%.60s' is not a size: write a number and B, kB, MB, GB, TB, KiB, MiB, GiB or TiB, or auto%s",
                       text, has_thousands(text) ? WITHOUT_THOUSANDS : "");
    if (bytes < (double)key->min || bytes > (double)key->max)
        return XB_FAIL(error, XB_BAD_INPUT, "%.60s is out of range: use %s to %s", text, xb_show_bytes(key->min).text,
                       xb_show_bytes(key->max).text);
    const double step = (double)key->min;
    if (fabs(bytes - step * round(bytes / step)) > 1e-14 * bytes)
        return XB_FAIL(error, XB_BAD_INPUT, "%.60s is not a multiple of %.0f bytes: the nearest is %.0fB", text, step,
                       step * round(bytes / step));
    xb_set_bytes(value, (uint64_t)llround(bytes));
    return XB_OK;
}

xb_status xb_parse_duration(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    double microseconds = 0;
    if (strcmp(text, "0") != 0 && !read_quantity(text, time_units, &microseconds))
        return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not a time: write a number and us, ms, s, min, h or d%s", text,
                       has_thousands(text) ? WITHOUT_THOUSANDS : "");
    if (microseconds < (double)key->min * (1 - 1e-12) || microseconds > (double)key->max)
        return XB_FAIL(error, XB_BAD_INPUT, "%.60s is out of range: use a time from %s to %s", text,
                       key->min ? xb_show_seconds(1e-6 * (double)key->min).text : "0",
                       xb_show_seconds(1e-6 * (double)key->max).text);
    if (!is_whole(microseconds))
        return XB_FAIL(error, XB_BAD_INPUT, "%.60s is too fine: use whole microseconds", text);
    value->seconds = 1e-6 * round(microseconds);
    spell_quantity(value, time_units, (uint64_t)llround(microseconds));
    return XB_OK;
}

xb_status xb_parse_text(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    (void)key;
    if (strlen(text) >= sizeof value->text)
        return XB_FAIL(error, XB_BAD_INPUT, "the value is longer than %zu bytes", sizeof value->text - 1);
    if (strchr(text, '"'))
        return XB_FAIL(error, XB_BAD_INPUT, "the value holds a double quote");
    xb_print(value->text, sizeof value->text, "%s", text);
    return XB_OK;
}

xb_status xb_parse_path(const xb_key *key, const char *text, xb_value *value, xb_error *error) {
    char typed[PATH_MAX], absolute[PATH_MAX];
    const bool in_folder = key->folder && text[0] != '/';
    xb_print(typed, sizeof typed, "%s%s", in_folder ? key->folder : "", text);
    if (key->opens_no_files)
        return XB_FAIL(error, XB_BAD_INPUT, "%.300s is not read", typed);
    if (!realpath(typed, absolute))
        return XB_FAIL(error, XB_BAD_INPUT, "%.300s: %s", typed, strerror(errno));
    for (const char *at = absolute; *at; at += xb_utf8_length(at, strlen(at)))
        if (iscntrl((unsigned char)*at) || xb_utf8_length(at, strlen(at)) == 0)
            return XB_FAIL(error, XB_BAD_INPUT, "its absolute path is not plain UTF-8 text");
    return xb_parse_text(key, absolute, value, error) == XB_OK ? XB_OK
                                                               : XB_WRAP(error, XB_BAD_INPUT, "as an absolute path");
}

/* Reads digits and the blanks around them; a number too large to hold gives UINT64_MAX. */
static bool read_whole(const char **at, uint64_t *number) {
    *at += strspn(*at, BLANKS);
    if (!isdigit((unsigned char)**at))
        return false;
    char *end;
    *number = strtoull(*at, &end, 10);
    *at = end + strspn(end, BLANKS);
    return true;
}

static bool skip_any(const char **at, const char *const *marks) {
    for (; *marks; marks++)
        if (strncasecmp(*at, *marks, strlen(*marks)) == 0) {
            *at += strlen(*marks);
            return true;
        }
    return false;
}

void xb_set_extents(xb_value *value, const uint32_t *extents, size_t count) {
    value->text[0] = '\0';
    for (size_t i = 0; i < count; i++) {
        value->extents[i] = extents[i];
        xb_list_add(value->text, sizeof value->text, "x", xb_format("%" PRIu32, extents[i]).text);
    }
}

xb_status xb_parse_extents(const xb_key *key, const char *text, size_t count, xb_value *value, xb_error *error) {
    static const char *const powers[] = {"^", "**", NULL}, *const times[] = {"x", "*", "\u00d7", NULL};
    uint64_t found = 0;
    const char *at = text;
    do {
        uint64_t extent, repeats = 1;
        if (!read_whole(&at, &extent) || (skip_any(&at, powers) && (!read_whole(&at, &repeats) || repeats == 0)))
            return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is not a set of extents: write them as in %s", text,
                           key->default_text);
        if (extent < key->min || extent > key->max)
            return XB_FAIL(error, XB_BAD_INPUT, "an extent of '%.60s' is out of range: use %" PRIu64 " to %" PRIu64,
                           text, key->min, key->max);
        for (uint64_t i = 0; i < repeats && found <= count; i++, found++)
            if (found < count)
                value->extents[found] = (uint32_t)extent;
    } while (skip_any(&at, times) || *at);
    if (found != count)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "'%.60s' has too %s extents: join %zu with x, as in %s; commas separate the values of a list",
                       text, found < count ? "few" : "many", count, key->default_text);
    xb_set_extents(value, value->extents, count);
    return XB_OK;
}
