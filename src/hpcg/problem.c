#include "hpcg/problem.h"

const char *const xb_hpcg_phase_observables[XB_PHASES] = {"ddot_seconds", "waxpby_seconds", "spmv_seconds",
                                                          "mg_seconds"};

/* Found by a search for the fewest iterations. The natural order of the classes needs a third more. */
const unsigned char xb_hpcg_parities[XB_HPCG_LEVELS][XB_HPCG_COLOURS] = {
    {7, 3, 4, 5, 6, 1, 2, 0}, {7, 3, 4, 5, 2, 1, 6, 0}, {7, 3, 4, 5, 2, 1, 6, 0}, {7, 3, 4, 5, 2, 1, 6, 0}};
