/* One step of a V-cycle, with a work item for each row. PAIRS is the step's number of pairs. */
#include "hpcg/products.h"
#include "hpcg/relax.h"
#include "reduce.h"

/* Returns the row's term of r . z. */
XB_FUNCTION real sweep_row(const xb_hpcg_step *step, unsigned index, XB_GLOBAL real *z, XB_GLOBAL real *r,
                           XB_GLOBAL real *saved, const XB_GLOBAL real *values, const XB_GLOBAL unsigned *columns,
                           const XB_GLOBAL real *diagonal, const XB_GLOBAL unsigned *partners) {
    const unsigned row = step->first_row + index;
    const bool has_partner = step->stage == RESTRICT || step->then == THEN_PROLONG;
    const unsigned partner = has_partner ? partners[step->first_partner + index] : NO_ROW;
    row_values own = {load_real_once(diagonal + row), reads_r(step) ? load_real_once(r + row) : 0,
                      reads_z(step) ? z[row] : 0, reads_saved(step) ? load_real_once(saved + row) : 0};
    real sums[2] = {0, 0};
    add_products(sums, values, columns, z, row, step->first_pair, PAIRS, step->lower_pairs);
    relax(step, &own, sums[0], sums[1]);
    if (writes_z(step))
        z[row] = own.z;
    if (writes_saved(step))
        saved[row] = own.saved;
    if (partner != NO_ROW && step->stage == RESTRICT)
        r[partner] = own.r;
    else if (partner != NO_ROW)
        z[partner] = own.z;
    return own.r * own.z;
}

XB_KERNEL hpcg_sweep(XB_OUT(real) z, XB_OUT(real) r, XB_OUT(real) saved, XB_OUT(real) partials, XB_IN(real) values,
                     XB_IN(unsigned) columns, XB_IN(real) diagonal, XB_IN(unsigned) partners, xb_hpcg_step step) {
    XB_SHARED real scratch[GROUP_SIZE];
    const unsigned group = step.descending ? (step.rows - 1) / GROUP_SIZE - xb_group() : xb_group();
    const unsigned index = group * GROUP_SIZE + xb_item();
    const real term = index < step.rows ? sweep_row(&step, index, z, r, saved, values, columns, diagonal, partners) : 0;
    if (step.then == THEN_DOT)
        store_partial_sum(partials + step.first_partial + group, scratch, term);
}
