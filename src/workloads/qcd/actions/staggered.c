/* One-link staggered fermions. S = m^2 - D_eo D_oe / 4 is positive: it is M^+ M for M p = (m p, D_oe p / 2), of
   which only the odd part is stored. */
#include "workloads/qcd/actions/operator.h"

enum { TO_ODD, TO_EVEN };

static xb_couplings read_keys(const xb_value *values) {
    const double mass = values[0].real;
    return (xb_couplings){.diagonal = mass * mass,
                          .hopping = -0.25,
                          .norm = pow(mass, 2) + 16, /* |D| is at most 8 */
                          .root_of_condition = 1 + 2.6 / mass,
                          .largest_solution = pow(mass, -2),
                          .even_propagator = mass,
                          .odd_propagator = 0.5};
}

static xb_status create(xb_operator *op, const xb_gauge_field *gauge, xb_error *error) {
    XB_TRY(xb_add_dslash(op, XB_ODD, EPILOGUE_MEASURE, gauge, error));
    return xb_add_dslash(op, XB_EVEN, EPILOGUE_SUBTRACT, gauge, error);
}

static xb_status apply(const xb_operator *op, xb_application a, xb_error *error) {
    const xb_epilogue epilogue = xb_epilogue_of(op, a.is_dagger ? a.p : a.in, a.scalars);
    return xb_dslash_apply(&op->dslashes[a.is_dagger ? TO_EVEN : TO_ODD], a.out, a.in, &epilogue, error);
}

/* One vector is bound by streaming its links; with several, the reuse of neighbours counts. */
static const xb_tiling_choice for_one[XB_MAX_TILINGS] = {{64, 1, 1, 1, 256, 0},   {128, 1, 1, 1, 512, 0},
                                                         {32, 1, 1, 1, 256, 0},   {32, 2, 2, 1, 256, 0},
                                                         {128, 1, 1, 1, 1024, 0}, {256, 1, 1, 1, 256, 0}};
static const xb_tiling_choice for_several[XB_MAX_TILINGS] = {{16, 2, 1, 4, 512, 8}, {32, 2, 2, 4, 512, 0},
                                                             {16, 2, 2, 4, 512, 0}, {32, 2, 1, 4, 512, 0},
                                                             {32, 1, 1, 4, 512, 0}, {16, 1, 1, 4, 512, 8}};

const xb_action xb_staggered_action = {
    .name = "staggered",
    .id = ACTION_STAGGERED,
    .spins = SPINS_OF(ACTION_STAGGERED),
    .halo_depth = 1,
    .fifth_extent = 1,
    .dslash_magnitude = 1,
    .read_keys = read_keys,
    .create = create,
    .apply = apply,
    .reference = xb_staggered_reference,
    .tilings_for_one = for_one,
    .tilings_for_several = for_several,
    .work = {570, .dslashes = 2, .other_flops = 72, .vector_passes = 6, .scratch_vectors = 1, .host_dslashes = 4},
};
