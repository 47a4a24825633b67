/* The halo's part of a row's product, on GPUs and the cpu backend. While a halo is on its way it holds zeros, and all
   rows are computed without it. This then adds what the rows on the border have missed. */
#ifndef XB_HPCG_BORDER_H
#define XB_HPCG_BORDER_H

#include "hpcg/rows.h"

/* `out` is y, or the saved sums. Returns the row's further term of x . y. */
XB_FUNCTION double add_halo_terms(XB_GLOBAL double *out, XB_GLOBAL double *r, const XB_GLOBAL double *values,
                                  const XB_GLOBAL unsigned *columns, const XB_GLOBAL double *x,
                                  const XB_GLOBAL unsigned *partners, const xb_hpcg_halo_correction *job,
                                  unsigned row) {
    const unsigned colour = (row - job->first_row) / job->colour_rows;
    double sum = 0;
    for (unsigned slot = 2 * (job->first_pairs >> 4 * colour & 15); slot < ROW_SLOTS; slot++) {
        const offset_t entry = entry_offset(row, slot, job->packed_slots);
        if (columns[entry] >= job->first_halo)
            sum += values[entry] * x[columns[entry]];
    }
    if (job->stage == RESTRICT && colour == COLOURS - 1)
        r[partners[job->first_partner + (row - job->first_row) % job->colour_rows]] -= sum;
    else
        out[row] += sum;
    return job->stage == PRODUCT ? x[row] * sum : 0;
}

#endif
