/* The checks that a case must pass, with their limits. A run takes its limits from here, and `verify` holds a stored
   case against the same list. */
#ifndef XB_HARNESS_CHECK_LIST_H
#define XB_HARNESS_CHECK_LIST_H

#include "base/text.h"

enum { XB_MAX_CHECKS = 32 };

/* When a check is made. XB_SINCE_FORMAT_2 marks one that results of format 1 lack. */
enum { XB_BEFORE_TIMING = 1, XB_AFTER_TIMING = 2, XB_BOTH_STAGES = 3, XB_SINCE_FORMAT_2 = 4 };

typedef struct {
    const char *name;
    double limit;
    unsigned when;
} xb_required_check;

typedef struct {
    xb_required_check checks[XB_MAX_CHECKS];
    size_t count;
} xb_check_list;

void xb_require(xb_check_list *list, const char *name, double limit, unsigned when);

/* `unwritten`, `not_finite` and `error`, in both stages. */
void xb_require_error_checks(xb_check_list *list, double error_limit);

/* The name in a result, such as error_before_timing. */
xb_string xb_name_at_stage(const char *name, unsigned stage);

/* The error allowed in a short sum of products of numbers near 1. */
static inline double xb_rounding_limit(size_t real_size) {
    return real_size == sizeof(float) ? 1e-5 : 1e-12;
}

#endif
