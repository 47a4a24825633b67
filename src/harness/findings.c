#include "harness/findings.h"

#include "base/text.h"

#include <stdlib.h>

xb_status xb_add_check(xb_findings *findings, const char *name, double value, xb_error *error) {
    const xb_check_list *list = &findings->required;
    const xb_required_check *required = list->checks;
    while (required < list->checks + list->count &&
           !(required->when & findings->stage && strcmp(required->name, name) == 0))
        required++;
    if (required == list->checks + list->count || findings->check_count == XB_MAX_CHECKS)
        return XB_FAIL(error, XB_FAILED, "internal error: the check %s is not listed, or is one too many", name);
    xb_check *check = &findings->checks[findings->check_count++];
    *check = (xb_check){.value = value, .limit = required->limit, .passed = value <= required->limit};
    xb_print(check->name, sizeof check->name, "%s", xb_name_at_stage(name, findings->stage).text);
    return XB_OK;
}

xb_status xb_check_stage_is_complete(const xb_findings *findings, xb_error *error) {
    for (size_t i = 0; i < findings->required.count; i++) {
        const xb_check_name name = xb_name_at_stage(findings->required.checks[i].name, findings->stage);
        bool is_missing = findings->required.checks[i].when & findings->stage;
        for (size_t made = 0; made < findings->check_count; made++)
            is_missing &= strcmp(findings->checks[made].name, name.text) != 0;
        if (is_missing)
            return XB_FAIL(error, XB_FAILED, "internal error: the check %s was not made", name.text);
    }
    return XB_OK;
}

static xb_status observe(xb_findings *findings, xb_observable observable, const double *values, xb_error *error) {
    size_t slot = 0;
    while (slot < findings->observable_count && strcmp(findings->observables[slot].name, observable.name) != 0)
        slot++;
    if (slot == XB_MAX_OBSERVABLES)
        return XB_FAIL(error, XB_FAILED, "internal error: too many observables");
    observable.values = malloc(observable.count * sizeof *values);
    if (!observable.values)
        return XB_OUT_OF_MEMORY(error);
    memcpy(observable.values, values, observable.count * sizeof *values);
    free(findings->observables[slot].values);
    findings->observables[slot] = observable;
    findings->observable_count += slot == findings->observable_count;
    return XB_OK;
}

xb_status xb_observe(xb_findings *findings, const char *name, double value, xb_error *error) {
    return observe(findings, (xb_observable){.name = name, .count = 1}, &value, error);
}

xb_status xb_observe_list(xb_findings *findings, const char *name, const double *values, size_t count,
                          xb_error *error) {
    return observe(findings, (xb_observable){.name = name, .count = count, .is_list = true}, values, error);
}

double xb_observed(const xb_findings *findings, const char *name, size_t index) {
    for (size_t i = 0; i < findings->observable_count; i++)
        if (strcmp(findings->observables[i].name, name) == 0 && index < findings->observables[i].count)
            return findings->observables[i].values[index];
    return NAN;
}

const xb_check *xb_first_failure(const xb_findings *findings) {
    for (size_t i = 0; i < findings->check_count; i++)
        if (!findings->checks[i].passed)
            return &findings->checks[i];
    return NULL;
}

void xb_findings_free(xb_findings *findings) {
    for (size_t i = 0; i < findings->observable_count; i++)
        free(findings->observables[i].values);
    *findings = (xb_findings){0};
}

void xb_tally_merge(xb_tally *into, const xb_tally *part) {
    xb_tally_error(into, part->largest_error);
    into->unwritten += part->unwritten;
    into->not_finite += part->not_finite;
    for (size_t i = 0; i < XB_TALLY_SUMS; i++)
        into->sums[i] += part->sums[i];
}

xb_status xb_add_tally(xb_findings *findings, const xb_tally *tally, xb_error *error) {
    XB_TRY(xb_add_check(findings, "unwritten", (double)tally->unwritten, error));
    XB_TRY(xb_add_check(findings, "not_finite", (double)tally->not_finite, error));
    return xb_add_check(findings, "error", tally->largest_error, error);
}
