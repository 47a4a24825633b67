/* Which rank of a node gets which device. */
#ifndef XB_HARNESS_DEALING_H
#define XB_HARNESS_DEALING_H

#include "device/driver.h"

/* The devices that one rank may take, in its order of preference. */
typedef struct {
    size_t count;
    struct {
        char id[64]; /* the same for one device on all ranks */
        bool is_local;
    } devices[XB_MAX_DEVICES];
} xb_candidates;

/* Gives each rank that has candidates the index of one. The ranks are spread over the devices as evenly as their
   candidates allow, and within that as many as possible get a local device. Ranks with equal lists take turns. */
xb_status xb_deal_devices(const xb_candidates *ranks, size_t rank_count, size_t *dealt, xb_error *error);

#endif
