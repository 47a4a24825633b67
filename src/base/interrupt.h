/* SIGINT, SIGTERM and SIGHUP ask the run to stop at the next safe point. */
#ifndef XB_BASE_INTERRUPT_H
#define XB_BASE_INTERRUPT_H

#include "base/error.h"

#include <stdbool.h>

void xb_catch_interrupts(void);
bool xb_interrupted(void);

/* Fails once a signal has arrived, so that long loops unwind through their usual error path. */
xb_status xb_check_interrupt(xb_error *error);

#endif
