/* Numbers that the host and the kernels share. */
#ifndef XB_QCD_TABLES_H
#define XB_QCD_TABLES_H

/* The fermion actions, the colour vectors in their spinors, and those that a link carries in a hop. */
#define ACTION_STAGGERED 0
#define ACTION_WILSON 1
#define SPINS_OF(action) ((action) == ACTION_WILSON ? 4 : 1)
#define CARRIED_OF(action) ((action) == ACTION_WILSON ? 2 : 1)

/* What a Dslash kernel does with its sum; qcd/epilogue.h has the formulas. */
#define EPILOGUE_STORE 0
#define EPILOGUE_MEASURE 1
#define EPILOGUE_SUBTRACT 2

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
#define CG_SCALARS 8

/* Which of CG's scalars a finished sum becomes. */
#define SUM_FIRST_RR 0
#define SUM_PAP 1
#define SUM_NEXT_RR 2
#define SUM_OF_RANK 3 /* which is only stored, to be added to those of the other ranks */

/* The persistent kernel has a step for each Dslash and one for the update. Its two counters have a cache line each. */
#define PERSISTENT_STEPS_OF(action) ((action) == ACTION_STAGGERED ? 3U : 5U)
#define PERSISTENT_COUNTER_STRIDE 32U

/* A word has the size of a real. In fixed point it holds two numbers, and a spinor ends with a word for its scale. */
#define LINK_WORDS_OF(reals, fixed) ((fixed) ? (reals) / 2 : (reals))
#define SPINOR_WORDS_OF(spins, fixed) ((fixed) ? 3 * (spins) + 1 : 6 * (spins))

/* A ghost is what a link carries of a neighbour. In fixed point it is padded to whole packs. */
#define GHOST_WORDS_OF(action, fixed) (((fixed) ? 4 : 6) * CARRIED_OF(action))

#endif
