/* The arguments of the kernels in kernels/hpcg, and the cpu backend's kernels of the same names. Where a GPU leaves a
   partial sum for each group, the cpu backend leaves one for each slice. */
#ifndef XB_HPCG_KERNELS_H
#define XB_HPCG_KERNELS_H

#include "device/cpu/kernel.h"

typedef struct {
    xb_argument values, columns, diagonal, b, partners, level, scale;
} xb_hpcg_generate_arguments;

typedef struct {
    xb_argument y, partials, values, columns, diagonal, x, colour_rows;
} xb_hpcg_spmv_arguments;

/* What both of the smoother's kernels start with. */
typedef struct {
    xb_argument z, r, saved, partials, values, columns, diagonal, partners;
} xb_hpcg_smoother_arrays;

typedef struct {
    xb_hpcg_smoother_arrays arrays;
    xb_argument step;
} xb_hpcg_sweep_arguments;

typedef struct {
    xb_argument out, r, partials, values, columns, x, partners, rows, correction;
} xb_hpcg_border_arguments;

typedef struct {
    xb_argument x, first_row, rows;
} xb_hpcg_clear_arguments;

typedef struct {
    xb_argument r, partials, b, q, scalars, rows, iteration;
} xb_hpcg_residual_arguments;

typedef struct {
    xb_argument p, x, z, scalars, rows, iteration, updates_p;
} xb_hpcg_direction_arguments;

typedef void xb_cpu_hpcg_kernel(const void *variant, const xb_argument *arguments);
xb_cpu_hpcg_kernel xb_cpu_hpcg_generate, xb_cpu_hpcg_spmv, xb_cpu_hpcg_sweep, xb_cpu_hpcg_border, xb_cpu_hpcg_clear,
    xb_cpu_hpcg_update_residual, xb_cpu_hpcg_update_direction;

#endif
