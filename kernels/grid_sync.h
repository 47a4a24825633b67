/* Counters through which the groups of one launch hand results to each other. OpenCL 1.2 promises nothing of the
   kind: the second form holds where caches are coherent, as on a CPU. */
#ifndef XB_GRID_SYNC_H
#define XB_GRID_SYNC_H

#include "prelude.h"

#ifdef __OPENCL_C_VERSION__
#define xb_global_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define xb_count_up(counter) atomic_inc(counter)
#else
#define xb_global_barrier() __syncthreads()
#define xb_count_up(counter) atomicAdd(counter, 1U)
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

#endif
