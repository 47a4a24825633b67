/* The limits of a result file, which the writer and the reader share. */
#ifndef XB_RESULT_LIMITS_H
#define XB_RESULT_LIMITS_H

#include "base/error.h"

/* The most bytes, and the most values, that a result may hold. */
enum { XB_MAX_RESULT_BYTES = 256 << 20, XB_MAX_RESULT_VALUES = 12000000 };

/* The size of a file. Values are counted as the reader does, by the commas and opening brackets outside strings. */
typedef struct {
    double bytes, values;
} xb_json_size;

xb_json_size xb_json_size_of(const char *text);

/* Fails if that is beyond the reader's limits, with a message that gives the amount and the limit. */
xb_status xb_json_check_size(xb_json_size size, xb_error *error);

#endif
