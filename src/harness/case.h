/* Measures one case on all devices of the plan. */
#ifndef XB_HARNESS_CASE_H
#define XB_HARNESS_CASE_H

#include "harness/trial.h"

/* A listener is told of each phase as it starts, with the share of the case that is done. In the pauses of a soak,
   all ranks call `save` together. */
typedef struct {
    void (*report)(void *context, const char *phase, double share);
    void *context;
    void (*save)(void *context, const xb_trial *trial);
} xb_listener;

/* Fills one trial for each device. A failure ends only its own trial, on all ranks that share it; an interrupt leaves
   trials pending. */
void xb_measure_case(xb_plan *plan, size_t case_index, xb_trial *trials, const xb_listener *listener);

void xb_trial_free(xb_trial *trial);

#endif
