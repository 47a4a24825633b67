/* The reference results that are installed with the program: a folder of repeats for each machine. */
#ifndef XB_ANALYSIS_REFERENCES_H
#define XB_ANALYSIS_REFERENCES_H

#include "analysis/collection.h"

/* As xb_collect, but a bare name that is no file or folder stands for the reference of that name. */
xb_status xb_collect_named(xb_collection *collection, const char *name, xb_error *error);

/* Adds every reference that the collection does not have yet. Fails if none is installed. */
xb_status xb_collect_references(xb_collection *collection, xb_error *error);

#endif
