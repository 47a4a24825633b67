/* SIGINT, SIGTERM and SIGHUP stop the run at the next safe point. Another rank's failure stops the current step. */
#ifndef XB_BASE_INTERRUPT_H
#define XB_BASE_INTERRUPT_H

#include "base/error.h"

#include <stdbool.h>

void xb_catch_interrupts(void);
bool xb_interrupted(void);

/* comm/ reads the signal received (or 0), and reports another rank's signal or failure. */
int xb_received_signal(void);
void xb_adopt_signal(int number);
void xb_set_halted(bool halted);
bool xb_is_halted(void);

/* Fails after a signal or another rank's failure, so that long loops unwind through their usual error path. */
xb_status xb_check_interrupt(xb_error *error);

#endif
