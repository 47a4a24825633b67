/* Starts the ranks, gives them all the deck that rank 0 has read, and runs it. */
#ifndef XB_CLI_JOB_H
#define XB_CLI_JOB_H

#include "cli/run.h"

typedef xb_status xb_deck_reader(int count, char **arguments, xb_run_options *options, xb_deck *deck, xb_error *error);

xb_status xb_run_job(int count, char **arguments, xb_deck_reader *read, xb_extra_output *extra_output, xb_error *error);

#endif
