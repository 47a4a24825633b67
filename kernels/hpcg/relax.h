/* Symmetric Gauss-Seidel for one row, on GPUs and the cpu backend. A = L + D + U in colour order; `lower` and `upper`
   are the row's products with z over the slots that the step reads. Saved sums spare passes over the matrix:

     FORWARD_FROM_ZERO    z = (r - L z) / d             also any forward sweep's last colour, which has no U
     BACKWARD_FROM_ZERO   saved = U z;  z -= saved / d
     RESTRICT             coarse r = r - L z - d z      on the last colour, which holds the coarse points
     SAVE_UPPER           saved = U z                   to start from a given z
     FORWARD              z = (r - L z - saved - U' z) / d;  saved = r - L z
     BACKWARD             z = (saved - U z) / d

   Prolongation puts the correction alone in the last colour's z. So with U' as U's columns of that colour,
   saved + U' z is U times the corrected vector.

   A halo is zero in the first sweep, and frozen in the second. In between, the halo's terms that U' does not cover are
   added to `saved`, and the corrections to the halo's points of the last colour. */
#ifndef XB_HPCG_RELAX_H
#define XB_HPCG_RELAX_H

#include "hpcg/tables.h"

typedef struct {
    real d, r, z, saved;
} row_values;

XB_FUNCTION bool reads_r(const xb_hpcg_step *step) {
    return step->stage == FORWARD_FROM_ZERO || step->stage == RESTRICT || step->stage == FORWARD ||
           step->epilogue == EPILOGUE_DOT;
}

XB_FUNCTION bool reads_z(const xb_hpcg_step *step) {
    return step->stage == BACKWARD_FROM_ZERO || step->stage == RESTRICT;
}

XB_FUNCTION bool reads_saved(const xb_hpcg_step *step) {
    return step->stage == FORWARD || step->stage == BACKWARD;
}

XB_FUNCTION bool writes_z(const xb_hpcg_step *step) {
    return step->stage != RESTRICT && step->stage != SAVE_UPPER;
}

XB_FUNCTION bool writes_saved(const xb_hpcg_step *step) {
    return step->stage == BACKWARD_FROM_ZERO || step->stage == SAVE_UPPER || step->stage == FORWARD;
}

/* RESTRICT leaves the residual in r. */
XB_FUNCTION void relax(const xb_hpcg_step *step, row_values *row, real lower, real upper) {
    if (step->stage == FORWARD_FROM_ZERO) {
        row->z = (row->r - lower) / row->d;
    } else if (step->stage == BACKWARD_FROM_ZERO) {
        row->z -= upper / row->d;
        row->saved = upper;
    } else if (step->stage == RESTRICT) {
        row->r -= lower + row->d * row->z;
    } else if (step->stage == SAVE_UPPER) {
        row->saved = upper;
    } else if (step->stage == FORWARD) {
        row->z = (row->r - lower - row->saved - upper) / row->d;
        row->saved = row->r - lower;
    } else {
        row->z = (row->saved - upper) / row->d;
    }
}

#endif
