/* Waiting for a device's copies on behalf of other ranks, and noting how long the device had no work meanwhile. */
#ifndef XB_COMM_COPIES_H
#define XB_COMM_COPIES_H

#include "base/clock.h"
#include "comm/ranks.h"
#include "device/device.h"

/* `idle_since` starts at 0, and becomes the time at which the device was first seen without work. */
static inline xb_status xb_poll_for_idleness(xb_device *device, xb_activity *activity, double *idle_since,
                                             xb_error *error) {
    XB_TRY(xb_poll(device, activity, error));
    if (!activity->computes && *idle_since == 0)
        *idle_since = xb_now();
    return XB_OK;
}

static inline double xb_seconds_since(double idle_since) {
    return idle_since > 0 ? xb_now() - idle_since : 0;
}

static inline xb_status xb_await_copy(xb_device *device, xb_direction direction, uint64_t ticket, double *idle_since,
                                      xb_error *error) {
    for (bool is_first = true;; is_first = false) {
        xb_activity activity;
        XB_TRY(xb_poll_for_idleness(device, &activity, idle_since, error));
        if (xb_is_copied(device, &activity, direction, ticket))
            return XB_OK;
        XB_TRY(xb_listen_to_ranks(is_first, error));
    }
}

#endif
