/* CG's vector updates, as in kernels/hpcg/update.cl. */
#include "workloads/hpcg/simd/slices.h"

typedef void slice_update(const xb_argument *arguments, unsigned row);

XB_FUNCTION void for_each_slice(slice_update *update, const xb_argument *arguments, xb_argument rows) {
    const unsigned slices = XB_VALUE(unsigned, rows) / COLOURS / SLICE_ROWS;
#pragma omp parallel if (WORTH_THREADS(slices))
    for (unsigned colour = 0; colour < COLOURS; colour++) {
        const slice_range own = own_slices(slices);
        for (unsigned slice = own.first; slice < own.end; slice++)
            update(arguments, (colour * slices + slice) * SLICE_ROWS);
    }
}

static void clear(const xb_argument *arguments, unsigned row) {
    const xb_hpcg_clear_arguments *a = XB_NAMED(xb_hpcg_clear_arguments, arguments);
    memset(slice_at(a->x, XB_VALUE(unsigned, a->first_row) + row), 0, SLICE_ROWS * sizeof(scalar));
}

void xb_cpu_hpcg_clear(const void *variant, const xb_argument *arguments) {
    (void)variant;
    for_each_slice(clear, arguments, XB_NAMED(xb_hpcg_clear_arguments, arguments)->rows);
}

static void update_residual(const xb_argument *arguments, unsigned row) {
    const xb_hpcg_residual_arguments *a = XB_NAMED(xb_hpcg_residual_arguments, arguments);
    const unsigned iteration = XB_VALUE(unsigned, a->iteration);
    scalar *partials = xb_address(a->partials);
    const scalar *scalars = xb_address(a->scalars);
    const scalar alpha = iteration == 0 ? 1 : scalars[SCALAR_RHO + iteration % 2] / scalars[SCALAR_P_DOT_Q];
    real *r = slice_at(a->r, row), squares = {0};
    const real *from = iteration == 0 ? slice_at(a->b, row) : r, *q = slice_at(a->q, row);
    for (int i = 0; i < SLICE_VECTORS; i++) {
        r[i] = from[i] - alpha * q[i];
        squares += r[i] * r[i];
    }
    partials[row / SLICE_ROWS] = sum_of_lanes(squares);
}

void xb_cpu_hpcg_update_residual(const void *variant, const xb_argument *arguments) {
    (void)variant;
    for_each_slice(update_residual, arguments, XB_NAMED(xb_hpcg_residual_arguments, arguments)->rows);
}

static void update_direction(const xb_argument *arguments, unsigned row) {
    const xb_hpcg_direction_arguments *a = XB_NAMED(xb_hpcg_direction_arguments, arguments);
    const unsigned iteration = XB_VALUE(unsigned, a->iteration), updates_p = XB_VALUE(unsigned, a->updates_p);
    real *p = slice_at(a->p, row), *x = slice_at(a->x, row);
    const real *z = slice_at(a->z, row);
    if (iteration == 1) {
        memcpy(p, z, SLICE_ROWS * sizeof(scalar));
        return;
    }
    const scalar *scalars = xb_address(a->scalars), previous_rho = scalars[SCALAR_RHO + (iteration - 1) % 2];
    const scalar alpha = previous_rho / scalars[SCALAR_P_DOT_Q];
    const scalar beta = scalars[SCALAR_RHO + iteration % 2] / previous_rho;
    for (int i = 0; i < SLICE_VECTORS; i++) {
        x[i] += alpha * p[i];
        if (updates_p)
            p[i] = z[i] + beta * p[i];
    }
}

void xb_cpu_hpcg_update_direction(const void *variant, const xb_argument *arguments) {
    (void)variant;
    for_each_slice(update_direction, arguments, XB_NAMED(xb_hpcg_direction_arguments, arguments)->rows);
}
