/* Reading a result file, which may come from anyone. */
#ifndef XB_RESULT_READER_H
#define XB_RESULT_READER_H

#include "base/json.h"

/* Refuses all but strict JSON that names this format in a version that is known. The caller deletes the record. */
xb_status xb_parse_result(const char *bytes, size_t length, cJSON **record, xb_error *error);

/* The same for a file. Messages do not name it. */
xb_status xb_read_result(const char *path, cJSON **record, xb_error *error);

#endif
