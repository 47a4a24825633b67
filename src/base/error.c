#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>

void xb_error_set(xb_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void xb_error_prefix(xb_error *error, const char *format, ...) {
    const xb_error cause = *error;
    char context[512];
    va_list arguments;
    va_start(arguments, format);
    xb_vprint(context, sizeof context, format, arguments);
    va_end(arguments);
    xb_error_set(error, "%s: %s", context, cause.message);
}
