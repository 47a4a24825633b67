/* Many small steps of a V-cycle in one launch, ordered by the tickets of grid_sync.h. A group loads its matrix entries,
   and only then waits for the step before. */
#include "grid_sync.h"
#include "hpcg/step.h"
#include "reduce.h"

/* NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): other work items fill the shared variables */
XB_KERNEL hpcg_persistent(XB_GLOBAL real *z, XB_GLOBAL real *r, XB_GLOBAL real *saved, XB_OUT(real) partials,
                          XB_IN(real) values, XB_IN(unsigned) columns, XB_IN(real) diagonal, XB_IN(unsigned) partners,
                          XB_IN(xb_hpcg_ticketed_step) steps, XB_GLOBAL unsigned *counters, unsigned step_count) {
    XB_SHARED real scratch[GROUP_SIZE];
    XB_SHARED unsigned shared_ticket, number;
    XB_SHARED xb_hpcg_ticketed_step ticketed;
    const unsigned first_ticket = xb_item() < step_count ? steps[xb_item()].first_ticket : 0;
    const unsigned end_ticket = xb_item() < step_count ? steps[xb_item()].end_ticket : 0;
    const unsigned ticket = draw_ticket(counters, &shared_ticket);
    if (first_ticket <= ticket && ticket < end_ticket) {
        number = xb_item();
        ticketed = steps[xb_item()];
    }
    xb_barrier();

    xb_hpcg_step step = ticketed.step;
    const unsigned place = place_of(&step, ticket - ticketed.first_ticket), index = place * GROUP_SIZE + xb_item();
    const bool has_row = index < step.rows;
    step_row s;
    load_step_row(&s, &step, has_row ? index : 0, step.pairs, values, columns, diagonal, partners);

    /* The first counter gives out the tickets, and the others count each step's finished groups. */
    XB_GLOBAL unsigned *earlier = counters + number * COUNTER_STRIDE, *own = earlier + COUNTER_STRIDE;
    wait_for_groups(earlier, ticketed.earlier_groups, number > 0);

    step = ticketed.step; /* loaded again, which frees its registers during the wait */
    real term = 0;
    if (has_row) {
        s.own.r = reads_r(&step) ? r[s.row] : 0;
        s.own.saved = reads_saved(&step) ? saved[s.row] : 0;
        term = finish_step_row(&s, &step, step.pairs, z, r, saved);
    }
    xb_global_barrier();
    if (xb_item() == 0 && finish_group(own, ticketed.end_ticket - ticketed.first_ticket)) {
        if (number > 0)
            *earlier = 0;
        if (number == step_count - 1)
            *counters = *own = 0;
    }
    if (ticketed.step.epilogue == EPILOGUE_DOT)
        store_partial_sum(partials + ticketed.step.first_partial + place, scratch, term);
}
/* NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult) */
