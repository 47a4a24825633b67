/* Running a deck, for the commands that do. */
#ifndef XB_CLI_RUN_H
#define XB_CLI_RUN_H

#include "base/json.h"
#include "cli/options.h"

typedef xb_status xb_extra_output(const cJSON *record, xb_error *error);

/* `extra_output`, unless NULL, gets the finished record between the tables and the verdict. */
xb_status xb_run_deck(xb_deck *deck, const xb_run_options *options, xb_extra_output *extra_output, xb_error *error);

#endif
