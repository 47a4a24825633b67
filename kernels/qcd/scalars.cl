/* Finishes a sum and advances CG's scalars, with a group for each vector. */
#include "bits.h"
#include "qcd/recurrence.h"
#include "reduce.h"

XB_KERNEL qcd_scalars(XB_OUT(real) scalars, XB_IN(real) partials, unsigned count, unsigned meaning) {
    XB_SHARED real scratch[GROUP_SIZE];
    const real sum = group_sum(scratch, own_partials(partials + (offset_t)xb_group() * count, count));
    if (xb_item() == 0)
        take_sum(scalars, xb_group(), meaning, sum);
}
