/* One backend against another, case by case. */
#include "analysis/compare/comparison.h"

#include "analysis/compare/devices.h"
#include "analysis/compare/interval.h"
#include "analysis/compare/series.h"
#include "base/text.h"
#include "result/matching.h"
#include "result/rating.h"
#include "result/scaling.h"

#include <math.h>
#include <string.h>

#define RISK 0.05

/* How far single launches may differ beyond their own intervals, as factors. */
#define STEADY_GPU_ALLOWANCE 1.01
#define FLAGGED_GPU_ALLOWANCE 1.05
#define UNSTEADY_ALLOWANCE 1.5
#define LAUNCH_BOUND_SECONDS 20e-6

/* One case over the launches of a side. */
typedef struct {
    xb_speeds speeds;
    const xb_case_view *first, *not_valid;
    double log_seconds, log_gbytes, allowance;
    bool lacks_digest;
} case_series;

/* The allowance is infinite for a bare launch, which can take twice as long in the next process. */
static double allowance_for(const xb_case_view *c, const xb_series *s) {
    if (c->figures.gbytes_per_second == 0)
        return INFINITY;
    if (s->cpu_noise > 0)
        return UNSTEADY_ALLOWANCE * s->cpu_noise;
    if (fmin(c->figures.seconds.median, c->seconds_per_iteration) < LAUNCH_BOUND_SECONDS)
        return UNSTEADY_ALLOWANCE;
    return c->figures.flags & (XB_CACHE_RESIDENT | XB_UNSTABLE) || xb_times_links(c) ? FLAGGED_GPU_ALLOWANCE
                                                                                     : STEADY_GPU_ALLOWANCE;
}

/* The rate by which a case is compared: its figure of merit, or the GB/s of a ceiling, since ceilings differ in size.
   NaN for all other cases, which go by their time. */
static double rate_of(const xb_case_view *c) {
    return c->figures.merit > 0 ? c->figures.merit : c->is_ceiling ? c->figures.gbytes_per_second : NAN;
}

static const char *seed_of(const xb_listed_case *c, const xb_series pair[2]) {
    const size_t in_a = pair[0].side.results->count, side = c->source >= in_a;
    return xb_json_text(pair[side].side.results->results[c->source - side * in_a].run.settings, "seed");
}

/* These are in rising order of severity. */
typedef enum { SAME_WORK, OTHER_ITERATIONS, OTHER_WORK } work_difference;

/* A process grid changes the work a little, through the shape of the whole problem. Rounding changes the iterations
   that a solver takes on one problem, but another seed makes another problem. */
static work_difference compare_work(const xb_listed_case *a, const xb_listed_case *b, const xb_series pair[2]) {
    if (!isnan(rate_of(a->view)) || xb_has_same_work(&a->view->figures, &b->view->figures))
        return SAME_WORK;
    if (a->view->definition && a->view->definition->count_work && !xb_times_links(a->view))
        return strcmp(seed_of(a, pair), seed_of(b, pair)) == 0 ? OTHER_ITERATIONS : OTHER_WORK;
    const char *grid = xb_json_text(a->view->parameters, "process_grid");
    return xb_json_is(b->view->parameters, "process_grid", grid) ? OTHER_WORK : SAME_WORK;
}

static work_difference worst_difference(xb_match match, const xb_series pair[2]) {
    work_difference worst = SAME_WORK;
    for (const xb_listed_case *c = match.first + 1; c < match.end; c++) {
        const work_difference found = compare_work(match.first, c, pair);
        worst = found > worst ? found : worst;
    }
    return worst;
}

/* The reason is empty if all launches ran the same revision of the benchmark. */
static xb_string contrast_revisions(xb_match match, const xb_series pair[2]) {
    const xb_listed_case *other = match.first;
    while (other < match.end && other->view->revision == match.first->view->revision)
        other++;
    if (other == match.end)
        return (xb_string){""};
    const xb_case_view *first = match.first->view;
    const size_t in_a = pair[0].side.results->count;
    xb_string reason = xb_format("%c ran revision %.0f, and %c revision %.0f", "AB"[match.first->source >= in_a],
                                 first -> revision, "AB"[other->source >= in_a], other -> view -> revision);
    if (first->definition && first->definition->revision.number == fmax(first->revision, other->view->revision))
        xb_list_add(reason.text, sizeof reason.text, ": ", first->definition->revision.change);
    return reason;
}

static void add_launch(case_series *f, const xb_case_view *c, const xb_series *s) {
    f->first = f->first ? f->first : c;
    if (c->figures.status != XB_CASE_VALID) {
        f->not_valid = c;
        return;
    }
    const xb_statistics *seconds = &c->figures.seconds;
    const double median = seconds->median, speed = isnan(rate_of(c)) ? 1 / median : rate_of(c);
    xb_add_launch(&f->speeds, log(speed), log(speed * median / seconds->high), log(speed * median / seconds->low));
    f->log_seconds += log(median);
    f->log_gbytes += log(c->figures.gbytes_per_second);
    f->allowance = fmax(f->allowance, allowance_for(c, s));
}

/* How many of a side's launches have any case with the mode, ranks and scaling of this one. */
static size_t count_launches_like(xb_side side, const xb_case_view *like) {
    size_t count = 0;
    for (const xb_stored_result *r = side.results->results; r < side.results->results + side.results->count; r++) {
        const xb_case_view *c = r->run.cases, *end = c + r->run.case_count;
        while (c < end && !(xb_have_same_ranks(c, like) && strcmp(c->backend, side.backend) == 0))
            c++;
        count += c < end;
    }
    return count;
}

/* The reason is empty if the two can be compared. */
static xb_string find_why_incomparable(const xb_series pair[2], const case_series sides[2]) {
    for (int i = 0; i < 2; i++)
        if (!sides[1 - i].first)
            return count_launches_like(pair[1 - i].side, sides[i].first) > 0
                       ? xb_format("only in %c", "AB"[i])
                       : xb_format("only in %c: %c has no case %s", "AB"[i], "BA"[i],
                                   xb_name_ranks(sides[i].first).text);
    for (int i = 0; i < 2; i++)
        if (sides[i].not_valid)
            return xb_format("%s in %c", xb_status_names[sides[i].not_valid->figures.status], "AB"[i]);
    for (int i = 0; i < 2; i++)
        if (sides[i].speeds.launches < pair[i].launches)
            return xb_format("in only %zu of the %zu launches of %c%s", sides[i].speeds.launches, pair[i].launches,
                             "AB"[i],
                             count_launches_like(pair[i].side, sides[i].first) < pair[i].launches
                                 ? ": the repeats differ in their ranks"
                                 : "");
    return (xb_string){""};
}

static void add_contrast(cJSON *row, xb_contrast contrast, xb_verdict verdict) {
    xb_json_add_number(row, "ratio", exp(contrast.ratio));
    const bool is_bounded = isfinite(contrast.low) && isfinite(exp(contrast.high));
    xb_json_add(row, "interval",
                is_bounded ? cJSON_CreateDoubleArray((const double[]){exp(contrast.low), exp(contrast.high)}, 2)
                           : cJSON_CreateNull());
    xb_json_add_text(row, "verdict", xb_verdict_names[verdict]);
}

static cJSON *describe_figures(const case_series *f) {
    cJSON *described = cJSON_CreateObject();
    const double launches = (double)f->speeds.launches;
    xb_json_add_number(described, "launches", launches);
    xb_json_add_number(described, "seconds", exp(f->log_seconds / launches));
    xb_json_add_number(described, "gbytes_per_second", exp(f->log_gbytes / launches));
    return described;
}

static bool has_repeats(const case_series sides[2]) {
    return sides[0].speeds.launches > 1 || sides[1].speeds.launches > 1;
}

static const char *device_of(const xb_series *s) {
    return xb_find_device(s->first, s->side.backend)->name;
}

/* A single launch on another kind of device need not scatter as the repeats do, so it has at least its allowance. */
static xb_contrast allow_for_launch(xb_contrast contrast, const case_series sides[2]) {
    const double allowance = log(sides[sides[0].speeds.launches > 1].allowance);
    return (xb_contrast){contrast.ratio, fmin(contrast.low, contrast.ratio - allowance),
                         fmax(contrast.high, contrast.ratio + allowance)};
}

static xb_contrast contrast_of(const xb_series pair[2], const case_series sides[2], const char **scope,
                               const char **why_unbounded) {
    const xb_speeds *a = &sides[0].speeds, *b = &sides[1].speeds;
    const bool is_one_process =
        pair[0].launches == 1 && pair[1].launches == 1 && strcmp(pair[0].first->identity, pair[1].first->identity) == 0;
    const bool is_one_against_repeats = (a->launches > 1) != (b->launches > 1);
    const bool is_other_device = strcmp(device_of(&pair[0]), device_of(&pair[1])) != 0;
    *scope = is_one_process            ? "within one process"
             : !has_repeats(sides)     ? "single launch"
             : !is_one_against_repeats ? "over launches"
             : is_other_device         ? "one against another device's repeats"
                                       : "one against repeats";
    if (is_one_process && strcmp(pair[0].side.backend, pair[1].side.backend) == 0)
        return (xb_contrast){0, 0, 0};
    xb_contrast contrast =
        has_repeats(sides)
            ? xb_contrast_launches(a, b, RISK)
            : xb_contrast_rounds(a, b, is_one_process ? 1 : fmax(sides[0].allowance, sides[1].allowance));
    contrast = is_one_against_repeats && is_other_device ? allow_for_launch(contrast, sides) : contrast;
    *why_unbounded = isnan(contrast.low)   ? "an interval needs six rounds, or repeats"
                     : isinf(contrast.low) ? "it needs repeats"
                                           : "";
    return contrast;
}

/* Of many cases, some will stand out by chance. So to be faster or slower, one must be so at its share of the risk. */
static xb_verdict judge(xb_contrast contrast, const case_series sides[2], double margin, double cases,
                        const char **reason) {
    const xb_verdict verdict = xb_judge(contrast, margin);
    if ((verdict != XB_FASTER && verdict != XB_SLOWER) || !has_repeats(sides) ||
        xb_judge(xb_contrast_launches(&sides[0].speeds, &sides[1].speeds, RISK / cases), margin) == verdict)
        return verdict;
    *reason = "among so many cases it may be chance";
    return XB_INCONCLUSIVE;
}

/* The rules' small problems time the host and the driver's launches too, which a reference does not share. */
static bool depends_on_host(const xb_case_view *c, const xb_series pair[2]) {
    const xb_rated_case *rated = xb_find_rated_case(pair[0].first->rules, c);
    return rated && rated->family == XB_SMALL_FAMILY &&
           xb_is_against_reference(&(xb_question){.a = pair[0].side, .b = pair[1].side});
}

/* The contrast is NaN if the case is not comparable, or is excused. */
static xb_contrast describe_match(cJSON *row, xb_match match, const xb_series pair[2], double margin, double cases) {
    case_series sides[2] = {0};
    for (const xb_listed_case *c = match.first; c < match.end; c++) {
        const size_t side = c->source >= pair[0].side.results->count;
        add_launch(&sides[side], c->view, &pair[side]);
        sides[side].lacks_digest |= c->lacks_digest;
    }
    xb_string why_not = find_why_incomparable(pair, sides);
    if (match.first->has_other_inputs && !(sides[0].first && sides[1].first))
        xb_list_add(why_not.text, sizeof why_not.text, ": ", "the inputs differ");
    if (!why_not.text[0])
        why_not = contrast_revisions(match, pair);
    const work_difference work = why_not.text[0] ? SAME_WORK : worst_difference(match, pair);
    if (work == OTHER_WORK)
        why_not = xb_format("the work differs");
    const char *scope = NULL, *reason = why_not.text;
    const xb_contrast contrast =
        why_not.text[0] ? (xb_contrast){NAN, NAN, NAN} : contrast_of(pair, sides, &scope, &reason);
    xb_json_add_text(row, "case", match.first->name);
    xb_json_add_text(row, "benchmark", match.first->view->benchmark);
    xb_json_add_text(row, "label", match.first->view->label);
    xb_json_add(row, "parameters", cJSON_Duplicate(match.first->view->parameters, true));
    xb_json_add_number(row, "ranks", xb_ranks_in(match.first->view));
    xb_json_add_text(row, "mode", match.first->view->mode);
    xb_json_add_text(row, "scaling", match.first->view->scaling);
    xb_json_add(row, "a", describe_figures(&sides[0]));
    xb_json_add(row, "b", describe_figures(&sides[1]));
    add_contrast(row, contrast, why_not.text[0] ? XB_NOT_COMPARABLE : judge(contrast, sides, margin, cases, &reason));
    xb_json_add_text(row, "scope", scope);
    if (!reason[0] && work == OTHER_ITERATIONS)
        reason = "the solves took different numbers of iterations";
    if (!reason[0] && (sides[0].lacks_digest || sides[1].lacks_digest))
        reason = "the input is known by its name and work, without a digest";
    const bool is_excused = depends_on_host(match.first->view, pair) && contrast.ratio > -log(UNSTEADY_ALLOWANCE);
    if (is_excused)
        reason = XB_EXCUSED;
    xb_json_add_text(row, "reason", reason[0] ? reason : NULL);
    const bool counts =
        sides[0].first && !(sides[0].speeds.launches == 0 && sides[0].not_valid->figures.status == XB_CASE_SKIPPED);
    xb_json_add(row, "counts", cJSON_CreateBool(counts && !is_excused));
    return is_excused ? (xb_contrast){NAN, NAN, NAN} : contrast;
}

/* The mean's bounds are the means of the bounds, since a launch that is slow tends to be so in all its cases. A bare
   launch moves no data, and counts only if there is nothing else. */
static void describe_cases(cJSON *described, const xb_case_list *list, const xb_series pair[2], double margin) {
    cJSON *rows = xb_json_add(described, "cases", cJSON_CreateArray());
    xb_contrast sums[2] = {0};
    double counts[2] = {0}, cases = 0;
    XB_FOR_MATCHES (match, list) {
        cases++;
    }
    XB_FOR_MATCHES (match, list) {
        const xb_contrast contrast =
            describe_match(xb_json_add(rows, NULL, cJSON_CreateObject()), match, pair, margin, cases);
        const size_t kind = match.first->view->figures.gbytes_per_second > 0;
        if (isnan(contrast.ratio))
            continue;
        sums[kind].ratio += contrast.ratio, sums[kind].low += contrast.low, sums[kind].high += contrast.high;
        counts[kind]++;
    }
    const size_t kind = counts[1] > 0;
    const xb_contrast mean = {sums[kind].ratio / counts[kind], sums[kind].low / counts[kind],
                              sums[kind].high / counts[kind]};
    cJSON *summary = xb_json_add(described, "geometric_mean", cJSON_CreateObject());
    xb_json_add_number(summary, "cases", counts[kind]);
    add_contrast(summary, mean, counts[kind] > 0 ? xb_judge(mean, margin) : XB_NOT_COMPARABLE);
}

/* Redaction numbers each result's hosts by itself, so their names then pair nothing. */
static xb_status describe_devices(cJSON *described, const xb_case_list *list, const xb_series pair[2],
                                  xb_error *error) {
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < pair[side].side.results->count; i++)
            if (pair[side].side.results->results[i].run.is_redacted)
                return XB_OK;
    cJSON *row = cJSON_GetArrayItem(xb_json_get(described, "cases"), 0);
    XB_FOR_MATCHES (match, list) {
        if (xb_json_number(row, "ratio") > 0)
            XB_TRY(xb_compare_devices(row, match, pair[0].side.results->count, error));
        row = row ? row->next : NULL;
    }
    return XB_OK;
}

/* Whether both sides have cases, but none of A's has the mode, ranks and scaling of one of B's. */
static bool differ_in_ranks(const xb_case_list *list, const xb_series pair[2]) {
    bool has_cases[2] = {false, false};
    XB_FOR_MATCHES (match, list) {
        const size_t side = match.first->source >= pair[0].side.results->count;
        const bool is_on_both = side == 0 && match.end[-1].source >= pair[0].side.results->count;
        if (is_on_both || count_launches_like(pair[1 - side].side, match.first->view) > 0)
            return false;
        has_cases[side] = true;
    }
    return has_cases[0] && has_cases[1];
}

xb_status xb_compare_pair(const xb_question *question, cJSON *described, xb_error *error) {
    const xb_series pair[2] = {xb_series_of(question->a), xb_series_of(question->b)};
    for (int side = 0; side < 2; side++)
        XB_TRY(xb_describe_series(&pair[side], xb_json_add(described, side ? "b" : "a", cJSON_CreateObject()), error));
    xb_case_list list = {0};
    xb_status status = XB_OK;
    for (size_t side = 0, source = 0; side < 2; side++)
        for (size_t i = 0; i < pair[side].side.results->count && status == XB_OK; i++)
            status = xb_list_cases(&list, &pair[side].side.results->results[i].run, pair[side].side.backend, source++,
                                   error);
    xb_match_cases(&list);
    describe_cases(described, &list, pair, question->margin);
    if (status == XB_OK)
        status = describe_devices(described, &list, pair, error);
    xb_json_add(described, "ranks_differ", cJSON_CreateBool(differ_in_ranks(&list, pair)));
    xb_describe_differences(xb_json_add(described, "differences", cJSON_CreateArray()), pair);
    xb_free_case_list(&list);
    return status;
}
