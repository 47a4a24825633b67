/* What a result says of the program and the machine that made it. */
#ifndef XB_RESULT_PROVENANCE_H
#define XB_RESULT_PROVENANCE_H

#include "base/json.h"
#include "harness/placement.h"

cJSON *xb_describe_program(void);
cJSON *xb_describe_system(const xb_selection *selection, const xb_placement *placements);

#endif
