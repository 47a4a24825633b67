#ifndef XB_DECK_ENCODING_H
#define XB_DECK_ENCODING_H

#include "base/error.h"

#include <stddef.h>

/* Makes UTF-8 as editors save it plain: no byte-order mark, LF for every line end, and ASCII for typographic quotes and
   spaces. Other encodings and control characters are refused, naming the line. The caller frees the text. */
xb_status xb_decode_text(const char *bytes, size_t length, char **text, xb_error *error);

/* As xb_decode_text, for a whole file, of at most `max_bytes`. Its first `ignored_lines` may hold any bytes, and
   become blank. Messages name the file. */
xb_status xb_read_text_file(const char *path, size_t max_bytes, size_t ignored_lines, char **text, xb_error *error);

#endif
