/* The arguments of kernels/comm/pair.cl, and its kernels for the cpu backend. */
#ifndef XB_WORKLOADS_COMM_KERNELS_H
#define XB_WORKLOADS_COMM_KERNELS_H

#include "comm/halo/exchange.h"
#include "device/cpu/kernel.h"

enum { XB_ACCESS_BYTES = 16 };

typedef struct {
    xb_packing_arguments to;
    xb_argument message, accesses;
} xb_pack_message_arguments;

typedef struct {
    xb_argument kept, inbox, first_byte, accesses, groups;
} xb_keep_message_arguments;

/* A copy is the same in any precision, so the simd folder builds one. */
void xb_cpu_pack_message(const void *variant, const xb_argument *arguments);
void xb_cpu_keep_message(const void *variant, const xb_argument *arguments);

#endif
