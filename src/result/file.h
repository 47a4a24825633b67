/* The result file. It is always whole JSON, and never replaces a file that was there before. */
#ifndef XB_RESULT_FILE_H
#define XB_RESULT_FILE_H

#include "result/json.h"

#include <limits.h>

typedef struct {
    char path[PATH_MAX];
    double saved_at, saving_seconds;
} xb_result_file;

/* Refuses a target, a folder or a name ending in .json, that is taken or cannot be written. It changes nothing. */
xb_status xb_check_result_target(const char *target, xb_error *error);

/* Makes the folders, checks for `expected_bytes` of room, and writes the record for the first time. */
xb_status xb_result_file_create(xb_result_file *file, const char *target, const cJSON *record, uint64_t expected_bytes,
                                xb_error *error);

xb_status xb_result_file_save(xb_result_file *file, const cJSON *record, xb_error *error);

/* Saves too, unless the record has grown so large that saving this often would slow the run. */
xb_status xb_result_file_update(xb_result_file *file, const cJSON *record, xb_error *error);

#endif
