/* Finds lasting drops in a series of speeds, one for each day. docs/history.md gives the rule. */
#ifndef XB_ANALYSIS_HISTORY_DROPS_H
#define XB_ANALYSIS_HISTORY_DROPS_H

#include "base/error.h"

#include <stddef.h>

/* A level lasts for at least so many days, so a series needs twice as many to have a drop. */
enum { XB_LASTING_DAYS = 3 };

typedef struct {
    size_t first, end;            /* the first slow day, and the day of recovery or else the length of the series */
    double before, after, latest; /* the speed before and after the drop, and that at the end of the series */
} xb_drop;

/* The series is one of `series` that are searched, which share the risk of a false alarm. `drops` needs room for
   days / XB_LASTING_DAYS. */
xb_status xb_find_drops(const double *speeds, size_t days, size_t series, xb_drop *drops, size_t *count,
                        xb_error *error);

#endif
