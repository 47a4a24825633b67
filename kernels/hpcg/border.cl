/* Adds the halo's terms, with a work item for each row on the border. */
#include "reduce.h"

#include "hpcg/border.h"

XB_KERNEL hpcg_border(XB_GLOBAL real *out, XB_GLOBAL real *r, XB_OUT(real) partials, XB_IN(real) values,
                      XB_IN(unsigned) columns, XB_IN(real) x, XB_IN(unsigned) partners, XB_IN(offset_t) rows,
                      xb_hpcg_halo_correction job) {
    XB_SHARED real scratch[GROUP_SIZE];
    const unsigned index = xb_group() * GROUP_SIZE + xb_item();
    const real term =
        index < job.rows ? add_halo_terms(out, r, values, columns, x, partners, &job, (unsigned)rows[index]) : 0;
    if (job.stage == PRODUCT)
        store_partial_sum(partials + job.first_partial + xb_group(), scratch, term);
}
