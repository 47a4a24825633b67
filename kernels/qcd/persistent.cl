/* Many iterations of CG on one vector in one launch, for a lattice so small that launches would set the pace. The
   tickets of grid_sync.h give each group a step of an iteration and a share of the sites. */
#include "qcd/stencil.h"

#include "grid_sync.h"
#include "qcd/epilogue.h"
#include "qcd/recurrence.h"
#include "reduce.h"

#define PERSISTENT_STEPS PERSISTENT_STEPS_OF(ACTION)
#define MEASURING (IS_STAGGERED ? 0 : 1)
#define SUBTRACTING (PERSISTENT_STEPS - 2)
#define UPDATING (PERSISTENT_STEPS - 1)

typedef struct {
    XB_GLOBAL real *x, *p, *r, *odd, *even; /* `even` is p for staggered fermions */
    real diagonal, hopping;
} operands;

/* `sum` is the step's Dslash, and `factor` alpha or beta. Returns the site's share of the step's sum. */
XB_FUNCTION real finish_site(const operands *o, unsigned step, unsigned site, const colour_vector *sum, real factor,
                             const XB_GLOBAL real *scalars) {
    colour_vector own[SPINS], result[SPINS];
    real share = 0;
    if (step == MEASURING) {
        load_spinor(own, o->p, site, 0, FIXED_POINT);
        share = measure_site(result, own, sum, o->diagonal, o->hopping, ACTION);
        store_spinor(IS_STAGGERED ? o->odd : o->even, site, 0, result, FIXED_POINT);
    } else if (step == SUBTRACTING) {
        load_spinor(own, o->even, site, 0, FIXED_POINT);
        load_spinor(result, o->r, site, 0, 0);
        share = subtract_at_site(result, factor, own, sum, o->diagonal, o->hopping, ACTION);
        store_spinor(o->r, site, 0, result, 0);
    } else if (step != UPDATING) {
        store_spinor(o->odd, site, 0, sum, FIXED_POINT);
    } else if (scalars[CG_MOVES] != 0) {
        colour_vector x[SPINS];
        load_spinor(own, o->p, site, 0, FIXED_POINT);
        load_spinor(x, o->x, site, 0, 0);
        load_spinor(result, o->r, site, 0, 0);
        add_scaled(x, scalars[CG_ALPHA], own, SPINS);
        add_scaled(result, factor, own, SPINS);
        store_spinor(o->x, site, 0, x, 0);
        store_spinor(o->p, site, 0, result, FIXED_POINT);
    }
    return share;
}

XB_KERNEL qcd_persistent(XB_GLOBAL real *x, XB_GLOBAL real *p, XB_GLOBAL real *r, XB_GLOBAL real *odd,
                         XB_GLOBAL real *even, XB_IN(real) links_to_odd, XB_IN(real) links_to_even,
                         XB_GLOBAL real *partials, XB_GLOBAL real *scalars, XB_GLOBAL unsigned *counters, real diagonal,
                         real hopping, unsigned tickets) {
    XB_SHARED real earlier_scratch[GROUP_SIZE], scratch[GROUP_SIZE];
    XB_SHARED unsigned shared_ticket;
    const unsigned ticket = draw_ticket(counters, &shared_ticket);
    const unsigned group = ticket % GROUPS, earlier_tickets = ticket - group, step = ticket / GROUPS % PERSISTENT_STEPS;
    const unsigned to_odd = step % 2 == 0;
    const XB_GLOBAL real *links = to_odd ? links_to_odd : links_to_even;
    site_t site;
    const int inside = locate_site(&site, group, to_odd);

    XB_GLOBAL unsigned *finished = counters + PERSISTENT_COUNTER_STRIDE;
    wait_for_groups(finished, earlier_tickets, true);

    /* The partial sums of r . r follow those of p . A p, and every group adds them up for itself. */
    const real earlier_share =
        own_partials(partials + (step == UPDATING ? GROUPS : 0), step >= SUBTRACTING ? GROUPS : 0);
    colour_vector sum[SPINS];
    clear_spinor(sum, SPINS);
    if (inside && step != UPDATING)
        sum_hops(sum, &site, links, step == 0 ? p : to_odd ? even : odd, odd); /* it has no ghosts */
    const real earlier_sum = sum_for_all(earlier_scratch, earlier_share);
    const real factor = step == SUBTRACTING ? find_alpha(scalars, earlier_sum)
                        : step == UPDATING  ? find_beta(scalars, earlier_sum)
                                            : 0;
    const operands o = {x, p, r, odd, even, diagonal, hopping};
    const real own_sum = group_sum(scratch, inside ? finish_site(&o, step, site.index, sum, factor, scalars) : 0);
    xb_global_barrier();
    if (xb_item() != 0)
        return;
    if (step == MEASURING || step == SUBTRACTING)
        partials[(step == SUBTRACTING ? GROUPS : 0) + group] = own_sum;
    if (group == 0 && step == SUBTRACTING)
        keep_alpha(scalars, factor);
    if (group == 0 && step == UPDATING)
        keep_beta(scalars, earlier_sum, factor);
    if (finish_group(finished, tickets))
        *counters = *finished = 0;
}
