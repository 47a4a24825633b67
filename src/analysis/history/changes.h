/* What differs between the circumstances of two measurements of one device or group. */
#ifndef XB_ANALYSIS_HISTORY_CHANGES_H
#define XB_ANALYSIS_HISTORY_CHANGES_H

#include "analysis/history/history.h"

typedef struct {
    char text[1536];   /* as in "ECC off -> on; power limit 700 W -> 500 W", or empty */
    char unknown[128]; /* those of a GPU's driver, ECC, power limit and link that one of the two lacks */
} xb_changes;

/* A fact that only one of them records has not changed. */
xb_changes xb_find_changes(const xb_measurement *before, const xb_measurement *after);

#endif
