/* Signals between peers, for one work item or CPU thread. The cpu backend defines xb_ticks and xb_relax itself. */
#ifndef XB_PEER_SIGNALS_H
#define XB_PEER_SIGNALS_H

#include "peer/board.h"

/* Reading the host's word takes a few microseconds, so a short wait does without. */
#define POLLS_FOR_EACH_RELEASE 64

#ifdef XB_NVIDIA_ARCH

#define xb_system_fence() __threadfence_system()
#define xb_device_fence() __threadfence()
#define xb_relax()

XB_FUNCTION unsigned long xb_ticks(void) {
    unsigned long nanoseconds;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

#if XB_NVIDIA_ARCH >= 700
#define HAS_SCOPED_FLAGS
#endif

#else

#define xb_system_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define xb_device_fence() xb_system_fence()
#if defined(__AMDGCN__)
#define xb_ticks() ((unsigned long)wall_clock64())
#define xb_relax() __builtin_amdgcn_s_sleep(1)
#elif !defined(xb_ticks)
#define xb_ticks() 0UL
#define xb_relax()
#endif

#endif

/* Storing a flag publishes what came before it, and what follows the load of a flag sees that. */
XB_FUNCTION void store_flag(XB_GLOBAL unsigned *flag, unsigned value) {
#if defined(HAS_SCOPED_FLAGS)
    asm volatile("st.release.sys.u32 [%0], %1;" : : "l"(flag), "r"(value) : "memory");
#elif defined(XB_NVIDIA_ARCH)
    xb_system_fence();
    *(volatile unsigned *)flag = value;
#else
    __atomic_store_n(flag, value, __ATOMIC_RELEASE);
#endif
}

XB_FUNCTION unsigned load_flag(const XB_GLOBAL unsigned *flag) {
    unsigned value;
#if defined(HAS_SCOPED_FLAGS)
    asm volatile("ld.acquire.sys.u32 %0, [%1];" : "=r"(value) : "l"(flag) : "memory");
#elif defined(XB_NVIDIA_ARCH)
    value = *(const volatile unsigned *)flag;
    xb_system_fence();
#else
    value = __atomic_load_n(flag, __ATOMIC_ACQUIRE);
#endif
    return value;
}

XB_FUNCTION XB_GLOBAL xb_board *own_board(const xb_signals *s) {
    return (XB_GLOBAL xb_board *)s->board;
}

XB_FUNCTION XB_GLOBAL xb_board *board_of(const xb_signals *s, unsigned peer) {
    return (XB_GLOBAL xb_board *)own_board(s)->boards[peer];
}

XB_FUNCTION int takes_step(const xb_signals *s, unsigned step, unsigned peer) {
    return peer < MAX_PEERS && s->steps & step && s->peers >> peer & 1;
}

XB_FUNCTION void start_clock(const xb_signals *s) {
    if (s->steps & START_CLOCK)
        own_board(s)->started_at[s->channel] = xb_ticks();
}

XB_FUNCTION void signal_peer(const xb_signals *s, unsigned peer) {
    if (takes_step(s, SIGNAL_PEERS, peer))
        store_flag(&board_of(s, peer)->flags[s->channel][s->own], s->sequence);
}

/* Sequence numbers wrap around, and a peer may be one exchange ahead. */
XB_FUNCTION void await_peer(const xb_signals *s, unsigned peer) {
    if (!takes_step(s, AWAIT_PEERS, peer))
        return;
    XB_GLOBAL xb_board *board = own_board(s);
    for (unsigned polls = 1; (int)(load_flag(&board->flags[s->channel][peer]) - s->sequence) < 0; polls++) {
        if (polls % POLLS_FOR_EACH_RELEASE == 0 && load_flag((const XB_GLOBAL unsigned *)board->release)) {
            board->was_missed[peer] = 1;
            return;
        }
        xb_relax();
    }
}

XB_FUNCTION void stop_clock(const xb_signals *s) {
    XB_GLOBAL xb_board *board = own_board(s);
    if (s->steps & STOP_CLOCK)
        *(s->channel == SUM_CHANNEL ? &board->sum_ticks : &board->halo_ticks) +=
            xb_ticks() - *(volatile XB_GLOBAL unsigned long *)&board->started_at[s->channel];
}

/* Adds the terms of so many ranks in the order of src/comm/allreduce.c, so that both transports give the same bits. */
XB_FUNCTION double add_in_pairs(XB_SHARED_POINTER double *terms, unsigned ranks) {
    unsigned doubling = 1;
    while (2 * doubling <= ranks)
        doubling *= 2;
    for (unsigned i = doubling; i < ranks; i++)
        terms[i - doubling] += terms[i];
    for (unsigned distance = 1; distance < doubling; distance *= 2)
        for (unsigned i = 0; i < doubling; i += 2 * distance)
            terms[i] += terms[i + distance];
    return terms[0];
}

#endif
