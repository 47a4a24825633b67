/* Functions return a status and, when it is not XB_OK, fill an error record. Only main exits. */
#ifndef XB_BASE_ERROR_H
#define XB_BASE_ERROR_H

#define XB_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* The values are the program's exit codes. */
typedef enum {
    XB_OK = 0,
    XB_FAILED = 1,
    XB_BAD_INPUT = 2,
    XB_NO_RESOURCE = 3,
    XB_INVALID = 4,
    XB_SLOW = 5,
    XB_UNDECIDED = 6,
    XB_UNVERIFIED = 7,
} xb_status;

typedef struct {
    char message[2048];
} xb_error;

void xb_error_set(xb_error *error, const char *format, ...) XB_PRINTF(2);

/* Puts "CONTEXT: " before the message. */
void xb_error_prefix(xb_error *error, const char *format, ...) XB_PRINTF(2);

#define XB_FAIL(error, status, ...) (xb_error_set(error, __VA_ARGS__), (xb_status)(status))
#define XB_WRAP(error, status, ...) (xb_error_prefix(error, __VA_ARGS__), (xb_status)(status))
#define XB_OUT_OF_MEMORY(error) XB_FAIL(error, XB_NO_RESOURCE, "the host is out of memory")

/* Return from the caller if the call fails. The second form first puts a context before the message. */
#define XB_TRY(call)                                                                                                   \
    do {                                                                                                               \
        const xb_status tried_ = (call);                                                                               \
        if (tried_ != XB_OK)                                                                                           \
            return tried_;                                                                                             \
    } while (0)

#define XB_TRY_IN(call, error, ...)                                                                                    \
    do {                                                                                                               \
        const xb_status tried_ = (call);                                                                               \
        if (tried_ != XB_OK)                                                                                           \
            return XB_WRAP(error, tried_, __VA_ARGS__);                                                                \
    } while (0)

#endif
