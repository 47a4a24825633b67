#ifndef XB_DECK_ENCODING_H
#define XB_DECK_ENCODING_H

#include "base/error.h"

#include <stddef.h>

/* Text as editors save it (UTF-8 or UTF-16 with or without a mark, or Windows-1252; any line ends; typographic
   quotes and spaces) as plain UTF-8 with LF. Control characters are refused, naming the line. The caller frees it. */
xb_status xb_decode_text(const char *bytes, size_t length, char **text, xb_error *error);

/* NULL unless the bytes are UTF-16. Then the same characters in UTF-8, which the caller frees. */
xb_status xb_convert_utf16(const char *bytes, size_t *length, char **text, xb_error *error);

/* As xb_decode_text, for a whole file, of at most `most_bytes`. Messages name it. */
xb_status xb_read_text_file(const char *path, size_t most_bytes, char **text, xb_error *error);

#endif
