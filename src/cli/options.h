/* The command line of `xbench run`. */
#ifndef XB_CLI_OPTIONS_H
#define XB_CLI_OPTIONS_H

#include "harness/plan.h"

typedef struct {
    const char *out;
    bool dry_run;
    xb_injection injection;
    uint64_t planned_memory; /* of a device, from --device-memory; or 0 */
    unsigned planned_ranks;  /* the value of --ranks, which plans for another machine; or 0 */
} xb_run_options;

/* Reads the deck that the arguments name, unless the caller has filled it, and applies their overrides and filters. */
xb_status xb_read_run_arguments(int count, char **arguments, xb_run_options *options, xb_deck *deck, xb_error *error);

/* Reads only the options, which need no deck. */
xb_status xb_read_run_options(int count, char **arguments, xb_run_options *options, xb_error *error);

#endif
