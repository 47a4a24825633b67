/* Strings: bounded printing, a growing buffer, spelling hints and quantities for people. */
#ifndef XB_BASE_TEXT_H
#define XB_BASE_TEXT_H

#include "base/error.h"
#include "base/mask.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Like snprintf, but text that does not fit is cut between UTF-8 characters. */
void xb_print(char *buffer, size_t size, const char *format, ...) XB_PRINTF(3);
void xb_vprint(char *buffer, size_t size, const char *format, va_list arguments) __attribute__((format(printf, 3, 0)));

/* A short string that is passed by value, so that `xb_format(...).text` can be an argument. */
typedef struct {
    char text[512];
} xb_string;

xb_string xb_format(const char *format, ...) XB_PRINTF(1);

/* Adds an item to a bounded list, after the separator if the list is not empty. */
void xb_list_add(char *list, size_t size, const char *separator, const char *item);

/* A growing string, which starts zeroed. A failed allocation is remembered, and reported by xb_text_finish. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} xb_text;

void xb_text_append(xb_text *text, const char *bytes, size_t length);
void xb_text_printf(xb_text *text, const char *format, ...) XB_PRINTF(2);

/* Hands over the string, which the caller frees. */
xb_status xb_text_finish(xb_text *text, char **string, xb_error *error);

/* Cuts blanks off both ends, in place. */
char *xb_trim(char *string);

/* The length of the valid UTF-8 character at bytes, or 0. */
size_t xb_utf8_length(const char *bytes, size_t available);

/* The character at bytes, and its length. A byte that begins no character gives U+FFFD, with length 1. */
uint32_t xb_utf8_code(const char *bytes, size_t available, size_t *length);

/* Finds the name nearest to a mistyped word: set `typed`, offer each name, then read `hint`. */
typedef struct {
    const char *typed;
    size_t distance;
    char hint[96]; /* "; did you mean 'NAME'?", or empty */
} xb_speller;

/* Returns whether the name is exactly the one typed. */
bool xb_speller_offer(xb_speller *speller, const char *name);

/* The ending of a noun after this count, as in "%zu case%s". */
static inline const char *xb_plural(double count) {
    return count == 1 ? "" : "s";
}

xb_string xb_show_bytes(uint64_t bytes);

/* Quantities with their units. NaN shows as "-", and so does a rate of 0. */
xb_string xb_show_seconds(double seconds);
xb_string xb_show_rate(double rate);
xb_string xb_show_percentage(double fraction, int decimals);

/* A time to come, rounded up. */
xb_string xb_show_estimate(double seconds);

/* Refuses bytes that are not UTF-8, or that hold NUL, with their line and the command that converts the file. */
xb_status xb_check_utf8(const char *bytes, size_t length, xb_error *error);

/* The line that `at` is on, from 1. A line ends with LF, CRLF or CR. */
unsigned xb_line_of(const char *start, const char *at);

#endif
