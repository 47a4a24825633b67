/* A problem's size on several ranks: the whole, and a rank's part. */
#ifndef XB_HARNESS_SCALING_H
#define XB_HARNESS_SCALING_H

#include "base/text.h"
#include "harness/plan.h"

/* For strong scaling. Takes a job whose size is the whole problem's, and gives it a rank's part and a process grid.
   Where there is no such split it leaves the size, and returns a reason that lasts until the next call. */
const char *xb_share_out(xb_job *job);

/* Both take a planned job. A part that has no size of its own is given as a fraction. */
xb_string xb_whole_of(const xb_job *job);
xb_string xb_part_of_job(const xb_job *job);

/* The fewest ranks on which a strong case has a split that fits the device's memory, or 0 if there are none. The job's
   size is the whole problem's. */
unsigned xb_fewest_ranks(const xb_job *job);

/* The numbers of ranks that a setting of `ranks` stands for, rising. Returns how many there are. */
enum { XB_MAX_RANK_COUNTS = 1024 };
size_t xb_list_rank_counts(const uint64_t *values, size_t count, unsigned job_ranks,
                           unsigned counts[XB_MAX_RANK_COUNTS]);

#endif
