/* The mock GPU's queue: a thread that runs its work in order, while the host goes on. */
#ifndef XB_TESTING_MOCK_QUEUE_H
#define XB_TESTING_MOCK_QUEUE_H

#include "device/driver.h"

/* `work` gets a copy of the bytes. A queue that is full ends the program, since a real one would block the host. */
void mock_enqueue(void (*work)(void *bytes), const void *bytes, size_t size, bool is_copy);
xb_activity mock_activity(void);

/* For calls that would block in a real driver. A kernel in the queue ends the program, since it might be waiting for a
   rank that has failed. */
void mock_block(const char *call);

#endif
