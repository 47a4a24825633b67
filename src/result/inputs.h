/* Digests of the files that a case reads, by which its input is known under any name. */
#ifndef XB_RESULT_INPUTS_H
#define XB_RESULT_INPUTS_H

#include "base/json.h"
#include "harness/plan.h"

/* Adds `input_sha256` to the entry of a case that names files. A process reads each file once, unless it changes. */
void xb_add_input_digests(cJSON *entry, const xb_job *job);

#endif
