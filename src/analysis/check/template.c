/* A limits file from a result. Each section is read back and judged as `check` would, so the result passes it. */
#include "analysis/check/check.h"

#include "analysis/check/judge.h"
#include "base/array.h"
#include "base/integer.h"
#include "deck/process_grid_key.h"
#include "deck/transport_key.h"
#include "result/matching.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SHARE 0.95
#define EVERY_LIMIT                                                                                                    \
    "min_gbytes_per_second = 0\nmin_gflops = 0\nmin_efficiency = 0\nmax_seconds = 0\nmax_spread = 100%\n"

/* A section's heading and selectors. */
typedef struct {
    char text[XB_MAX_KEYS * 320];
} draft;

static xb_status read_draft(const draft *d, const char *line, xb_deck *limits) {
    char text[sizeof d->text + sizeof(xb_string) + sizeof EVERY_LIMIT];
    xb_print(text, sizeof text, "%s%s%s", d->text, line, EVERY_LIMIT);
    return xb_parse_limits(limits, "template", text, &(xb_error){""});
}

/* Adds the line, as stdout would show it, unless the section then fails to cover its case. */
static bool try_line(draft *d, xb_string line, xb_candidate candidate) {
    xb_deck limits = {0};
    xb_make_printable(line.text, false);
    line = xb_format("%s\n", line.text);
    const bool fits = read_draft(d, line.text, &limits) == XB_OK && xb_covers(limits.sections, candidate);
    if (fits)
        xb_list_add(d->text, sizeof d->text, "", line.text);
    xb_deck_free(&limits);
    return fits;
}

static const char *const quotes[] = {"", "\"", "'"};

/* A label that no heading can spell is left out. */
static void add_heading(draft *d, const char *name, const char *label, xb_candidate candidate) {
    for (size_t i = 0; label[0] && i < XB_COUNT(quotes); i++)
        if (try_line(d, xb_format("[%s %s%s%s]", name, quotes[i], label, quotes[i]), candidate))
            return;
    try_line(d, xb_format("[%s]", name), candidate);
}

/* The process grid follows from the ranks, so it counts only among cases on as many. */
static bool varies(const xb_section *kind, size_t key, const char *value, xb_candidate candidate) {
    const bool is_grid = xb_section_key(kind, key)->parse == xb_parse_process_grid;
    xb_candidate other;
    for (size_t at = 0; xb_next_candidate(kind, candidate.run, &at, &other);)
        if ((!is_grid || other.c->ranks == candidate.c->ranks) &&
            strcmp(xb_selector_value(kind, key, other).text, value) != 0)
            return true;
    return false;
}

/* A figure depends on the size, the precision and what the deck changed, and a total on the number of ranks. */
static bool is_notable(const xb_section *kind, size_t key, const char *value, const xb_case_view *c) {
    const xb_key *definition = xb_section_key(kind, key);
    if (definition == &xb_run_keys[XB_RUN_RANKS])
        return c->ranks > 1 || kind->benchmark != &xb_rating_benchmark;
    if (key == XB_BACKEND_SELECTOR || definition->parse == xb_parse_process_grid)
        return false;
    if (key < XB_FIRST_OWN_SELECTOR + 2 && definition->parse != xb_parse_transport)
        return true;
    return strcmp(value, definition->default_text) != 0;
}

static void add_selectors(draft *d, const xb_section *kind, xb_candidate candidate) {
    XB_FOR_SELECTORS (key, kind) {
        const xb_string value = xb_selector_value(kind, key, candidate);
        if (!is_notable(kind, key, value.text, candidate.c) && !varies(kind, key, value.text, candidate))
            continue;
        const char *name = xb_section_key(kind, key)->name, *dot = value.text[0] == '/' ? "." : "";
        for (size_t i = 0; i < XB_COUNT(quotes); i++)
            if (try_line(d, xb_format("%s = %s%s%s%s", name, quotes[i], dot, value.text, quotes[i]), candidate))
                break;
    }
}

typedef struct {
    double worst[XB_LIMITS];
    bool has_gaps[XB_LIMITS];
} measures;

static void measure(void *context, const xb_check_row *row) {
    measures *m = context;
    if (row->limit == XB_LIMITS)
        return;
    m->has_gaps[row->limit] |= isnan(row->figure);
    if (isnan(m->worst[row->limit]) || xb_is_worse(row->limit, row->figure, m->worst[row->limit]))
        m->worst[row->limit] = row->figure;
}

/* Rounds away from the figure, to four digits. 1.234 would look like thousands, so it gets three. */
static xb_string spell_limit(xb_limit limit, double worst) {
    if (limit == XB_MAX_SPREAD)
        return xb_format("%g%%", ceil((1 - SHARE * (1 - worst)) * XB_WHOLE) / 100);
    const double bound = xb_is_upper_limit(limit) ? worst / SHARE : worst * SHARE;
    const double step = bound >= 1 && bound < 10 ? 0.01 : pow(10, floor(log10(bound)) - 3);
    return xb_format("%.12g", step * (xb_is_upper_limit(limit) ? ceil(bound / step) : floor(bound / step)));
}

/* Limits that would only repeat the GB/s are left out. */
static bool is_worth_setting(xb_limit limit, const xb_section *section, const xb_case_view *c) {
    if (section->benchmark == &xb_rating_benchmark)
        return limit != XB_MIN_EFFICIENCY;
    if (limit == XB_MIN_GFLOPS)
        return section->benchmark->merit.observable != NULL;
    return limit != XB_MAX_SECONDS || section->benchmark->times_links || !(c->figures.gbytes_per_second > 0);
}

typedef struct {
    xb_text text;
    char **drafts; /* those that have been written */
    size_t count, room;
} limits_text;

static xb_status write_limits(limits_text *out, const draft *d, const xb_string *lines, xb_error *error) {
    for (size_t i = 0; i < out->count; i++)
        if (strcasecmp(out->drafts[i], d->text) == 0)
            return XB_OK;
    XB_TRY(XB_MAKE_ROOM(out->drafts, out->count, out->room, error));
    out->drafts[out->count] = strdup(d->text);
    if (!out->drafts[out->count])
        return XB_OUT_OF_MEMORY(error);
    out->count++;
    xb_text_printf(&out->text, "\n%s%s", d->text, lines->text);
    return out->text.length <= XB_MAX_DECK_BYTES
               ? XB_OK
               : XB_FAIL(error, XB_BAD_INPUT,
                         "it has too many cases for a limits file, which may be at most 1 MiB long");
}

static void write_omission(limits_text *out, const xb_case_view *c) {
    xb_string line = xb_format("# %.300s on %.20s has no limit, as it %s.", xb_name_case(c, NULL, NULL).text,
                               c->backend, c->definition ? "was skipped on some or all ranks" : "is of a later xbench");
    xb_make_printable(line.text, false);
    xb_text_printf(&out->text, "\n%s\n", line.text);
}

static xb_status add_section(limits_text *out, const draft *d, xb_candidate candidate, xb_error *error) {
    xb_deck limits = {0};
    measures m = {.worst = {NAN, NAN, NAN, NAN, NAN, NAN}};
    const xb_status status = read_draft(d, "", &limits) == XB_OK
                                 ? xb_judge_result(&limits, candidate.run, "", (xb_row_sink){measure, &m}, error)
                                 : XB_OUT_OF_MEMORY(error);
    xb_string lines = {""};
    for (xb_limit limit = 0; status == XB_OK && limit < XB_LIMITS; limit++)
        if (!m.has_gaps[limit] && !isnan(m.worst[limit]) && is_worth_setting(limit, limits.sections, candidate.c))
            xb_list_add(
                lines.text, sizeof lines.text, "",
                xb_format("%s = %s\n", xb_limit_keys[limit].name, spell_limit(limit, m.worst[limit]).text).text);
    xb_deck_free(&limits);
    XB_TRY(status);
    if (lines.text[0])
        return write_limits(out, d, &lines, error);
    write_omission(out, candidate.c);
    return XB_OK;
}

/* Links within nodes and between them get limits of their own. */
static xb_status add_sections(limits_text *out, const xb_section *kind, xb_candidate candidate, xb_error *error) {
    draft whole = {""}, classes[2];
    add_heading(&whole, kind->name, kind->benchmark == &xb_rating_benchmark ? "" : candidate.c->label, candidate);
    add_selectors(&whole, kind, candidate);
    bool has_both = candidate.c->pair_count > 0;
    for (int i = 0; has_both && i < 2; i++) {
        classes[i] = whole;
        has_both = try_line(
            &classes[i], xb_format("%s = %s", xb_pairs_key.name, xb_pairs_key.choices[XB_PAIRS_WITHIN_NODES + i].name),
            candidate);
    }
    if (!has_both)
        return add_section(out, &whole, candidate, error);
    XB_TRY(add_section(out, &classes[0], candidate, error));
    return add_section(out, &classes[1], candidate, error);
}

static xb_status add_all_sections(limits_text *out, const xb_run_view *run, xb_error *error) {
    xb_section kind = xb_limits_section(0);
    xb_candidate rated;
    for (size_t at = 0; xb_next_candidate(&kind, run, &at, &rated);)
        XB_TRY(add_sections(out, &kind, rated, error));
    for (const xb_case_view *c = run->cases; c < run->cases + run->case_count; c++)
        if (c->definition && xb_start_section(xb_limits_section, c->benchmark, &kind, error) == XB_OK)
            XB_TRY(add_sections(out, &kind, (xb_candidate){run, c}, error));
        else
            write_omission(out, c);
    return out->count > 0 ? XB_OK : XB_FAIL(error, XB_UNDECIDED, "it has no figure to take a limit from");
}

xb_status xb_make_limits_template(const xb_run_view *run, char **text, xb_error *error) {
    const xb_string fault = xb_fault_of(run);
    if (fault.text[0])
        return XB_FAIL(error, XB_UNDECIDED, "no limits are taken from it, since %s", fault.text);
    limits_text out = {0};
    xb_string origin =
        xb_format("%.100s on %.100s, %.40s", run->device_count ? run->devices->name : "", run->host, run->started);
    xb_make_printable(origin.text, false);
    xb_text_printf(&out.text, "# For `xbench check --require`: limits 5%% short of the slowest rank or pair of\n# %s\n",
                   origin.text);
    const xb_status status = add_all_sections(&out, run, error);
    for (size_t i = 0; i < out.count; i++)
        free(out.drafts[i]);
    free((void *)out.drafts);
    if (status == XB_OK)
        return xb_text_finish(&out.text, text, error);
    free(out.text.data);
    return status;
}
