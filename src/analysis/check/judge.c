#include "analysis/check/judge.h"

#include "base/integer.h"
#include "result/matching.h"
#include "result/rating.h"

#include <stdlib.h>
#include <string.h>

/* What one row is about: a rank, a pair, or coupled ranks together. */
typedef struct {
    xb_case_status status;
    double figures[XB_MAX_SPREAD], speed;
    xb_row_end ends[2];
} part;

typedef struct {
    const xb_section *section;
    xb_candidate of;
    const xb_rank_device *devices; /* by rank */
    xb_row_sink sink;
    xb_check_row row; /* what its rows share */
    part *parts;
    size_t part_count;
} judgement;

static bool is_rating(const xb_section *section) {
    return section->benchmark == &xb_rating_benchmark;
}

bool xb_next_candidate(const xb_section *section, const xb_run_view *run, size_t *at, xb_candidate *candidate) {
    *candidate = (xb_candidate){run, NULL};
    if (is_rating(section) && run->is_rated && *at < run->device_count)
        candidate->c = xb_find_rated_cases(run, run->devices[(*at)++].backend).cases[0];
    for (; !is_rating(section) && !candidate->c && *at < run->case_count; ++*at)
        candidate->c = xb_has_title(section, &run->cases[*at]) ? &run->cases[*at] : NULL;
    return candidate->c != NULL;
}

static xb_row_end end_at(const judgement *j, double rank) {
    return (xb_row_end){rank, j->devices[rank < j->of.run->ranks ? xb_to_count(rank) : 0]};
}

static part *add_part(judgement *j, xb_case_status status, double rank) {
    part *p = &j->parts[j->part_count++];
    *p = (part){status, {NAN, NAN, NAN, NAN, NAN}, NAN, {end_at(j, rank), j->row.ends[1]}};
    return p;
}

/* A rate of 0 means that the benchmark counts no such work. */
static double positive(double figure) {
    return figure > 0 && isfinite(figure) ? figure : NAN;
}

static double rank_of_part(const xb_case_view *c, size_t index) {
    return c->each_count > 0 || c->ranks == 1 ? (double)index : NAN;
}

static void list_ranks(judgement *j) {
    const xb_case_view *c = j->of.c;
    const bool has_merit = c->definition->merit.observable != NULL;
    for (size_t i = 0; i < xb_max(c->each_count, 1); i++) {
        const xb_figures *own = c->each_count > 0 ? &c->each[i] : &c->figures;
        part *p = add_part(j, own->status, rank_of_part(c, i));
        p->ends[0].device.name = own->device[0] ? own->device : p->ends[0].device.name;
        p->figures[XB_MIN_GBYTES] = own->gbytes_per_second;
        p->figures[XB_MIN_GFLOPS] = has_merit ? own->merit : own->gflops;
        p->figures[XB_MIN_FRACTION_OF_TRIAD] = own->fraction_of_triad;
        p->figures[XB_MIN_EFFICIENCY] = c->each_count > 0 ? NAN : c->efficiency;
        p->figures[XB_MAX_SECONDS] = own->seconds.median;
        p->speed = has_merit                    ? own->merit
                   : own->gbytes_per_second > 0 ? own->gbytes_per_second
                                                : 1 / own->seconds.median;
    }
}

static void list_pairs(judgement *j) {
    const xb_case_view *c = j->of.c;
    for (const xb_pair_view *pair = c->pairs; pair < c->pairs + c->pair_count; pair++) {
        if (!xb_covers_pair(j->section, pair))
            continue;
        part *p = add_part(j, c->figures.status, pair->ends[0].rank);
        p->ends[1] = end_at(j, pair->ends[1].rank);
        p->speed = p->figures[XB_MIN_GBYTES] = pair->gbytes_per_second;
        p->figures[XB_MAX_SECONDS] = pair->seconds;
    }
}

static void list_ratings(judgement *j) {
    const xb_case_view *c = j->of.c;
    const xb_rated_cases cases = xb_find_rated_cases(j->of.run, c->backend);
    for (size_t i = 0; i < xb_max(c->each_count, 1); i++) {
        const xb_rating rating = xb_rate(&cases, c->each_count > 0 ? i : XB_WHOLE_CASES);
        part *p = add_part(j, XB_CASE_VALID, rank_of_part(c, i));
        p->ends[0].device.name = rating.device;
        p->speed = p->figures[XB_MIN_GBYTES] = rating.gbytes_per_second / c->ranks;
        p->figures[XB_MIN_FRACTION_OF_TRIAD] = p->figures[XB_MIN_EFFICIENCY] = rating.efficiency;
    }
}

static const char *why_no_figure(const judgement *j, xb_limit limit) {
    if (limit == XB_MAX_SPREAD)
        return "a spread needs two pairs, or two ranks with mode = each or alone";
    if (limit == XB_MIN_FRACTION_OF_TRIAD || (limit == XB_MIN_EFFICIENCY && is_rating(j->section)))
        return xb_times_links(j->of.c) || j->of.c->figures.bytes == 0
                   ? "the triad does not bear on this benchmark"
                   : "the run has no ceiling for it, or one that fits in the cache";
    if (is_rating(j->section))
        return "a rating is in GB/s, and has no such figure";
    if (limit == XB_MIN_EFFICIENCY)
        return "an efficiency needs coupled ranks, and the same case on fewer of them";
    return limit == XB_MIN_GFLOPS   ? "the benchmark counts no flops"
           : limit == XB_MIN_GBYTES ? "the benchmark counts no bytes"
                                    : "the result has no time for it";
}

static void give_row(const judgement *j, xb_limit limit, const part *p, double figure, const char *note) {
    const xb_case_view *c = j->of.c;
    xb_check_row row = j->row;
    xb_string reason;
    row.limit = limit;
    row.note = note;
    memcpy(row.ends, p->ends, sizeof row.ends);
    if (p->status != XB_CASE_VALID) {
        const bool is_shared = p->status == c->figures.status && c->reason[0];
        reason = xb_format("%s%s%s", xb_status_names[p->status], is_shared ? ": " : "", is_shared ? c->reason : "");
        row.note = reason.text;
    } else if (isnan(figure)) {
        row.note = why_no_figure(j, limit);
    } else {
        row.figure = figure;
        row.status = xb_is_worse(limit, figure, xb_bound_of(j->section, limit)) ? XB_SLOW : XB_OK;
    }
    j->sink.take(j->sink.context, &row);
}

/* The row is that of the slowest, or of the first without a figure. */
static void judge_spread(const judgement *j) {
    const part *slowest = j->parts, *fastest = j->parts;
    for (const part *p = j->parts; p < j->parts + j->part_count; p++) {
        if (p->status != XB_CASE_VALID || isnan(positive(p->speed)) || j->part_count < 2) {
            give_row(j, XB_MAX_SPREAD, p, NAN, "");
            return;
        }
        slowest = p->speed < slowest->speed ? p : slowest;
        fastest = p->speed > fastest->speed ? p : fastest;
    }
    const xb_row_end *ends = fastest->ends;
    const xb_string name = isnan(ends[1].rank) ? xb_format("rank %.0f", ends[0].rank)
                                               : xb_format("ranks %.0f and %.0f", ends[0].rank, ends[1].rank);
    give_row(j, XB_MAX_SPREAD, slowest, 1 - slowest->speed / fastest->speed,
             xb_format("the slowest of %zu, against %s on %.100s", j->part_count, name.text, ends[0].device.host).text);
}

/* The first case of a study has no efficiency, and needs none if the section covers another that is held against it. */
static bool is_covered_baseline(const judgement *j) {
    const xb_run_view *run = j->of.run;
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        if (c != j->of.c && c->baseline == (double)(j->of.c - run->cases) &&
            xb_covers(j->section, (xb_candidate){run, c}))
            return true;
    return false;
}

static xb_string note_on(const judgement *j, xb_limit limit) {
    const xb_case_view *c = j->of.c;
    const bool is_total = c->ranks > 1 && c->pair_count == 0 && (limit == XB_MIN_GBYTES || limit == XB_MIN_GFLOPS);
    if (is_rating(j->section))
        return is_total
                   ? xb_format("for each device: the rating of %.0f coupled ranks, divided by %.0f", c->ranks, c->ranks)
                   : (xb_string){""};
    xb_string note =
        xb_format("%s", limit == XB_MIN_GFLOPS && c->definition->merit.observable ? c->definition->merit.title : "");
    if (is_total)
        xb_list_add(note.text, sizeof note.text, ", ", "all ranks together");
    if (c->figures.flags & XB_CACHE_RESIDENT)
        xb_list_add(note.text, sizeof note.text, ", ", "cache-resident");
    return note;
}

static void judge_limit(const judgement *j, xb_limit limit) {
    if (limit == XB_MAX_SPREAD) {
        judge_spread(j);
        return;
    }
    if (limit == XB_MIN_EFFICIENCY && !is_rating(j->section) && j->of.c->each_count == 0 && is_covered_baseline(j))
        return;
    const xb_string note = note_on(j, limit);
    for (const part *p = j->parts; p < j->parts + j->part_count; p++)
        give_row(j, limit, p, positive(p->figures[limit]), note.text);
}

static xb_case_name name_subject(const judgement *j) {
    const xb_case_view *c = j->of.c;
    xb_case_name name = xb_name_case(c, NULL, NULL);
    const size_t size = sizeof name.text;
    if (is_rating(j->section))
        xb_print(name.text, size, "rating, rules %s", j->of.run->rules->id);
    else if (c->label[0])
        xb_list_add(name.text, size, " ", xb_format("(%s)", c->label).text);
    if (strcmp(c->scaling, xb_scaling_choices[XB_STRONG].name) == 0 && c->whole[0])
        xb_list_add(name.text, size, ", part of ", c->whole);
    if (c->ranks > 1)
        xb_list_add(name.text, size, ", ", xb_format("%.0f ranks", c->ranks).text);
    return name;
}

static xb_status judge_candidate(judgement j, xb_error *error) {
    const xb_case_view *c = j.of.c;
    j.parts = calloc(c->each_count + c->pair_count + 1, sizeof *j.parts);
    if (!j.parts)
        return XB_OUT_OF_MEMORY(error);
    const xb_case_name subject = name_subject(&j);
    j.row.section = j.section;
    j.row.subject = subject.text;
    j.row.backend = c->backend;
    if (is_rating(j.section))
        list_ratings(&j);
    else if (c->pair_count > 0 && c->each_count == 0 && c->figures.status == XB_CASE_VALID)
        list_pairs(&j);
    else
        list_ranks(&j);
    for (xb_limit limit = 0; limit < XB_LIMITS; limit++)
        if (xb_sets_limit(j.section, limit))
            judge_limit(&j, limit);
    free(j.parts);
    return XB_OK;
}

xb_string xb_fault_of(const xb_run_view *run) {
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        if (c->figures.status == XB_CASE_INVALID)
            return xb_format("the result has an invalid case: %.60s on %.20s: %s", c->benchmark, c->backend, c->reason);
    return run->is_complete ? (xb_string){""}
                            : xb_format("the result is incomplete%s%s", run->stopped[0] ? ": " : "", run->stopped);
}

/* A run of the rated deck that got no rating must not hide behind another that did. */
static void judge_lack_of_rating(const judgement *j, const xb_run_view *run) {
    xb_error reason;
    if (run->is_rated || !xb_is_nearly_rated(run) || xb_check_ratable(run, &reason) == XB_OK)
        return;
    const xb_string note = xb_format("the result is not rated: %s", reason.message);
    xb_check_row row = j->row;
    row.section = j->section;
    row.note = note.text;
    j->sink.take(j->sink.context, &row);
}

static xb_status judge_section(judgement j, const xb_run_view *run, xb_rank_device *const *devices, xb_error *error) {
    if (is_rating(j.section))
        judge_lack_of_rating(&j, run);
    for (size_t at = 0; xb_next_candidate(j.section, run, &at, &j.of);) {
        j.devices = devices[xb_find_device(run, j.of.c->backend) - run->devices];
        if (xb_covers(j.section, j.of))
            XB_TRY(judge_candidate(j, error));
    }
    return XB_OK;
}

xb_status xb_judge_result(const xb_deck *limits, const xb_run_view *run, const char *file, xb_row_sink sink,
                          xb_error *error) {
    const xb_string fault = xb_fault_of(run);
    xb_check_row row = xb_blank_row(XB_UNDECIDED, file);
    row.ends[0].device.host = run->host;
    row.note = fault.text;
    if (fault.text[0])
        sink.take(sink.context, &row);
    xb_rank_device *devices[XB_MAX_RESULT_DEVICES] = {0};
    xb_status status = XB_OK;
    for (size_t d = 0; status == XB_OK && d < run->device_count; d++) {
        devices[d] = xb_list_rank_devices(run, &run->devices[d]);
        status = devices[d] ? XB_OK : XB_OUT_OF_MEMORY(error);
    }
    for (size_t i = 0; status == XB_OK && i < limits->section_count; i++)
        status = judge_section((judgement){&limits->sections[i], .sink = sink, .row = row}, run, devices, error);
    for (size_t d = 0; d < run->device_count; d++)
        free(devices[d]);
    return status;
}
