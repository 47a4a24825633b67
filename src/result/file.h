/* The result file. It is always whole JSON, and never replaces a file that was there before. */
#ifndef XB_RESULT_FILE_H
#define XB_RESULT_FILE_H

#include "base/json.h"

#include <limits.h>
#include <stdint.h>

typedef struct {
    char path[PATH_MAX];
    double saved_at, saving_seconds;
} xb_result_file;

/* Where to write: the path itself if it has the extension, or else a file in that folder, named by stem and time. */
typedef struct {
    const char *path, *stem, *extension;
} xb_target;

static inline xb_target xb_result_target(const char *path) {
    return (xb_target){path, "xbench", ".json"};
}

/* Refuses a target that is taken or cannot be written. It changes nothing. */
xb_status xb_check_target(xb_target target, xb_error *error);

/* Makes the folders, checks for `expected_bytes` of room, and writes the text. A failure leaves neither the file nor
   the folders that were made for it. */
xb_status xb_write_new_file(xb_target target, const char *text, uint64_t expected_bytes, char path[PATH_MAX],
                            xb_error *error);

/* The same for a record, which it seals. */
xb_status xb_result_file_create(xb_result_file *file, xb_target target, const cJSON *record, uint64_t expected_bytes,
                                xb_error *error);

xb_status xb_result_file_save(xb_result_file *file, const cJSON *record, xb_error *error);

#endif
