/* One-link staggered fermions. S = m^2 - D_eo D_oe / 4 is positive: it is M^+ M for M p = (m p, D_oe p / 2), of
   which only the odd part is stored. */
#include "workloads/qcd/actions/operator.h"

enum { TO_ODD, TO_EVEN };

void xb_complete_staggered(xb_couplings *c) {
    c->diagonal = c->mass * c->mass;
    c->hopping = -0.25;
    c->norm = c->diagonal + 16; /* |D| is at most 8 */
    c->root_of_condition = 1 + 2.6 / c->mass;
    c->largest_solution = 1 / c->diagonal;
    c->even_propagator = c->mass;
    c->odd_propagator = 0.5;
}

xb_status xb_create_staggered(xb_operator *op, const xb_background *background, xb_error *error) {
    XB_TRY(xb_add_dslash(op, XB_ODD, EPILOGUE_MEASURE, TERM_NONE, background, error));
    return xb_add_dslash(op, XB_EVEN, EPILOGUE_SUBTRACT, TERM_NONE, background, error);
}

xb_status xb_apply_staggered(const xb_operator *op, xb_application a, xb_error *error) {
    const bool is_dagger = a.epilogue == EPILOGUE_SUBTRACT;
    return xb_finish_application(op, is_dagger ? TO_EVEN : TO_ODD, a.in, is_dagger ? a.other : a.in, &a, error);
}

/* One vector is bound by streaming its links; with several, the reuse of neighbours counts. */
const xb_tiling_choice xb_staggered_tilings_for_one[XB_MAX_TILINGS] = {
    {64, 1, 1, 1, 256, 0, false}, {128, 1, 1, 1, 512, 0, false},  {32, 1, 1, 1, 256, 0, false},
    {32, 2, 2, 1, 256, 0, false}, {128, 1, 1, 1, 1024, 0, false}, {256, 1, 1, 1, 256, 0, false}};
const xb_tiling_choice xb_staggered_tilings_for_several[XB_MAX_TILINGS] = {
    {16, 2, 1, 4, 512, 8, false}, {32, 2, 2, 4, 512, 0, true},  {16, 2, 2, 4, 512, 0, false},
    {32, 2, 1, 4, 512, 8, true},  {32, 1, 1, 4, 512, 0, false}, {16, 1, 1, 4, 512, 8, false}};

const xb_action xb_staggered_action = {
    .name = "staggered",
    .id = ACTION_STAGGERED,
    .spins = SPINS_OF(ACTION_STAGGERED),
    .halo_depth = 1,
    .dslash_magnitude = 1,
    .has_persistent_kernel = true,
    .complete = xb_complete_staggered,
    .load = xb_load_gauge,
    .create = xb_create_staggered,
    .apply = xb_apply_staggered,
    .reference = xb_staggered_reference,
    .tilings_for_one = xb_staggered_tilings_for_one,
    .tilings_for_several = xb_staggered_tilings_for_several,
    .dslash_flops = 570,
    .scratch_vectors = 1,
    .cg_work = {.dslashes = 2, .other_flops = 72, .vector_passes = 6, .host_dslashes = 4},
};
