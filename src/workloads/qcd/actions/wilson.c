/* Wilson fermions. S = 1 - kappa^2 H_eo H_oe is not Hermitian, but M = g5 S is, so M and M^+ share their Dslashes. CG
   solves M M x = M g5 b. */
#include "workloads/qcd/actions/operator.h"

enum { TO_ODD, MEASURING, SUBTRACTING };

static xb_couplings read_keys(const xb_value *values) {
    const double kappa = values[0].real;
    return (xb_couplings){.diagonal = 1,
                          .hopping = -kappa * kappa,
                          .norm = pow(1 + 64 * pow(kappa, 2), 2), /* |H| is at most 8 */
                          .root_of_condition = 3,
                          .largest_solution = 100,
                          .even_propagator = 1,
                          .odd_propagator = kappa};
}

static xb_status create(xb_operator *op, const xb_gauge_field *gauge, xb_error *error) {
    XB_TRY(xb_add_dslash(op, XB_ODD, EPILOGUE_STORE, gauge, error));
    XB_TRY(xb_add_dslash(op, XB_EVEN, EPILOGUE_MEASURE, gauge, error));
    return xb_add_dslash(op, XB_EVEN, EPILOGUE_SUBTRACT, gauge, error);
}

static xb_status apply(const xb_operator *op, xb_application a, xb_error *error) {
    const xb_epilogue epilogue = xb_epilogue_of(op, a.in, a.scalars);
    XB_TRY(xb_dslash_apply(&op->dslashes[TO_ODD], op->odd, a.in, NULL, error));
    return xb_dslash_apply(&op->dslashes[a.is_dagger ? SUBTRACTING : MEASURING], a.out, op->odd, &epilogue, error);
}

static const xb_tiling_choice tilings[XB_MAX_TILINGS] = {
    {64, 2, 1, 1, 256, 8}, {64, 4, 1, 1, 512, 8}, {32, 1, 1, 1, 640, 8}, {16, 2, 1, 1, 512, 8}};

const xb_action xb_wilson_action = {
    .name = "wilson",
    .id = ACTION_WILSON,
    .spins = SPINS_OF(ACTION_WILSON),
    .halo_depth = 1,
    .fifth_extent = 1,
    .dslash_magnitude = 2,
    .uses_normal_equations = true,
    .read_keys = read_keys,
    .source = xb_times_gamma5,
    .create = create,
    .apply = apply,
    .reference = xb_wilson_reference,
    .tilings_for_one = tilings,
    .tilings_for_several = tilings,
    .work = {1320, .dslashes = 4, .other_flops = 336, .vector_passes = 11, .scratch_vectors = 2, .host_dslashes = 12},
};
