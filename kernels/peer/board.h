/* What ranks that have mapped each other's memory share, for host and device. src/comm/peer/peers.h has the protocol.
 */
#ifndef XB_PEER_BOARD_H
#define XB_PEER_BOARD_H

#define MAX_PEERS 64 /* a peer is known by its place among the ranks of the node */
#define CHANNELS 128 /* one for each halo of a case */
#define SUM_CHANNEL 0
#define MAX_SUMS 16

/* What a kernel does with the signals, in this order. The clock runs from a start to the next stop on that channel. */
#define START_CLOCK 1U
#define SIGNAL_PEERS 2U
#define AWAIT_PEERS 4U
#define STOP_CLOCK 8U

/* A kernel's part in one exchange. It has none if there are no peers. */
typedef struct {
    unsigned long board; /* the address of this rank's */
    unsigned long peers; /* a bit for each */
    unsigned own, channel, sequence, steps;
} xb_signals;

#if WITH_PEERS

typedef struct {
    /* Peers write these. A flag is the sequence number of that peer's latest exchange. */
    unsigned flags[CHANNELS][MAX_PEERS];
    double terms[2][MAX_PEERS][MAX_SUMS];
    /* The host writes these addresses: the peers' boards as they are mapped here, and a pinned word that ends all
     * waits. */
    unsigned long boards[MAX_PEERS], release;
    /* This rank's kernels write the rest. */
    unsigned long halo_ticks, sum_ticks, started_at[CHANNELS];
    unsigned finished_groups[CHANNELS], was_missed[MAX_PEERS];
} xb_board;

#endif

#endif
