/* Takes host names, UUIDs, job and user names and paths out of a verified record. Its figures stay as they are. */
#ifndef XB_ANALYSIS_SUBMIT_REDACTION_H
#define XB_ANALYSIS_SUBMIT_REDACTION_H

#include "base/json.h"

xb_status xb_redact(cJSON *record, xb_error *error);

#endif
