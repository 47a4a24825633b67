/* A fermion action: all that solvers, checks and benchmarks know of one.

   With the odd sites eliminated, the fermion matrix is S = diagonal + hopping H_eo H_oe, where H is the Dslash. CG
   inverts A = M^+ M, which is S itself if that is positive, and otherwise S^+ S. */
#ifndef XB_QCD_ACTIONS_ACTION_H
#define XB_QCD_ACTIONS_ACTION_H

#include "workloads/qcd/actions/tiling.h"
#include "workloads/qcd/lattice/fields.h"

/* What the values of an action's keys come to. */
typedef struct {
    double diagonal, hopping;
    double norm;                                /* a bound on |A| */
    double root_of_condition, largest_solution; /* rough guesses for a hot field and a source near 1 */
    double even_propagator, odd_propagator;     /* the propagator is these times x and H_oe x, up to a sign */
} xb_couplings;

/* out = M in, leaving the partial sums of |M in|^2. Or with the dagger, where `in` is M p: out -= alpha M^+ in, leaving
   those of |out|^2. Both sums are epilogues of the last Dslash, and take no pass over memory. */
typedef struct {
    bool is_dagger;
    const xb_buffer *out, *in;
    const xb_buffer *p, *scalars; /* for the dagger; the scalars hold alpha */
} xb_application;

typedef struct {
    const xb_lattice *lattice;
    const xb_gauge_field *gauge;
    unsigned vectors;
    bool is_dagger; /* asked only of actions that use the normal equations */
} xb_reference;

/* Gives all colour vectors of the Dslash of f at the site. */
typedef void xb_host_dslash(const xb_reference *reference, const xb_vector_field *f, uint64_t site, xb_colour *result);
xb_host_dslash xb_staggered_reference, xb_wilson_reference;

typedef struct xb_operator xb_operator;

typedef struct xb_action {
    const char *name;
    unsigned id; /* ACTION in the kernels */
    unsigned spins, halo_depth;
    unsigned fifth_extent;      /* a vector's 4-d spinors at a site, which are stored as so many vectors */
    double dslash_magnitude;    /* of each term in a Dslash, for links and spinors near 1 */
    bool uses_normal_equations; /* then CG's right-hand side is M times the source */
    xb_couplings (*read_keys)(const xb_value *values);
    xb_vector_field (*source)(const xb_vector_field *b); /* what the device is given for b; NULL for b itself */
    xb_status (*create)(xb_operator *op, const xb_gauge_field *gauge, xb_error *error);
    xb_status (*apply)(const xb_operator *op, xb_application application, xb_error *error);
    xb_host_dslash *reference;
    const xb_tiling_choice *tilings_for_one, *tilings_for_several; /* by the number of vectors */
    /* Flops are for one site of a vector. All but the first count an iteration of CG. */
    struct {
        uint64_t dslash_flops, dslashes, other_flops;
        uint64_t vector_passes;   /* reads and writes of vectors in the storage precision */
        uint64_t scratch_vectors; /* 2 if M p has an even part to be stored, else 1 */
        uint64_t host_dslashes;   /* that the checks of a case apply to each vector */
    } work;
} xb_action;

extern const xb_action xb_staggered_action, xb_wilson_action;

/* Each action's own keys, in the order that read_keys expects. */
#define XB_STAGGERED_KEYS                                                                                              \
    { "mass", "0.05", "m in M = m + D / 2", xb_parse_real, .min_real = 1e-6, .max_real = 100 }
#define XB_WILSON_KEYS                                                                                                 \
    { "kappa", "0.12", "in M = 1 - kappa H", xb_parse_real, .min_real = 1e-3, .max_real = 1 }

#endif
