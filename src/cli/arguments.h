/* Command-line options, as "--name value" or "--name=value". */
#ifndef XB_CLI_ARGUMENTS_H
#define XB_CLI_ARGUMENTS_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* A table of these ends with a null name, whose place stands for an operand: an argument that is no option. */
typedef struct {
    const char *name;
    bool is_switch, repeats;
} xb_option;

typedef struct {
    int count;
    char **arguments;
    const xb_option *options;
} xb_command_line;

/* Checks the whole line. For each option, gives its value, or its name if it is a switch, or NULL if it is absent. */
xb_status xb_read_options(xb_command_line line, const char **values, xb_error *error);

/* On a line that has been checked: the next value of an option, or the next operand, from *at on. NULL at the end. */
const char *xb_next_value(xb_command_line line, size_t option, int *at);

#endif
