/* Replaces `count` values with their sums over all ranks. Work item i trades terms with peer i, and adds up value i. */
#include "prelude.h"

#include "peer/signals.h"

XB_KERNEL sum_over_peers(XB_GLOBAL real *values, unsigned first, unsigned count, unsigned ranks, xb_signals signals) {
    XB_SHARED double terms[MAX_SUMS * MAX_PEERS];
    const unsigned i = xb_item(), slot = signals.sequence % 2;
    if (i == 0)
        start_clock(&signals);
    for (unsigned v = 0; v < count && takes_step(&signals, SIGNAL_PEERS, i); v++)
        board_of(&signals, i)->terms[slot][signals.own][v] = values[first + v];
    signal_peer(&signals, i);
    if (!(signals.steps & AWAIT_PEERS))
        return;
    await_peer(&signals, i);
    for (unsigned v = 0; v < count && i < ranks; v++)
        terms[v * MAX_PEERS + i] = *(volatile XB_GLOBAL double *)&own_board(&signals)->terms[slot][i][v];
    xb_barrier();
    if (i < count)
        values[first + i] = (real)add_in_pairs(terms + i * MAX_PEERS, ranks);
    if (i == 0)
        stop_clock(&signals);
}
