/* CG's vector updates, as in kernels/hpcg/update.cl. */
#include "workloads/hpcg/simd/slices.h"

typedef void slice_update(const xb_argument *arguments, unsigned row);

XB_FUNCTION void for_each_slice(slice_update *update, const xb_argument *arguments, unsigned rows) {
    const unsigned slices = rows / COLOURS / SLICE_ROWS;
#pragma omp parallel if (WORTH_THREADS(slices))
    for (unsigned colour = 0; colour < COLOURS; colour++) {
        const slice_range own = own_slices(slices);
        for (unsigned slice = own.first; slice < own.end; slice++)
            update(arguments, (colour * slices + slice) * SLICE_ROWS);
    }
}

static void clear(const xb_argument *arguments, unsigned row) {
    memset(slice_at(arguments[0], xb_unsigned_argument(arguments[1]) + row), 0, SLICE_ROWS * sizeof(scalar));
}

void xb_cpu_hpcg_clear(const void *variant, const xb_argument *arguments) {
    (void)variant;
    for_each_slice(clear, arguments, xb_unsigned_argument(arguments[2]));
}

static void update_residual(const xb_argument *arguments, unsigned row) {
    const unsigned iteration = xb_unsigned_argument(arguments[6]);
    scalar *partials = arguments[1].buffer->handle;
    const scalar *scalars = arguments[4].buffer->handle;
    const scalar alpha = iteration == 0 ? 1 : scalars[SCALAR_RHO + iteration % 2] / scalars[SCALAR_P_DOT_Q];
    real *r = slice_at(arguments[0], row), squares = {0};
    const real *from = iteration == 0 ? slice_at(arguments[2], row) : r, *q = slice_at(arguments[3], row);
    for (int i = 0; i < SLICE_VECTORS; i++) {
        r[i] = from[i] - alpha * q[i];
        squares += r[i] * r[i];
    }
    partials[row / SLICE_ROWS] = sum_of_lanes(squares);
}

void xb_cpu_hpcg_update_residual(const void *variant, const xb_argument *arguments) {
    (void)variant;
    for_each_slice(update_residual, arguments, xb_unsigned_argument(arguments[5]));
}

static void update_direction(const xb_argument *arguments, unsigned row) {
    const unsigned iteration = xb_unsigned_argument(arguments[5]), goes_on = xb_unsigned_argument(arguments[6]);
    real *p = slice_at(arguments[0], row), *x = slice_at(arguments[1], row);
    const real *z = slice_at(arguments[2], row);
    if (iteration == 1) {
        memcpy(p, z, SLICE_ROWS * sizeof(scalar));
        return;
    }
    const scalar *scalars = arguments[3].buffer->handle, previous_rho = scalars[SCALAR_RHO + (iteration - 1) % 2];
    const scalar alpha = previous_rho / scalars[SCALAR_P_DOT_Q];
    const scalar beta = scalars[SCALAR_RHO + iteration % 2] / previous_rho;
    for (int i = 0; i < SLICE_VECTORS; i++) {
        x[i] += alpha * p[i];
        if (goes_on)
            p[i] = z[i] + beta * p[i];
    }
}

void xb_cpu_hpcg_update_direction(const void *variant, const xb_argument *arguments) {
    (void)variant;
    for_each_slice(update_direction, arguments, xb_unsigned_argument(arguments[4]));
}
