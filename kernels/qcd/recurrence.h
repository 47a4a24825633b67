/* CG's scalars for one vector. A vector that has reached its goal or its limit stands still, however many more
   iterations are launched, so the answer does not depend on when the host looks. */
#ifndef XB_QCD_RECURRENCE_H
#define XB_QCD_RECURRENCE_H

#include "qcd/tables.h"

XB_FUNCTION void take_sum(XB_GLOBAL scalar *cg, unsigned meaning, scalar sum) {
    const scalar rr = cg[CG_RR];
    if (meaning == SUM_FIRST_RR) {
        cg[CG_RR] = sum;
    } else if (meaning == SUM_PAP) {
        const int moves = rr > cg[CG_GOAL] && cg[CG_ITERATIONS] < cg[CG_LIMIT];
        cg[CG_MOVES] = moves ? (scalar)1 : (scalar)0;
        cg[CG_ALPHA] = moves && sum > 0 ? rr / sum : 0;
    } else if (cg[CG_MOVES] != 0) {
        cg[CG_BETA] = rr > 0 ? sum / rr : 0;
        cg[CG_RR] = sum;
        cg[CG_ITERATIONS] += 1;
    }
}

#endif
