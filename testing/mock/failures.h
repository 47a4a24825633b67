/* With MOCK_SWEEP set, every allocation and device call fails in turn. At each the process forks: the child takes the
   failure, and the parent judges how it ended and goes on. Calls count as one if their latest callers are the same,
   also across the processes that share the file which MOCK_SWEEP names; with MOCK_SWEEP_ALL every call counts. Each
   verdict is a line of that file's name with ".log". It needs OMP_NUM_THREADS=1. */
#ifndef XB_TESTING_MOCK_FAILURES_H
#define XB_TESTING_MOCK_FAILURES_H

#include "base/error.h"

#include <stdbool.h>

/* True in the child, which must then print `message` and exit with `code`, having freed all its memory. */
bool mock_should_fail(xb_status code, const char *message);

#endif
