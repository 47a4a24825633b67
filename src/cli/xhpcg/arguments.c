#include "cli/xhpcg/inputs.h"

#include "base/integer.h"
#include "base/text.h"
#include "cli/xhpcg/dat.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_DECK "hpcg.dat"

static const char *const own_options[] = {"--dry-run", "--backend", "--device",       "--out",
                                          "--inject",  "--ranks",   "--device-memory"};

typedef struct {
    char **at, **end, **own;
    xb_hpcg_inputs flags, positionals;
    xb_hpcg_input next_positional;
    const char *flag_with_number; /* an unknown flag whose number may have been a positional */
} scanner;

static bool exists(const char *path) {
    struct stat found;
    return lstat(path, &found) == 0;
}

static bool is_flag(const char *argument) {
    return argument[0] == '-' && !isdigit((unsigned char)argument[1]);
}

/* The next argument, unless it is a flag or there is none. */
static char *take_value(scanner *s) {
    return s->at < s->end && !is_flag(*s->at) ? *s->at++ : NULL;
}

/* Other builds take flags such as -v2, --b=1 and --wt 30. The last kind must not leave a positional behind. */
static void ignore_flag(scanner *s, const char *flag, const char *hint) {
    const bool is_whole =
        strchr(flag, '=') || strcmp(flag, "--") == 0 || isdigit((unsigned char)flag[strlen(flag) - 1]);
    const char *value = is_whole ? NULL : take_value(s);
    if (value && isdigit((unsigned char)value[0]))
        s->flag_with_number = flag;
    fprintf(stderr, "xbench: warning: ignoring the unknown flag '%s%s%s'%s\n", flag, value ? " " : "",
            value ? value : "", hint);
}

/* Intel's build takes -n192 and -t1800. Gives the value of such a flag, or NULL for any other. */
static const char *take_intel_value(scanner *s, const char *flag) {
    if (flag[1] != 'n' && flag[1] != 't')
        return NULL;
    if (flag[2] != '\0')
        return isalpha((unsigned char)flag[2]) ? NULL : flag + 2 + (flag[2] == '=');
    const char *value = take_value(s);
    return value ? value : "";
}

static xb_status read_flag(scanner *s, char *flag, xb_error *error) {
    char name[64];
    xb_print(name, sizeof name, "%.*s", (int)strcspn(flag, "="), flag);
    const char *attached = strchr(flag, '=');
    xb_speller speller = {.typed = name};
    for (size_t i = 0; i < XB_COUNT(own_options); i++) {
        if (!xb_speller_offer(&speller, own_options[i]))
            continue;
        *s->own++ = flag;
        char *value = attached || i == 0 ? NULL : take_value(s);
        if (value)
            *s->own++ = value;
        return XB_OK;
    }
    for (xb_hpcg_input input = 0; input < XB_INPUTS; input++) {
        if (!xb_speller_offer(&speller, xb_format("--%s", xb_hpcg_input_names[input]).text))
            continue;
        const char *value = attached ? attached + 1 : take_value(s);
        return value ? xb_set_hpcg_input(&s->flags, input, value, error)
                     : XB_FAIL(error, XB_BAD_INPUT, "%s needs a value", name);
    }
    const char *value = take_intel_value(s, flag);
    if (value)
        *(flag[1] == 'n' ? &s->flags.intel_size : &s->flags.intel_time) = value;
    else
        ignore_flag(s, flag, speller.distance <= 1 ? speller.hint : "");
    return XB_OK;
}

static xb_status read_positional(scanner *s, const char *argument, xb_error *error) {
    const bool is_number = argument[strspn(argument, "0123456789")] == '\0';
    if (is_number || (strchr("+-0123456789", argument[0]) && !exists(argument))) {
        if (s->next_positional == XB_INPUTS)
            return XB_FAIL(error, XB_BAD_INPUT, "'%.60s' is an eleventh number, and HPCG takes ten", argument);
        return xb_set_hpcg_input(&s->positionals, s->next_positional++, argument, error);
    }
    if (s->flags.deck)
        return XB_FAIL(error, XB_BAD_INPUT, "there are two decks, '%s' and '%s'", s->flags.deck, argument);
    s->flags.deck = argument;
    return XB_OK;
}

/* Intel's flag stands for nx or rt, unless an argument or the deck has given that. */
static xb_status apply_intel_flag(xb_hpcg_inputs *inputs, xb_hpcg_input input, xb_error *error) {
    const bool is_size = input == XB_INPUT_NX;
    const char *flag = is_size ? "-n" : "-t", *value = is_size ? inputs->intel_size : inputs->intel_time;
    if (!value)
        return XB_OK;
    if (is_size ? xb_any_of_three_given(inputs, input) : inputs->given[input]) {
        fprintf(stderr, "xbench: warning: ignoring %s, since another argument or the deck gives the %s; use %s\n", flag,
                is_size ? "size" : "time", is_size ? "--nx" : "--rt");
        return XB_OK;
    }
    if (!*value)
        return XB_FAIL(error, XB_BAD_INPUT, "%s needs a value, as --%s does", flag, xb_hpcg_input_names[input]);
    return xb_set_hpcg_input(inputs, input, value, error) == XB_OK ? XB_OK : XB_WRAP(error, XB_BAD_INPUT, "%s", flag);
}

xb_status xb_complete_hpcg_inputs(xb_hpcg_inputs *inputs, xb_error *error) {
    const char *deck = inputs->deck;
    if (deck || (!xb_any_of_three_given(inputs, XB_INPUT_NX) && exists(DEFAULT_DECK)))
        XB_TRY(xb_read_hpcg_dat(deck ? deck : DEFAULT_DECK, inputs, error));
    else if (exists(DEFAULT_DECK))
        fprintf(stderr, "xbench: " DEFAULT_DECK " is not read, since the arguments give a size\n");
    XB_TRY(apply_intel_flag(inputs, XB_INPUT_NX, error));
    XB_TRY(apply_intel_flag(inputs, XB_INPUT_RT, error));
    if (!xb_any_of_three_given(inputs, XB_INPUT_NX))
        fprintf(stderr, "xbench: there is no size and no " DEFAULT_DECK ", so the size is HPCG's least, 16x16x16\n");
    uint64_t *size = inputs->values + XB_INPUT_NX;
    const uint64_t largest = xb_max(xb_max(size[0], size[1]), xb_max(size[2], XB_HPCG_MIN_EXTENT));
    for (int axis = 0; axis < 3; axis++)
        size[axis] = size[axis] ? size[axis] : largest;
    return xb_check_hpcg_aspect(inputs, error);
}

xb_status xb_read_hpcg_arguments(int count, char **arguments, xb_hpcg_inputs *inputs, char **own, int *own_count,
                                 xb_error *error) {
    scanner s = {.at = arguments, .end = arguments + count, .own = own};
    while (s.at < s.end) {
        char *argument = *s.at++;
        XB_TRY(is_flag(argument) ? read_flag(&s, argument, error) : read_positional(&s, argument, error));
    }
    if (s.flag_with_number && s.next_positional > 0)
        return XB_FAIL(error, XB_BAD_INPUT,
                       "the number after the unknown flag %.60s could be its value or a positional argument; leave the "
                       "flag out, or join its value with '='",
                       s.flag_with_number);
    for (xb_hpcg_input i = 0; i < s.next_positional; i++)
        if (s.flags.given[i] && s.flags.values[i] != s.positionals.values[i])
            fprintf(stderr, "xbench: warning: ignoring the positional number %llu, since --%s is given\n",
                    (unsigned long long)s.positionals.values[i], xb_hpcg_input_names[i]);
    *own_count = (int)(s.own - own);
    *inputs = s.flags;
    xb_fill_hpcg_inputs(inputs, &s.positionals, 0, XB_INPUTS);
    return XB_OK;
}
