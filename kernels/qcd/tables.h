/* Numbers that the host and the kernels share. */
#ifndef XB_QCD_TABLES_H
#define XB_QCD_TABLES_H

/* The fermion actions. Each hops as one of the first two does, which gives the colour vectors in its spinors, and those
   that a link carries. */
#define ACTION_STAGGERED 0
#define ACTION_WILSON 1
#define ACTION_HISQ 2
#define ACTION_CLOVER 3
#define ACTION_MOBIUS 5
#define HOPS_AS(action) ((action) % 2)
#define SPINS_OF(action) (HOPS_AS(action) == ACTION_WILSON ? 4 : 1)
#define CARRIED_OF(action) (HOPS_AS(action) == ACTION_WILSON ? 2 : 1)

/* The sites that a hop along one of HISQ's long links passes. */
#define LONG_HOP 3

/* Where a Dslash kernel applies the matrix that its action has at each site: the clover term, or Moebius's K. */
#define TERM_NONE 0
#define TERM_ON_SUM 1 /* A^-1, or K */
#define TERM_DAGGER_ON_SUM 2
#define TERM_ON_OWN 3 /* A */

/* What it then does with its sum; qcd/epilogue.h has the formulas. */
#define EPILOGUE_STORE 0
#define EPILOGUE_MEASURE 1
#define EPILOGUE_SUBTRACT 2
#define EPILOGUE_PRODUCT 3
#define EPILOGUE_RESIDUAL 4

/* BiCGStab sums a complex inner product and a squared norm at a time. */
#define PRODUCT_SUMS 3
#define SUMS_OF(epilogue) ((epilogue) == EPILOGUE_PRODUCT ? PRODUCT_SUMS : 1)

/* The reals that make up K: rho, -m / (1 + m rho^ls), b5 / 2u and (b5 rho + c5) / 2u. */
#define FIFTH_RHO 0
#define FIFTH_CLOSURE 1
#define FIFTH_ON_OWN 2
#define FIFTH_ON_EARLIER 3
#define FIFTH_REALS 4

/* A Dslash takes all sites in one pass or, while the halo travels, those that need no ghost and then the others. */
#define WHOLE_PASS 0U
#define INNER_PASS 1U
#define BORDER_PASS 2U

typedef struct {
    unsigned long first_ghost; /* in words of the inbox */
    unsigned kind, border_sites;
    unsigned first_partial, partials; /* where this pass's partial sums start among a vector's, and their number */
} xb_pass;

/* The reals that CG keeps for each vector. The host sets the goal for r . r and the limit of the iterations. */
#define CG_RR 0
#define CG_GOAL 1
#define CG_ITERATIONS 2
#define CG_LIMIT 3
#define CG_MOVES 4
#define CG_ALPHA 5
#define CG_BETA 6
#define CG_OLD_RR 7
/* BiCGStab's numbers are complex, and CG_ALPHA and CG_BETA are real parts. */
#define BICG_ALPHA_IM 8
#define BICG_BETA_IM 9
#define BICG_OMEGA 10
#define BICG_OMEGA_IM 11
#define BICG_RHO 12
#define BICG_RHO_IM 13
#define BICG_BREAKDOWN 14 /* 0, or which of the following was zero */
#define CG_SCALARS 16

#define ZERO_RHO 1
#define ZERO_SHADOW_V 2
#define ZERO_OMEGA 3

/* The vector kernels of BiCGStab; qcd/bicgstab.h has the formulas. */
#define STEP_RHO 0U
#define STEP_HALFWAY 1U
#define STEP_SOLUTION 2U
#define STEP_DIRECTION 3U

/* The reals that multi-shift CG keeps for each vector and further shift. The host sets the first five. */
#define SHIFT_SIGMA 0
#define SHIFT_GOAL 1
#define SHIFT_RR 2
#define SHIFT_Z 3
#define SHIFT_OLD_ALPHA 4
#define SHIFT_OLD_BETA 5
#define SHIFT_W 6
#define SHIFT_MOVES 7
#define SHIFT_ITERATIONS 8
#define SHIFT_SCALARS 9

/* Which of CG's scalars a finished sum becomes. */
#define SUM_FIRST_RR 0
#define SUM_PAP 1
#define SUM_NEXT_RR 2
#define SUM_OF_RANK 3 /* which is only stored, to be added to those of the other ranks */
#define SUM_FIRST_RHO 4
#define SUM_SHADOW_V 5
#define SUM_OMEGA 6
#define SUM_NEXT_RHO 7

/* The persistent kernel has a step for each Dslash and one for the update. Its two counters have a cache line each. */
#define PERSISTENT_STEPS_OF(action) ((action) == ACTION_STAGGERED ? 3U : 5U)
#define PERSISTENT_COUNTER_STRIDE 32U

/* A word has the size of a real. In fixed point it holds two numbers, and a spinor ends with a word for its scale. */
#define LINK_WORDS_OF(reals, fixed) ((fixed) ? (reals) / 2 : (reals))
#define SPINOR_WORDS_OF(spins, fixed) ((fixed) ? 3 * (spins) + 1 : 6 * (spins))

/* A long link of 13 or 9 reals is a matrix of 12 or 8 and a phase. In fixed point a fat link is stored over its bound.
 */
#define LONG_MATRIX_REALS(reals) ((reals) / 2 * 2)
#define LONG_WORDS_OF(reals, fixed) LINK_WORDS_OF(LONG_MATRIX_REALS(reals), fixed)
#define PHASE_WORDS_OF(reals, fixed) LINK_WORDS_OF((reals) % 2 * 8, fixed)
#define FAT_BOUND 2.625F

/* A clover term is two Hermitian blocks and, in fixed point, their scale. */
#define BLOCK_REALS 36
#define CLOVER_WORDS_OF(fixed) ((fixed) ? BLOCK_REALS + 1 : 2 * BLOCK_REALS)

/* A ghost is what a link carries of a neighbour. In fixed point it is padded to whole packs. */
#define GHOST_WORDS_OF(action, fixed) (((fixed) ? 4 : 6) * CARRIED_OF(action))

#endif
