/* The HPCG kernels of the cpu backend. They take the arguments of their namesakes in kernels/hpcg. Where a GPU's group
 * leaves a partial sum, here a slice does. */
#ifndef XB_HPCG_KERNELS_H
#define XB_HPCG_KERNELS_H

#include "device/cpu/kernel.h"

void xb_cpu_hpcg_generate(const void *variant, const xb_argument *arguments);
void xb_cpu_hpcg_spmv(const void *variant, const xb_argument *arguments);
void xb_cpu_hpcg_sweep(const void *variant, const xb_argument *arguments);
void xb_cpu_hpcg_border(const void *variant, const xb_argument *arguments);
void xb_cpu_hpcg_clear(const void *variant, const xb_argument *arguments);
void xb_cpu_hpcg_update_residual(const void *variant, const xb_argument *arguments);
void xb_cpu_hpcg_update_direction(const void *variant, const xb_argument *arguments);

#endif
