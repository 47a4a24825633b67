/* One step of a V-cycle, with a work item for each row. PAIRS is the step's number of pairs. */
#include "hpcg/step.h"
#include "reduce.h"

XB_KERNEL hpcg_sweep(XB_OUT(real) z, XB_OUT(real) r, XB_OUT(real) saved, XB_OUT(real) partials, XB_IN(real) values,
                     XB_IN(unsigned) columns, XB_IN(real) diagonal, XB_IN(unsigned) partners, xb_hpcg_step step) {
    XB_SHARED real scratch[GROUP_SIZE];
    const unsigned place = place_of(&step, xb_group()), index = place * GROUP_SIZE + xb_item();
    real term = 0;
    if (index < step.rows) {
        step_row s;
        load_step_row(&s, &step, index, PAIRS, values, columns, diagonal, partners);
        s.own.r = reads_r(&step) ? load_real_once(r + s.row) : 0;
        s.own.saved = reads_saved(&step) ? load_real_once(saved + s.row) : 0;
        term = finish_step_row(&s, &step, PAIRS, z, r, saved);
    }
    if (step.epilogue == EPILOGUE_DOT)
        store_partial_sum(partials + step.first_partial + place, scratch, term);
}
