/* The check that input is UTF-8. */
#ifndef XB_BASE_UTF8_H
#define XB_BASE_UTF8_H

#include "base/error.h"

#include <stddef.h>

/* Refuses bytes that are not UTF-8, or that hold NUL, with their line and the command that converts the file. */
xb_status xb_check_utf8(const char *bytes, size_t length, xb_error *error);

/* The line that `at` is on, from 1. A line ends with LF, CRLF or CR. */
unsigned xb_line_of(const char *start, const char *at);

#endif
