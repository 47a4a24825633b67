#include "harness/check_list.h"

void xb_require(xb_check_list *list, const char *name, double limit, unsigned when) {
    if (list->count < XB_MAX_CHECKS) /* a check that is left out fails the case when it is made */
        list->checks[list->count++] = (xb_required_check){name, limit, when};
}

void xb_require_error_checks(xb_check_list *list, double error_limit) {
    xb_require(list, "unwritten", 0, XB_BOTH_STAGES);
    xb_require(list, "not_finite", 0, XB_BOTH_STAGES);
    xb_require(list, "error", error_limit, XB_BOTH_STAGES);
}

xb_string xb_name_at_stage(const char *name, unsigned stage) {
    return xb_format("%s_%s_timing", name, stage == XB_BEFORE_TIMING ? "before" : "after");
}
