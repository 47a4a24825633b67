/* The arguments of the kernels under kernels/peer/. Their cpu versions serve drivers that run host kernels. */
#ifndef XB_COMM_PEER_KERNELS_H
#define XB_COMM_PEER_KERNELS_H

#include "device/cpu/kernel.h"

#define WITH_PEERS 1
#include "peer/board.h"

typedef struct {
    xb_argument values, first, count, ranks, signals;
} xb_peer_sum_arguments;

XB_DECLARE_HOST_KERNEL(xb_cpu_sum_over_peers);

/* It takes every step of its one argument, the signals. So it also ends a cpu kernel that packs. */
XB_DECLARE_HOST_KERNEL(xb_cpu_meet_peers);

#endif
