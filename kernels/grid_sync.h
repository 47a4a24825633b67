/* Grid sync by tickets, for persistent kernels: one launch runs a series of steps, each of which needs the results of
   the steps before. A group draws a ticket, which tells it its step and its share of that step. It waits until the
   earlier steps' groups have finished, works, and counts itself as finished. Those groups drew earlier tickets, so they
   are running and there is no deadlock, however the device schedules groups. The last group to finish sets the
   counters back to 0.

   OpenCL 1.2 promises no ordering between groups. The form without PTX holds where caches are coherent, as on a CPU. */
#ifndef XB_GRID_SYNC_H
#define XB_GRID_SYNC_H

#include "prelude.h"

#ifdef __OPENCL_C_VERSION__
#define xb_global_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define xb_global_barrier() __syncthreads()
#endif

#ifdef XB_NVIDIA_ARCH

/* After a barrier, this publishes what the whole group has written. Returns the count before. */
XB_FUNCTION unsigned count_and_release(XB_GLOBAL unsigned *counter) {
    unsigned before;
    asm volatile("atom.release.gpu.global.add.u32 %0, [%1], 1;" : "=r"(before) : "l"(counter) : "memory");
    return before;
}

XB_FUNCTION unsigned read_and_acquire(XB_GLOBAL unsigned *counter) {
    unsigned count;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(count) : "l"(counter) : "memory");
    return count;
}

#else

XB_FUNCTION unsigned count_and_release(XB_GLOBAL unsigned *counter) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return atomic_inc(counter);
}

XB_FUNCTION unsigned read_and_acquire(XB_GLOBAL unsigned *counter) {
    const unsigned count = atomic_or(counter, 0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return count;
}

#endif

/* Every work item calls it, and gets the group's ticket. `ticket` is the group's shared copy. */
XB_FUNCTION unsigned draw_ticket(XB_GLOBAL unsigned *drawn, XB_SHARED_POINTER unsigned *ticket) {
    if (xb_item() == 0)
        *ticket = xb_count_up(drawn);
    xb_barrier();
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): work item 0 has drawn it */
    return *ticket;
}

/* Every work item calls it, and may then read what the first `groups` to finish have written. */
XB_FUNCTION void wait_for_groups(XB_GLOBAL unsigned *finished, unsigned groups, bool must_wait) {
    if (xb_item() == 0 && must_wait)
        while (read_and_acquire(finished) < groups) {
        }
    xb_global_barrier();
}

/* Work item 0 calls it after an xb_global_barrier. Returns whether this group is the last of `groups` to finish. */
XB_FUNCTION bool finish_group(XB_GLOBAL unsigned *finished, unsigned groups) {
    return count_and_release(finished) == groups - 1;
}

#endif
