/* Moebius domain-wall fermions, with S = 1 - H_eo K H_oe K / 4. K commutes with g5, so M = g5 S and
   M^+ = g5 (1 - K^+ H_eo K^+ H_oe / 4) both take the plain H. */
#include "workloads/qcd/actions/mobius_reference.h"
#include "workloads/qcd/actions/operator.h"

enum { TO_ODD, MEASURING, DAGGER_TO_ODD, SUBTRACTING };

static xb_status check(const xb_couplings *c, xb_error *error) {
    if (c->ls % 2 != 0)
        return XB_FAIL(error, XB_BAD_INPUT, "`ls` is %u, and must be even: use %u or %u", c->ls, c->ls - 1, c->ls + 1);
    return c->b5 > c->c5
               ? XB_OK
               : XB_FAIL(error, XB_BAD_INPUT, "`b5` is %g, and must be more than `c5`, which is %g", c->b5, c->c5);
}

static void complete(xb_couplings *c) {
    c->diagonal = 1;
    c->hopping = -0.25;
    c->norm = 1 + 16 * pow(xb_bound_on_fifth(c), 2);
    c->root_of_condition = 10;
    c->largest_solution = 100;
}

static xb_status load(xb_dslash *dslash, const xb_background *background, xb_error *error) {
    const xb_couplings *c = &background->couplings;
    const double u = c->b5 * (4 - c->m5) + 1, rho = (1 - c->c5 * (4 - c->m5)) / u;
    const double k[FIFTH_REALS] = {[FIFTH_RHO] = rho,
                                   [FIFTH_CLOSURE] = -c->mass / (1 + c->mass * pow(rho, c->ls)),
                                   [FIFTH_ON_OWN] = c->b5 / (2 * u),
                                   [FIFTH_ON_EARLIER] = (c->b5 * rho + c->c5) / (2 * u)};
    XB_TRY(xb_load_gauge(dslash, background, error));
    return xb_load_reals(dslash, k, FIFTH_REALS, error);
}

static xb_status create(xb_operator *op, const xb_background *background, xb_error *error) {
    XB_TRY(xb_add_dslash(op, XB_ODD, EPILOGUE_STORE, TERM_ON_SUM, background, error));
    XB_TRY(xb_add_dslash(op, XB_EVEN, EPILOGUE_MEASURE, TERM_NONE, background, error));
    XB_TRY(xb_add_dslash(op, XB_ODD, EPILOGUE_STORE, TERM_DAGGER_ON_SUM, background, error));
    XB_TRY(xb_add_dslash(op, XB_EVEN, EPILOGUE_SUBTRACT, TERM_DAGGER_ON_SUM, background, error));
    op->fifth.dslash = &op->dslashes[TO_ODD];
    return xb_build_fifth(&op->fifth, false, error);
}

static xb_status apply(const xb_operator *op, xb_application a, xb_error *error) {
    const bool is_dagger = a.epilogue == EPILOGUE_SUBTRACT;
    XB_TRY(xb_dslash_apply(&op->dslashes[is_dagger ? DAGGER_TO_ODD : TO_ODD], op->odd, is_dagger ? a.in : op->prepared,
                           NULL, error));
    return xb_finish_application(op, is_dagger ? SUBTRACTING : MEASURING, op->odd, a.in, &a, error);
}

/* A group holds the whole fifth dimension of its sites, so that they share each link in the first-level cache. */
static const xb_tiling_choice tilings[XB_MAX_TILINGS] = {{64, 2, 1, 1, 256, 8, false}, {64, 2, 1, 1, 640, 8, false},
                                                         {64, 1, 1, 1, 640, 8, false}, {8, 1, 1, 1, 640, 8, false},
                                                         {8, 1, 1, 1, 384, 8, false},  {8, 1, 2, 1, 640, 8, false}};

const xb_action xb_mobius_action = {
    .name = "mobius",
    .id = ACTION_MOBIUS,
    .spins = SPINS_OF(ACTION_MOBIUS),
    .halo_depth = 1,
    .dslash_magnitude = 2,
    .uses_normal_equations = true,
    .check = check,
    .complete = complete,
    .load = load,
    .create = create,
    .apply = apply,
    .reference = xb_wilson_reference,
    .site_term = xb_fifth_reference,
    .point_source = xb_mobius_point_source,
    .propagators = xb_mobius_propagators,
    .tilings_for_one = tilings,
    .tilings_for_several = tilings,
    .dslash_flops = 1452,
    .scratch_vectors = 3,
    .cg_work = {.dslashes = 4, .other_flops = 336, .vector_passes = 12, .host_dslashes = 12},
};
