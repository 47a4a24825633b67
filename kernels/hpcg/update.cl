/* CG's vector updates, two rows to a work item. Their factors are quotients of scalars that stay on the device. */
#include "hpcg/tables.h"
#include "memory.h"
#include "reduce.h"

XB_FUNCTION unsigned own_row(void) {
    return 2 * (xb_group() * GROUP_SIZE + xb_item());
}

XB_KERNEL hpcg_clear(XB_OUT(real) x, unsigned first_row, unsigned rows) {
    const real zeros[2] = {0, 0};
    if (own_row() < rows)
        store_reals(x + first_row + own_row(), zeros, 2);
}

/* r -= alpha q or, at the start, r = b - q; and the partial sums of r . r. */
XB_KERNEL hpcg_update_residual(XB_OUT(real) r, XB_OUT(real) partials, XB_IN(real) b, XB_IN(real) q, XB_IN(real) scalars,
                               unsigned rows, unsigned iteration) {
    XB_SHARED real scratch[GROUP_SIZE];
    const unsigned row = own_row();
    real square = 0;
    if (row < rows) {
        real residual[2], change[2];
        load_reals(residual, iteration == 0 ? b + row : r + row, 2);
        load_reals(change, q + row, 2);
        const real alpha = iteration == 0 ? 1 : scalars[SCALAR_RHO + iteration % 2] / scalars[SCALAR_P_DOT_Q];
        residual[0] -= alpha * change[0], residual[1] -= alpha * change[1];
        store_reals(r + row, residual, 2);
        square = residual[0] * residual[0] + residual[1] * residual[1];
    }
    store_partial_sum(partials + xb_group(), scratch, square);
}

/* The previous iteration's x += alpha p, which waits until p is read anyway; then, if `updates_p`, p = z + beta p. */
XB_KERNEL hpcg_update_direction(XB_OUT(real) p, XB_OUT(real) x, XB_IN(real) z, XB_IN(real) scalars, unsigned rows,
                                unsigned iteration, unsigned updates_p) {
    const unsigned row = own_row();
    if (row >= rows)
        return;
    real direction[2] = {0, 0};
    if (updates_p)
        load_reals(direction, z + row, 2);
    if (iteration > 1) {
        real previous[2], solution[2];
        load_reals(previous, p + row, 2);
        load_reals(solution, x + row, 2);
        const real previous_rho = scalars[SCALAR_RHO + (iteration - 1) % 2];
        const real alpha = previous_rho / scalars[SCALAR_P_DOT_Q];
        const real beta = scalars[SCALAR_RHO + iteration % 2] / previous_rho;
        solution[0] += alpha * previous[0], solution[1] += alpha * previous[1];
        direction[0] += beta * previous[0], direction[1] += beta * previous[1];
        store_reals(x + row, solution, 2);
    }
    if (updates_p)
        store_reals(p + row, direction, 2);
}
