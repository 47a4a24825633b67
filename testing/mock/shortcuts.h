/* Ways in which the mock GPU leaves out work, for the checks to find. MOCK_SHORTCUT names one:
     timed:KERNEL   the kernel does nothing in timed samples, and works in all untimed runs
     first:KERNEL   the same, in the first timed sample only
     count-twice, no-beta, short-alpha   QCD's CG counts 2 for each iteration, has beta = 0, or 0.99 of its alpha
     short-rho      HPCG's CG has 0.9 of every other r . z */
#ifndef XB_TESTING_MOCK_SHORTCUTS_H
#define XB_TESTING_MOCK_SHORTCUTS_H

#include "device/driver.h"

/* A timed sample lies between the poisoning of one element and its reading. */
void mock_sees_write(const xb_buffer *buffer, const void *bytes, size_t size);
void mock_sees_read(const xb_buffer *buffer);

bool mock_skips(const char *kernel);

/* After a launch. The solvers must be in fp64. */
void mock_tampers(const char *kernel, const xb_argument *arguments);

#endif
