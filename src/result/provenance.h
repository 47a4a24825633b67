/* What a result says of the program, the machine and the input files that made it. */
#ifndef XB_RESULT_PROVENANCE_H
#define XB_RESULT_PROVENANCE_H

#include "base/json.h"
#include "harness/placement.h"
#include "harness/plan.h"

cJSON *xb_describe_program(void);
cJSON *xb_describe_system(const xb_selection *selection, const xb_placement *placements);

/* Adds `input_sha256` to the entry of a case that names files, so that an input is known under any name. A process
   reads each file once, unless it changes. */
void xb_add_input_digests(cJSON *entry, const xb_job *job);

#endif
