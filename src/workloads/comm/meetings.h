/* A rank's part in the schedule of comm.pair, and the times that it gathers. All ranks call these together. */
#ifndef XB_WORKLOADS_COMM_MEETINGS_H
#define XB_WORKLOADS_COMM_MEETINGS_H

#include "comm/halo/exchange.h"
#include "harness/validation.h"
#include "workloads/comm/schedule.h"

/* One step. The exchange is NULL if this rank has no partner in it. */
typedef struct {
    unsigned partner;
    xb_exchange *exchange;
    const xb_buffer *received;
} xb_meeting;

/* The device owns the list. */
typedef struct {
    xb_meeting *list;
    size_t count;
} xb_meetings;

/* This rank's seconds for each step of the timed samples, one sample after another. */
typedef struct {
    double *seconds;
    size_t count, room;
} xb_step_times;

/* Sets the partner of each step. */
xb_status xb_find_partners(xb_device *device, xb_meetings *meetings, xb_error *error);

/* Gives the first rank the pairs of all, in the order of their ranks. */
xb_status xb_gather_pairs(xb_device *device, xb_meetings meetings, xb_step_times times, uint64_t message_bytes,
                          xb_validation *validation, xb_error *error);

#endif
