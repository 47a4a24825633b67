/* The result files that a command names, read and verified for showing. */
#ifndef XB_ANALYSIS_COLLECTION_H
#define XB_ANALYSIS_COLLECTION_H

#include "result/view.h"

typedef struct {
    char *path, *reference; /* the latter is the name by which it was found, or NULL */
    cJSON *record;
    xb_run_view run;
    size_t trusted_cases; /* see xb_verify_result */
} xb_stored_result;

/* Reads and verifies the file at its path, and fills in the rest. The caller unloads it even if this fails. */
xb_status xb_load_result(xb_stored_result *result, xb_error *error);
void xb_unload_result(xb_stored_result *result);

/* Starts zeroed, and is freed whether or not filling it succeeded. */
typedef struct {
    xb_stored_result *results;
    size_t count, room;
} xb_collection;

/* Adds a file, or the .json files of a folder in the order of their names, without reading them. */
xb_status xb_collect(xb_collection *collection, const char *path, xb_error *error);

/* Reads and verifies all, and keeps one of those that are the same run. It masks control characters and drops
   fields that no view shows, so the records no longer verify. Each bad file gets a line on stderr. */
xb_status xb_load_collection(xb_collection *collection, xb_error *error);

/* Leaves out of several repeats the run that is the only one of `single`. */
void xb_hold_out(xb_collection *repeats, const xb_collection *single);

void xb_free_collection(xb_collection *collection);

#endif
