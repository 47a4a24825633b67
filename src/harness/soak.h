/* Timing a case that has a duration. A soak goes in stretches, each of which is a step for the ranks. In the pause
   after one, the listener saves what has been measured. */
#ifndef XB_HARNESS_SOAK_H
#define XB_HARNESS_SOAK_H

#include "harness/case.h"

/* A stretch lasts at most this long, and one sample more. */
#define XB_MAX_STRETCH_SECONDS 300.0

double xb_warmup_seconds(double duration);

/* The duration, or the time that the benchmark's own rule asks for if that is longer. */
double xb_soak_seconds(const xb_job *job);

/* The number of rounds at which neighbours are merged. */
size_t xb_max_soak_rounds(const xb_method *method);

/* Runs one stretch. The last sets `is_over`, and leaves the output for xb_check_after_timing. */
xb_status xb_continue_soak(xb_trial *trial, const xb_method *method, const xb_listener *listener, xb_error *error);

/* Follows each stretch that all ranks of the problem have agreed on. */
void xb_pause_soak(xb_trial *trial, const xb_listener *listener);

/* The barrier of ranks that each have their own problem. One that waits here joins the pauses of those that soak. */
void xb_await_soaks(xb_trial *trial, const xb_listener *listener);

#endif
