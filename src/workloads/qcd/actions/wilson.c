/* Wilson fermions. S = 1 - kappa^2 H_eo H_oe is not Hermitian, but M = g5 S is, so M and M^+ share their Dslashes. CG
   solves M M x = M g5 b. */
#include "workloads/qcd/actions/operator.h"

enum { TO_ODD, STORING, SUBTRACTING };

void xb_complete_wilson(xb_couplings *c) {
    c->diagonal = 1;
    c->hopping = -c->kappa * c->kappa;
    c->norm = 1 - 64 * c->hopping; /* |H| is at most 8 */
    c->root_of_condition = 3;
    c->largest_solution = 100;
    c->even_propagator = 1;
    c->odd_propagator = c->kappa;
}

xb_status xb_create_wilson(xb_operator *op, const xb_background *background, xb_error *error) {
    const bool has_term = op->base.layout.has_clover;
    const unsigned even_term = has_term ? TERM_ON_OWN : TERM_NONE;
    XB_TRY(xb_add_dslash(op, XB_ODD, EPILOGUE_STORE, has_term ? TERM_ON_SUM : TERM_NONE, background, error));
    XB_TRY(xb_add_dslash(op, XB_EVEN, op->is_for_bicgstab ? EPILOGUE_PRODUCT : EPILOGUE_MEASURE, even_term, background,
                         error));
    return xb_add_dslash(op, XB_EVEN, op->is_for_bicgstab ? EPILOGUE_RESIDUAL : EPILOGUE_SUBTRACT, even_term,
                         background, error);
}

xb_status xb_apply_wilson(const xb_operator *op, xb_application a, xb_error *error) {
    XB_TRY(xb_dslash_apply(&op->dslashes[TO_ODD], op->odd, a.in, NULL, error));
    return xb_finish_application(op, a.epilogue == op->dslashes[STORING].epilogue ? STORING : SUBTRACTING, op->odd,
                                 a.in, &a, error);
}

const xb_tiling_choice xb_wilson_tilings[XB_MAX_TILINGS] = {{64, 2, 1, 1, 256, 8, false},
                                                            {64, 4, 1, 1, 512, 8, false},
                                                            {32, 1, 1, 1, 640, 8, false},
                                                            {16, 2, 1, 1, 512, 8, false}};

const xb_action xb_wilson_action = {
    .name = "wilson",
    .id = ACTION_WILSON,
    .spins = SPINS_OF(ACTION_WILSON),
    .halo_depth = 1,
    .dslash_magnitude = 2,
    .uses_normal_equations = true,
    .has_persistent_kernel = true,
    .complete = xb_complete_wilson,
    .load = xb_load_gauge,
    .create = xb_create_wilson,
    .apply = xb_apply_wilson,
    .reference = xb_wilson_reference,
    .tilings_for_one = xb_wilson_tilings,
    .tilings_for_several = xb_wilson_tilings,
    .dslash_flops = 1320,
    .scratch_vectors = 2,
    .cg_work = {.dslashes = 4, .other_flops = 336, .vector_passes = 11, .host_dslashes = 12},
};
