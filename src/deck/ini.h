/* The lines of an INI file, as decks and site files have them. */
#ifndef XB_DECK_INI_H
#define XB_DECK_INI_H

#include "base/error.h"

#include <stdbool.h>

/* A line is a heading, an assignment, or with neither `heading` nor `key` only `text`. A value keeps its comment. */
typedef struct {
    unsigned number;
    char *text, *heading, *key, *value;
} xb_ini_line;

typedef xb_status xb_ini_reader(void *context, const xb_ini_line *line, xb_error *error);

/* Passes on each line that is not blank or a comment, and puts NAME:LINE before an error. It overwrites the text. */
xb_status xb_read_ini(const char *name, char *text, xb_ini_reader *read, void *context, xb_error *error);

static inline bool xb_starts_comment(char letter) {
    return letter == '#' || letter == ';';
}

#endif
