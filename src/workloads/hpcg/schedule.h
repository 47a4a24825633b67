/* The steps that make up a V-cycle or a smoothing, in order. */
#ifndef XB_HPCG_SCHEDULE_H
#define XB_HPCG_SCHEDULE_H

#include "workloads/hpcg/layout.h"

enum { XB_HPCG_MAX_STEPS = 4 * XB_HPCG_COLOURS * XB_HPCG_LEVELS };

/* What goes with a step on several ranks: the level's halo sets out or arrives, or gets the coarse corrections. */
enum { XB_START_BEFORE = 1, XB_FINISH_AFTER = 2, XB_CORRECT_BEFORE = 4 };

typedef struct {
    xb_hpcg_step steps[XB_HPCG_MAX_STEPS];
    unsigned char levels[XB_HPCG_MAX_STEPS], exchanges[XB_HPCG_MAX_STEPS];
    size_t count;
} xb_hpcg_schedule;

/* The epilogue is what to do with the finest level's z. */
void xb_schedule_v_cycle(xb_hpcg_schedule *schedule, const xb_hpcg_layout *layout, unsigned epilogue);

/* One symmetric sweep on the finest level, whose SAVE_UPPER steps read the starting vector. */
void xb_schedule_smoothing(xb_hpcg_schedule *schedule, const xb_hpcg_layout *layout);

#endif
