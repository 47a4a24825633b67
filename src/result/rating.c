#include "result/rating.h"

#include "deck/settings.h"
#include "result/division.h"

#include <math.h>
#include <string.h>

const xb_rules *xb_find_rules(const char *id) {
    const xb_rules *const *rules = xb_known_rules;
    while (*rules && strcmp((*rules)->id, id) != 0)
        rules++;
    return *rules;
}

/* The value of a count or a duration; NaN if the text is neither. */
static double amount_of(const xb_key *key, const char *text) {
    xb_value value = {0};
    if (key->parse(key, text, &value, &(xb_error){""}) != XB_OK)
        return NAN;
    return key->parse == xb_parse_duration ? value.seconds : (double)value.number;
}

static bool is_instance(const xb_case_view *c, const xb_rated_case *rated) {
    static const xb_key time_key = {.default_text = "", .parse = xb_parse_duration, .max = UINT64_C(1) << 50};
    if (strcmp(c->benchmark, rated->benchmark) != 0)
        return false;
    xb_string list = xb_format("%s", rated->parameters);
    for (char *rest = list.text; rest;) {
        char *value = strsep(&rest, " ");
        const char *key = strsep(&value, "=");
        if (!xb_json_is(c->parameters, key, value))
            return false;
    }
    return rated->min_seconds == 0 || amount_of(&time_key, xb_json_text(c->parameters, "time")) >= rated->min_seconds;
}

/* A rating is of all ranks at once, in the run's own mode. */
static bool loads_every_rank(const xb_run_view *run, const xb_case_view *c) {
    if (run->ranks == 1) /* or a dry run, which lists no ranks */
        return true;
    return strcmp(c->mode, run->mode) == 0 && strcmp(c->mode, "alone") != 0 &&
           (run->is_per_rank || c->ranks == run->ranks);
}

/* The first instance counts, so that repeating a case under other labels gains nothing. */
static xb_rated_cases find_cases(const xb_run_view *run, const xb_rules *rules, const char *backend) {
    xb_rated_cases rated = {.rules = rules};
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++) {
        if (strcmp(c->backend, backend) != 0)
            continue;
        rated.ceiling = !rated.ceiling && c->is_ceiling ? c : rated.ceiling;
        for (size_t i = 0; i < rules->case_count; i++) {
            if (rated.cases[i] || !is_instance(c, &rules->cases[i]))
                continue;
            rated.is_held_back[i] = !loads_every_rank(run, c);
            if (!rated.is_held_back[i])
                rated.cases[i] = c, rated.found++;
        }
    }
    return rated;
}

xb_rated_cases xb_find_rated_cases(const xb_run_view *run, const char *backend) {
    return find_cases(run, run->rules, backend);
}

const xb_rated_case *xb_find_rated_case(const xb_rules *rules, const xb_case_view *c) {
    for (size_t i = 0; i < rules->case_count; i++)
        if (is_instance(c, &rules->cases[i]))
            return &rules->cases[i];
    return NULL;
}

/* The share of the rules' cases that the run has, on the backend that has most. */
static double share_of_cases(const xb_run_view *run, const xb_rules *rules) {
    double share = 0;
    for (size_t d = 0; d < run->device_count; d++) {
        const xb_rated_cases rated = find_cases(run, rules, run->devices[d].backend);
        size_t count = rated.found;
        for (size_t i = 0; i < rules->case_count; i++)
            count += rated.is_held_back[i];
        share = fmax(share, (double)count / (double)rules->case_count);
    }
    return share;
}

const xb_rules *xb_nearest_rules(const xb_run_view *run) {
    const xb_rules *nearest = xb_known_rules[0];
    for (const xb_rules *const *rules = xb_known_rules + 1; *rules; rules++)
        nearest = share_of_cases(run, *rules) > share_of_cases(run, nearest) ? *rules : nearest;
    return nearest;
}

bool xb_is_nearly_rated(const xb_run_view *run) {
    return share_of_cases(run, run->rules) >= 0.5;
}

bool xb_is_sustained_for_rating(const xb_run_view *run, const xb_case_view *c) {
    const xb_rated_case *rated = xb_find_rated_case(run->rules, c);
    return rated && c->duration < 2 * rated->min_duration && xb_is_nearly_rated(run);
}

/* Whether a rate exceeds the memory's peak. It is tested as well as the flag, which an edit could drop. */
static bool is_impossible(const xb_figures *figures, double ranks, const xb_device_view *device) {
    const bool exceeds_peak = strcmp(figures->device, device->name) == 0 &&
                              xb_gbytes_of_a_run(figures) / ranks > device->peak_gbytes_per_second;
    return (exceeds_peak || figures->flags & XB_ABOVE_PEAK) && !(figures->flags & XB_CACHE_RESIDENT);
}

static xb_status check_figures(const xb_case_view *c, const xb_rated_case *rated, const xb_device_view *device,
                               xb_error *reason) {
    for (const xb_figures *rank = c->each; rank < c->each + c->each_count; rank++) {
        const bool has_same_work = rated->bytes_per_flop > 0 || xb_has_same_work(rank, &c->figures);
        const char *fault = rank->status != XB_CASE_VALID    ? xb_status_names[rank->status]
                            : is_impossible(rank, 1, device) ? "above the memory's peak"
                            : !has_same_work                 ? "credited with other work"
                                                             : NULL;
        if (fault)
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s on %s, rank %.0f", c->benchmark, fault, c->backend,
                           rank->rank);
    }
    return is_impossible(&c->figures, c->ranks, device)
               ? XB_FAIL(reason, XB_BAD_INPUT, "%s is above the memory's peak on %s", c->benchmark, c->backend)
               : XB_OK;
}

/* A case that is only planned, or loaded for showing, has no list of checks. */
static xb_status check_limits(const xb_case_view *c, const xb_rated_case *rated, xb_error *reason) {
    for (const xb_required_check *due = rated->checks; c->checks && due && due->name; due++)
        for (unsigned stage = XB_BEFORE_TIMING; stage <= XB_AFTER_TIMING; stage++) {
            const xb_string name = xb_name_at_stage(due->name, stage);
            const cJSON *check = c->checks->child;
            while (check && !xb_json_is(check, "name", name.text))
                check = check->next;
            if (due->when & stage && !(xb_json_number(check, "value") <= due->limit))
                return XB_FAIL(reason, XB_BAD_INPUT, "%s on %s has not passed %s at the rules' limit of %g",
                               c->benchmark, c->backend, name.text, due->limit);
        }
    return XB_OK;
}

static xb_status check_cases(const xb_run_view *run, const xb_device_view *device, bool as_in_format_1,
                             xb_error *reason) {
    const size_t count = run->rules->case_count;
    size_t missing = count;
    const xb_rated_cases found = xb_find_rated_cases(run, device->backend);
    for (size_t i = 0; i < count; i++) {
        const xb_rated_case *rated = &run->rules->cases[i];
        const xb_case_view *c = found.cases[i];
        missing = c || missing < count ? missing : i;
        if (!c)
            continue;
        if (c->figures.status != XB_CASE_VALID)
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s on %s", c->benchmark, xb_status_names[c->figures.status],
                           c->backend);
        if (rated->iterations && c->observables && c->column_iterations != rated->iterations)
            return XB_FAIL(reason, XB_BAD_INPUT, "%s ran %.0f of its %d iterations on %s", c->benchmark,
                           fmax(c->column_iterations, 0), rated->iterations, c->backend);
        if (fmax(c->duration, 0) < rated->min_duration)
            return XB_FAIL(reason, XB_BAD_INPUT, "%s %s has a duration of %g s, and the rules need %g s", c->benchmark,
                           rated->title, fmax(c->duration, 0), rated->min_duration);
        XB_TRY(check_limits(c, rated, reason));
        if (!as_in_format_1)
            XB_TRY(check_figures(c, rated, device, reason));
    }
    if (missing < count && found.is_held_back[missing])
        return XB_FAIL(reason, XB_BAD_INPUT, "the rules need each case on all ranks at once, in the run's own mode");
    if (!xb_is_nearly_rated(run))
        return XB_FAIL(reason, XB_BAD_INPUT, "that needs the cases of the deck `rated`");
    return missing < count
               ? XB_FAIL(reason, XB_BAD_INPUT, "%s %s is missing, or has other keys than the deck `rated` gives it",
                         run->rules->cases[missing].benchmark, run->rules->cases[missing].title)
               : XB_OK;
}

static xb_status check_run(const xb_run_view *run, bool as_in_format_1, xb_error *reason) {
    if (!run->is_complete || run->device_count == 0)
        return XB_FAIL(reason, XB_BAD_INPUT, "the run is incomplete");
    if (run->status_counts[XB_CASE_INVALID])
        return XB_FAIL(reason, XB_BAD_INPUT, "a case is invalid");
    for (size_t d = 0; d < run->device_count; d++)
        XB_TRY(check_cases(run, &run->devices[d], as_in_format_1, reason));
    if (strcmp(run->inject, "none") != 0)
        return XB_FAIL(reason, XB_BAD_INPUT, "--inject damages the output");
    for (const xb_timing_rule *rule = run->rules->timing; rule < run->rules->timing + run->rules->timing_count;
         rule++) {
        const xb_key *key = &xb_run_keys[rule->key];
        const char *set = xb_json_text(run->settings, key->name);
        if (!(amount_of(key, set) >= amount_of(key, rule->min)))
            return XB_FAIL(reason, XB_BAD_INPUT, "%s is %s, and the rules need %s", key->name, set[0] ? set : "unknown",
                           rule->min);
    }
    return XB_OK;
}

xb_status xb_check_ratable(const xb_run_view *run, xb_error *reason) {
    return check_run(run, false, reason);
}

bool xb_is_rated_in_its_format(const xb_run_view *run) {
    return check_run(run, run->format_version == 1 && run->rules == &xb_rules_1, &(xb_error){""}) == XB_OK;
}

static const xb_figures *figures_of(const xb_case_view *c, size_t rank) {
    return rank < c->each_count ? &c->each[rank] : &c->figures;
}

/* From a figure for each case of the rules: a family is the geometric mean of its cases, and the whole that of the
   families. */
static xb_rating combine(const xb_rules *rules, const double *figures) {
    xb_rating rating = {.rules = rules, .efficiency = NAN};
    double logs[XB_SMALL_FAMILY + 1] = {0}, counts[XB_SMALL_FAMILY + 1] = {0}, overall = 0;
    for (size_t i = 0; i < rules->case_count; i++) {
        logs[rules->cases[i].family] += log(figures[i]);
        counts[rules->cases[i].family]++;
    }
    for (size_t f = 0; f < rules->family_count; f++) {
        rating.families[f] = exp(logs[f] / counts[f]);
        overall += logs[f] / counts[f] / (double)rules->family_count;
    }
    rating.gbytes_per_second = exp(overall);
    rating.small = rules->has_small ? exp(logs[XB_SMALL_FAMILY] / counts[XB_SMALL_FAMILY]) : NAN;
    return rating;
}

xb_rating xb_rate(const xb_rated_cases *cases, size_t rank) {
    double scores[XB_MAX_RATED_CASES];
    const char *device = "";
    for (size_t i = 0; i < cases->rules->case_count; i++) {
        const xb_rated_case *rated = &cases->rules->cases[i];
        const xb_figures *figures = figures_of(cases->cases[i], rank);
        scores[i] = rated->bytes_per_flop > 0 ? rated->bytes_per_flop * figures->merit
                                              : rated->bytes * cases->cases[i]->ranks / figures->seconds.median / 1e9;
        device = figures->device;
    }
    xb_rating rating = combine(cases->rules, scores);
    rating.device = device;
    rating.is_of_one_rank = rank != XB_WHOLE_CASES;
    const xb_figures *triad = cases->ceiling ? figures_of(cases->ceiling, rank) : NULL;
    if (triad) /* its fraction is 1, or NaN if it ran from the cache */
        rating.efficiency = rating.gbytes_per_second / (triad->gbytes_per_second / triad->fraction_of_triad);
    return rating;
}

/* A case without an interval, such as HPCG in fewer than six sets, has the range of its samples. */
xb_rating_details xb_detail_rating(const xb_run_view *run, const xb_device_view *device) {
    const xb_rated_cases cases = xb_find_rated_cases(run, device->backend);
    if (cases.found < run->rules->case_count)
        return (xb_rating_details){NAN, NAN, NAN};
    double lows[XB_MAX_RATED_CASES], highs[XB_MAX_RATED_CASES], energies[XB_MAX_RATED_CASES];
    for (size_t i = 0; i < run->rules->case_count; i++) {
        const xb_statistics *seconds = &cases.cases[i]->figures.seconds;
        lows[i] = seconds->median / (isnan(seconds->high) ? seconds->max : seconds->high);
        highs[i] = seconds->median / (isnan(seconds->low) ? seconds->min : seconds->low);
        energies[i] = cases.cases[i]->gbytes_per_joule;
    }
    const double rating = device->rating.gbytes_per_second;
    return (xb_rating_details){rating * combine(run->rules, lows).gbytes_per_second,
                               rating * combine(run->rules, highs).gbytes_per_second,
                               combine(run->rules, energies).gbytes_per_second};
}

xb_string xb_show_ranks(const xb_run_view *run) {
    return xb_format("%s%d rank%s", run->is_per_rank ? "each of " : "", run->ranks, xb_plural(run->ranks));
}

/* Names a rated case that ran another revision than this xbench's. */
static xb_string find_other_revision(const xb_run_view *run) {
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        if (c->definition && c->revision != xb_revision_of(c->definition) && xb_find_rated_case(run->rules, c))
            return xb_format(", %.40s of revision %.0f", c->benchmark, c->revision);
    return (xb_string){""};
}

xb_string xb_terms_in_scope(const xb_run_view *run, const xb_rating *rating, const char *scope) {
    const bool mixes_ranks = run->is_per_rank && !rating->is_of_one_rank; /* only in format 1 */
    const char *division = xb_division_of(run);
    return xb_format("rules %s, %s%s%s%s%s", run->rules->id, division, division[0] ? " division, " : "", scope,
                     mixes_ranks ? ", from the median rank of each case" : "", find_other_revision(run).text);
}

xb_string xb_terms_of(const xb_run_view *run, const xb_rating *rating) {
    return xb_terms_in_scope(run, rating, xb_show_ranks(run).text);
}
