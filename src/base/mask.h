/* Masks what a terminal would obey or a reader could not see: control characters, the marks that reorder or hide text,
   and bytes that are not UTF-8. Each becomes '?'. */
#ifndef XB_BASE_MASK_H
#define XB_BASE_MASK_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/* Whether the character at bytes must be masked, and its length. Tabs and line feeds are not masked. */
bool xb_needs_mask(const char *bytes, size_t available, size_t *length);

/* Masks a string in place. Unless it keeps lines, tabs and line feeds become spaces. */
void xb_make_printable(char *string, bool keeps_lines);

/* Replaces stdout and stderr with streams that mask all that is printed. They have no fileno, so a terminal's own
   control sequences go to the descriptor. */
xb_status xb_mask_standard_streams(xb_error *error);

#endif
