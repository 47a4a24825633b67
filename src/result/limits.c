#include "result/limits.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

xb_json_size xb_json_size_of(const char *text) {
    size_t values = 0;
    bool in_string = false;
    for (const char *at = text; *at; at += *at == '\\' && at[1] ? 2 : 1) {
        in_string ^= *at == '"';
        values += !in_string && (*at == ',' || *at == '[' || *at == '{');
    }
    return (xb_json_size){(double)strlen(text) + 1, (double)values}; /* a file ends with a newline */
}

xb_status xb_json_check_size(xb_json_size size, xb_error *error) {
    if (size.bytes > XB_MAX_RESULT_BYTES)
        return XB_FAIL(error, XB_BAD_INPUT, "%.0f MiB, and xbench reads at most %d MiB", ceil(size.bytes / (1 << 20)),
                       XB_MAX_RESULT_BYTES >> 20);
    if (size.values > XB_MAX_RESULT_VALUES)
        return XB_FAIL(error, XB_BAD_INPUT, "%.0f values, and xbench reads at most %d", size.values,
                       XB_MAX_RESULT_VALUES);
    return XB_OK;
}
