/* A stored case's checks. */
#include "analysis/verify/parts.h"

xb_status xb_verify_verdicts(const xb_field *entry, xb_case_status outcome, xb_error *error) {
    const xb_field checks = xb_member_of(entry, "checks"), status = xb_member_of(entry, "status");
    const bool is_valid = outcome == XB_CASE_VALID;
    if (is_valid && !checks.value->child)
        return XB_DISAGREE(&status, error, "the case has no checks");
    if (outcome == XB_CASE_SKIPPED && checks.value->child)
        return XB_DISAGREE(&status, error, "the case has checks, so it ran");
    XB_FOR_ELEMENTS (check, &checks) {
        const xb_field passed = xb_member_of(&check, "passed");
        const double value = xb_json_number(check.value, "value"), limit = xb_json_number(check.value, "limit");
        if (cJSON_IsTrue(passed.value) != (value <= limit))
            return XB_DISAGREE(&passed, error, "the value is %g and the limit %g", value, limit);
        if (value < 0)
            return XB_DISAGREE(&check, error, "no check has a negative value");
        if (is_valid && !(value <= limit))
            return XB_DISAGREE(&status, error, "the check %.80s failed", xb_json_text(check.value, "name"));
    }
    return XB_OK;
}

static xb_status expect_check(const xb_field *checks, const xb_required_check *required, unsigned stage, bool is_due,
                              xb_error *error) {
    const xb_string name = xb_name_at_stage(required->name, stage);
    bool is_there = false;
    XB_FOR_ELEMENTS (check, checks) {
        if (!xb_json_is(check.value, "name", name.text))
            continue;
        const xb_field limit = xb_member_of(&check, "limit");
        if (!(fabs(xb_json_number(check.value, "limit") - required->limit) <= 1e-12 * required->limit))
            return XB_DISAGREE(&limit, error, "that of %s is %g", name.text, required->limit);
        is_there = true;
    }
    const xb_field observables = xb_member_of(checks->parent, "observables"),
                   observed = xb_member_of(&observables, required->name);
    XB_FOR_ELEMENTS (element, &observed) { /* such as the residuals of all columns, of which the check has the worst */
        if (cJSON_GetNumberValue(element.value) > required->limit)
            return XB_DISAGREE(&element, error, "the limit of its check is %g", required->limit);
    }
    return is_there || !is_due ? XB_OK
                               : XB_DISAGREE(checks, error, "it lacks %s, which this case must pass", name.text);
}

static xb_status expect_stages(const xb_field *checks, const xb_required_check *required, int format_version,
                               xb_error *error) {
    for (unsigned stage = XB_BEFORE_TIMING; stage <= XB_AFTER_TIMING; stage++)
        if (required->when & stage)
            XB_TRY(expect_check(checks, required, stage, format_version >= 2 || !(required->when & XB_SINCE_FORMAT_2),
                                error));
    return XB_OK;
}

xb_status xb_verify_checks(const xb_field *entry, const xb_job *job, const xb_required_check *of_rules,
                           int format_version, xb_error *error) {
    const xb_field checks = xb_member_of(entry, "checks");
    for (const xb_required_check *required = of_rules; required && required->name; required++)
        XB_TRY(expect_stages(&checks, required, format_version, error));
    const xb_check_list list = xb_required_checks(job->benchmark, job->parameters);
    for (size_t i = 0; i < list.count && !of_rules; i++)
        XB_TRY(expect_stages(&checks, &list.checks[i], format_version, error));
    return XB_OK;
}
