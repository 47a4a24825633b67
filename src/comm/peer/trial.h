/* Finding out which ranks of the node are peers, by trying. */
#ifndef XB_COMM_PEER_TRIAL_H
#define XB_COMM_PEER_TRIAL_H

#include "comm/peer/peers.h"

/* Why a neighbour is no peer. */
typedef enum { XB_IS_PEER, XB_NO_IPC, XB_OTHER_NODE, XB_NOT_MAPPED, XB_FAILED_TRIAL, XB_CAUSES } xb_cause;

typedef struct {
    xb_cause cause;
    char reason[160];
} xb_peer_verdict;

/* All ranks of the node make their boards, map each other's, and make a checked exchange within a time limit. Two ranks
   get the same cause for each other. The verdicts are by place on the node. */
xb_status xb_try_peers(xb_peers *peers, xb_device *device, xb_peer_verdict verdicts[MAX_PEERS], xb_error *error);

#endif
