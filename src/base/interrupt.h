/* SIGINT, SIGTERM and SIGHUP ask the run to stop at the next safe point, and another rank's failure the step. */
#ifndef XB_BASE_INTERRUPT_H
#define XB_BASE_INTERRUPT_H

#include "base/error.h"

#include <stdbool.h>

void xb_catch_interrupts(void);
bool xb_interrupted(void);

/* For comm: the signal or 0, one that another rank has received, and whether another rank has failed. */
int xb_received_signal(void);
void xb_adopt_signal(int number);
void xb_set_halted(bool halted);
bool xb_is_halted(void);

/* Fails once either has happened, so that long loops unwind through their usual error path. */
xb_status xb_check_interrupt(xb_error *error);

#endif
