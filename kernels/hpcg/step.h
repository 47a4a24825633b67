/* A work item's part in one step of a V-cycle: first what no step changes, then the rest. */
#ifndef XB_HPCG_STEP_H
#define XB_HPCG_STEP_H

#include "hpcg/products.h"
#include "hpcg/relax.h"

typedef struct {
    row_entries entries;
    row_values own;
    unsigned row, partner;
} step_row;

/* Where in the step's rows a group works, in groups. */
XB_FUNCTION unsigned place_of(const xb_hpcg_step *step, unsigned group) {
    return step->descending ? (step->rows - 1) / GROUP_SIZE - group : group;
}

XB_FUNCTION void load_step_row(step_row *s, const xb_hpcg_step *step, unsigned index, unsigned pairs,
                               const XB_GLOBAL real *values, const XB_GLOBAL unsigned *columns,
                               const XB_GLOBAL real *diagonal, const XB_GLOBAL unsigned *partners) {
    const bool has_partner = step->stage == RESTRICT || step->epilogue == EPILOGUE_PROLONG;
    s->row = step->first_row + index;
    s->partner = has_partner ? partners[step->first_partner + index] : NO_ROW;
    s->own.d = load_real_once(diagonal + s->row);
    load_entries(&s->entries, values, columns, s->row, step->first_pair, pairs);
}

/* The caller has loaded own.r and own.saved. Returns the row's term of r . z. */
XB_FUNCTION real finish_step_row(step_row *s, const xb_hpcg_step *step, unsigned pairs, XB_GLOBAL real *z,
                                 XB_GLOBAL real *r, XB_GLOBAL real *saved) {
    real sums[2] = {0, 0};
    s->own.z = reads_z(step) ? z[s->row] : 0;
    add_products(sums, &s->entries, z, pairs, step->lower_pairs);
    relax(step, &s->own, sums[0], sums[1]);
    if (writes_z(step))
        z[s->row] = s->own.z;
    if (writes_saved(step))
        saved[s->row] = s->own.saved;
    if (s->partner != NO_ROW && step->stage == RESTRICT)
        r[s->partner] = s->own.r;
    else if (s->partner != NO_ROW)
        z[s->partner] = s->own.z;
    return s->own.r * s->own.z;
}

#endif
