/* The kernel that packs, unpacks and clears a halo: kernels/halo/move.cl. */
#ifndef XB_COMM_HALO_MOVE_H
#define XB_COMM_HALO_MOVE_H

#include "comm/halo/exchange.h"
#include "device/cpu/kernel.h"

typedef struct {
    xb_argument array, packed, offsets, words, stride, repeats, how;
} xb_move_arguments;

xb_status xb_build_halo_move(xb_halo *halo, xb_error *error);
xb_status xb_move_halo(const xb_halo *halo, const xb_halo_side *side, const xb_buffer *array, uint32_t how,
                       xb_error *error);

XB_DECLARE_HOST_KERNEL(xb_cpu_move_halo);

#endif
