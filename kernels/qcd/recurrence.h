/* CG's scalars for one vector. A vector that has reached its goal or its limit stands still, however many more
   iterations are launched, so the answer does not depend on when the host looks.
   Neither keep_ function writes what its find_ function reads, so one group may keep while others still find. */
#ifndef XB_QCD_RECURRENCE_H
#define XB_QCD_RECURRENCE_H

#include "qcd/tables.h"

XB_FUNCTION int will_move(const XB_GLOBAL scalar *cg) {
    return cg[CG_RR] > cg[CG_GOAL] && cg[CG_ITERATIONS] < cg[CG_LIMIT];
}

XB_FUNCTION scalar find_alpha(const XB_GLOBAL scalar *cg, scalar pap) {
    return will_move(cg) && pap > 0 ? cg[CG_RR] / pap : 0;
}

XB_FUNCTION void keep_alpha(XB_GLOBAL scalar *cg, scalar alpha) {
    cg[CG_MOVES] = will_move(cg) ? (scalar)1 : (scalar)0;
    cg[CG_ALPHA] = alpha;
    cg[CG_OLD_RR] = cg[CG_RR];
}

XB_FUNCTION scalar find_beta(const XB_GLOBAL scalar *cg, scalar rr) {
    return cg[CG_OLD_RR] > 0 ? rr / cg[CG_OLD_RR] : 0;
}

XB_FUNCTION void keep_beta(XB_GLOBAL scalar *cg, scalar rr, scalar beta) {
    if (cg[CG_MOVES] == 0)
        return;
    cg[CG_BETA] = beta;
    cg[CG_RR] = rr;
    cg[CG_ITERATIONS] += 1;
}

XB_FUNCTION void take_sum(XB_GLOBAL scalar *scalars, unsigned vector, unsigned meaning, scalar sum) {
    XB_GLOBAL scalar *cg = scalars + (meaning == SUM_OF_RANK ? vector : vector * CG_SCALARS);
    if (meaning == SUM_OF_RANK)
        *cg = sum;
    else if (meaning == SUM_FIRST_RR)
        cg[CG_RR] = sum;
    else if (meaning == SUM_PAP)
        keep_alpha(cg, find_alpha(cg, sum));
    else
        keep_beta(cg, sum, find_beta(cg, sum));
}

#endif
