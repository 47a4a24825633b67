/* Running xbench on several ranks. */
#ifndef XB_TESTING_RANKS_H
#define XB_TESTING_RANKS_H

#include "program.h"

/* The shell word for testing/launch-ranks, which starts mpirun. Skips the test if there is no MPI. */
const char *mpirun_or_skip(void);

/* Runs deck.ini on so many ranks, and returns the result. */
const cJSON *run_on_ranks(int status, int ranks, const char *options);

#endif
