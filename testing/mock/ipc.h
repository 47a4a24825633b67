/* The mock GPU's memory that other processes can map. */
#ifndef XB_TESTING_MOCK_IPC_H
#define XB_TESTING_MOCK_IPC_H

#include "device/driver.h"

/* It has all but launch_beside. */
extern const xb_peer_driver mock_peer_driver;

/* While there is shared memory, the mock's work goes through its queue. */
bool mock_has_shared_memory(void);

/* Returns false for a buffer that is not shared. One that another process still maps ends the program. */
bool mock_release_shared(const xb_buffer *buffer);

/* Sleeps if a kernel has written to this address over the link that MOCK_SLOW_LINK names. */
void mock_cross_link(uintptr_t address);

#endif
