/* The results that a history can use, each with the devices of its ranks. */
#ifndef XB_ANALYSIS_HISTORY_LAUNCHES_H
#define XB_ANALYSIS_HISTORY_LAUNCHES_H

#include "analysis/collection.h"
#include "result/rank_devices.h"

#include <time.h>

enum { XB_SECONDS_A_DAY = 86400 };

/* How many ranks ran on a rank's host, and on its device. */
typedef struct {
    size_t on_host, on_device;
} xb_company;

/* One backend of one result. */
typedef struct {
    const xb_stored_result *result;
    time_t started;
    size_t ranks;
    xb_rank_device *devices, *by_slot; /* by rank, and sorted by host and PCI address */
    xb_company *company;               /* by rank */
    xb_build_view build;
} xb_launch_view;

/* Starts zeroed, and is freed even if listing fails. */
typedef struct {
    xb_launch_view *launches;
    size_t count, room;
    size_t left_out; /* results that are redacted, and so name no device, or whose date cannot be read */
} xb_launch_list;

xb_status xb_list_launches(const xb_collection *results, xb_launch_list *list, xb_error *error);
void xb_free_launches(xb_launch_list *list);

/* Orders by backend, host and PCI address. */
int xb_compare_slots(const xb_rank_device *a, const xb_rank_device *b);

/* Gives 0 for the same device: one of the same UUID or, without one, of the same slot and name. */
int xb_order_devices(const xb_rank_device *a, const xb_rank_device *b);

/* Days are those of UTC, counted from 1970. */
static inline long xb_day_of(const xb_launch_view *launch) {
    return launch->started / XB_SECONDS_A_DAY;
}

xb_string xb_show_day(long day);

#endif
