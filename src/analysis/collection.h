/* The result files that a command names, read and verified for showing. */
#ifndef XB_ANALYSIS_COLLECTION_H
#define XB_ANALYSIS_COLLECTION_H

#include "base/json.h"

typedef struct {
    char *path;
    cJSON *record;
} xb_stored_result;

/* Starts zeroed, and is freed whether or not filling it succeeded. */
typedef struct {
    xb_stored_result *results;
    size_t count, room;
} xb_collection;

/* Adds a file, or the .json files of a folder in the order of their names, without reading them. */
xb_status xb_collect(xb_collection *collection, const char *path, xb_error *error);

/* Reads and verifies all, and keeps one of those that are the same run. Control characters go, and details that no
   view shows, so the records no longer verify. Each bad file gets a line on stderr, and the error says how many. */
xb_status xb_load_collection(xb_collection *collection, xb_error *error);

void xb_free_collection(xb_collection *collection);

/* The same for a result and for its submissions. */
const char *xb_run_identity(const cJSON *record);

#endif
