/* Bars of absolute speed, case by case. One machine has a bar for each case, and several have a card for each. */
#include "analysis/report/page.h"

#include "result/scaling.h"

/* Cases stand in these blocks, in this order. The bars of a block share a scale. */
typedef enum { RATED, SMALL, ALONE, TOGETHER, OTHER, LINKS, STUDIED, BLOCKS } block;
static const char *const block_titles[BLOCKS] = {
    "The rating's cases, and the triad", "Small problems", "Each rank alone",
    "Each rank, with all running",       "Other cases",    "Links",
    "The cases of the scaling studies"};

enum { THROTTLED, UNSTABLE, CACHED, MARKS };
static const char *const mark_signs[MARKS] = {"\u2020", "~", "*"};
static const char *const mark_meanings[MARKS] = {"throttled", "unstable",
                                                 "fits in the cache, so it can pass the triad"};

/* The cases that match, one or more for each machine that ran them. */
typedef struct {
    const xb_shown_case *first, *end;
    const xb_shown_case *namer; /* the first that belongs in the block */
    block block;
} match;

static block block_of(const xb_shown_case *c) {
    if (c->rated && c->rated->family == XB_SMALL_FAMILY)
        return SMALL;
    if (c->rated || (c->view->is_ceiling && c->result->run.is_rated))
        return RATED;
    if (xb_times_links(c->view))
        return LINKS;
    if (!isnan(xb_speedup_of(&c->result->run, c->view).speedup))
        return STUDIED;
    return c->view->each_count < 2 ? OTHER : strcmp(c->view->mode, "alone") == 0 ? ALONE : TOGETHER;
}

static match match_at(const xb_page *page, const xb_shown_case *first) {
    match m = {first, first, first, BLOCKS};
    for (; m.end < page->shown.cases + page->shown.count && m.end->listed->match == first->listed->match; m.end++)
        if (block_of(m.end) < m.block)
            m.namer = m.end, m.block = block_of(m.end);
    return m;
}

#define FOR_MATCHES(m, page)                                                                                           \
    for (match m = match_at(page, (page)->shown.cases); (m).first != (m).end; (m) = match_at(page, (m).end))

static bool has_mark(const xb_shown_case *c, int mark) {
    const xb_figures *f = &c->view->figures;
    return mark == THROTTLED
               ? cJSON_GetArraySize(f->throttle_reasons) > 0
               : f->gbytes_per_second > 0 && f->flags & (mark == UNSTABLE ? XB_UNSTABLE : XB_CACHE_RESIDENT);
}

static double full_length(const xb_page *page, block b) {
    double max = 0;
    FOR_MATCHES (m, page) {
        for (const xb_shown_case *c = m.first; c < m.end && m.block == b; c++)
            max = fmax(max, c->is_median ? fmax(c->view->figures.gbytes_per_second, c->fastest) : 0);
    }
    return max;
}

/* A case that moves next to no data is judged by its time. */
static bool shows_time(const xb_figures *f) {
    return !(f->gbytes_per_second >= 0.01);
}

/* The three cells after the label. */
static void write_speed(FILE *stream, const xb_shown_case *c, double full, const char *after_share) {
    const xb_figures *f = &c->view->figures;
    if (f->status != XB_CASE_VALID) {
        xb_html(stream, "<small class='%s' style='grid-column:span 3'>%s%s%s</small>\n",
                xb_went_wrong(f->status) ? "bad" : "", xb_status_names[f->status], c->view->reason[0] ? ": " : "",
                c->view->reason);
        return;
    }
    const double scale = shows_time(f) ? NAN : 1 / full;
    xb_write_bar(stream, c->machine, scale * f->gbytes_per_second, scale * c->slowest, scale * c->fastest);
    xb_html(stream, "<span class='n'><b>%s</b>%s</span><small>",
            (shows_time(f) ? xb_show_seconds(f->seconds.median) : xb_show_rate(f->gbytes_per_second)).text,
            shows_time(f) ? "" : " GB/s");
    if (f->fraction_of_triad > 0)
        xb_html(stream, "%s%s ", xb_show_percentage(f->fraction_of_triad, 0).text, after_share);
    for (int mark = 0; mark < MARKS; mark++)
        if (has_mark(c, mark))
            xb_html(stream, "<span title='%s'>%s</span>", mark_meanings[mark], mark_signs[mark]);
    xb_html(stream, "</small>\n");
}

/* What makes a bar unlike its neighbours, or less than all of its repeats. */
static void write_caveats(FILE *stream, const xb_shown_case *c, const match *m) {
    bool revisions_differ = false;
    for (const xb_shown_case *other = m->first; other < m->end; other++)
        revisions_differ |= other->view->revision != c->view->revision;
    if (revisions_differ)
        xb_html(stream, " <span class='bad'>revision %.0f</span>", c->view->revision);
    if (c->valid > 0 && c->wrong > 0)
        xb_html(stream, " <span class='bad'>not valid in %zu of %zu launches</span>", c->wrong, c->valid + c->wrong);
}

static void write_title(FILE *stream, const match *m) {
    const xb_shown_case *c = m->namer;
    const bool heading_tells_ranks = (m->block == ALONE || m->block == TOGETHER) && !c->listed->has_other_inputs;
    xb_listed_case without_ranks = *c->listed;
    without_ranks.names_ranks = false;
    if (c->rated && m->block == RATED)
        xb_html(stream, "<b>%s</b> ", c->result->run.rules->families[c->rated->family].title);
    xb_html(stream, "<span title='%s'>%s</span> <small>%s</small>", c->listed->name,
            (heading_tells_ranks ? xb_name_matched_case(&without_ranks, NULL) : xb_title_case(c)).text,
            xb_section_of(c));
}

static void write_match(const xb_page *page, const match *m, double full) {
    FILE *stream = page->stream;
    const bool is_card = page->charted > 1;
    if (is_card) {
        xb_html(stream, "<figure><figcaption>");
        write_title(stream, m);
        xb_html(stream, "</figcaption><div class='bars'>\n");
    }
    for (const xb_shown_case *c = m->first; c < m->end; c++) {
        if (!c->is_median)
            continue;
        if (is_card) {
            xb_open_bar_row(page, c->machine);
        } else {
            xb_html(stream, "<div class='who'>");
            write_title(stream, m);
        }
        write_caveats(stream, c, m);
        xb_html(stream, "</div>");
        write_speed(stream, c, full, is_card ? "" : " of triad");
    }
    if (is_card)
        xb_html(stream, "</div></figure>\n");
}

static void write_key(const xb_page *page, bool has_headings) {
    bool is_used[MARKS] = {0}, has_share = false, has_repeats = false, has_single = false, has_ranks = false;
    const xb_shown_case *credited = NULL;
    XB_FOR_SHOWN (c, &page->shown) {
        for (int mark = 0; mark < MARKS; mark++)
            is_used[mark] |= c->is_median && has_mark(c, mark);
        if (c->rated && c->rated->bytes_per_flop > 0 && !(c->view->figures.bytes_per_flop > 0))
            credited = c;
        has_share |= c->view->figures.fraction_of_triad > 0;
        has_repeats |= c->valid > 1, has_single |= c->valid == 1, has_ranks |= xb_ranks_in(c->view) > 1;
    }
    xb_html(page->stream, "<p>%s%s%s%s%s", has_headings ? "Bars under one heading share a scale. " : "",
            has_repeats ? "Of repeats, a bar is the median launch, and its black line their range. " : "",
            has_single ? "The black line of a single launch is its 95% interval; the next launch can differ by more. "
                       : "",
            has_ranks ? "Ranks that share a problem count together; otherwise a bar is the median rank's. " : "",
            has_share ? "Percentages are of the same launch's triad. " : "");
    for (int mark = 0; mark < MARKS; mark++)
        if (is_used[mark])
            xb_html(page->stream, "<b>%s</b>&nbsp;%s. ", mark_signs[mark], mark_meanings[mark]);
    if (credited)
        xb_html(page->stream, "The rating under rules %s credits %s with %g bytes a flop, unlike its bar.",
                credited->result->run.rules->id, credited->rated->benchmark, credited->rated->bytes_per_flop);
    xb_html(page->stream, "</p>\n");
}

xb_status xb_write_speeds(const xb_page *page, xb_error *error) {
    (void)error;
    size_t sizes[BLOCKS] = {0}, blocks = 0, cases = 0;
    FOR_MATCHES (m, page) {
        blocks += sizes[m.block]++ == 0;
    }
    if (blocks > 0)
        write_key(page, blocks > 1);
    for (block b = RATED; b < BLOCKS; cases += sizes[b++]) {
        if (sizes[b] == 0 || cases >= XB_MAX_CHARTED_CASES)
            continue;
        const bool is_folded = b == STUDIED && blocks > 1; /* they have a section of their own */
        if (is_folded)
            xb_html(page->stream, "<details style='margin-top:12px'><summary><b>%s</b></summary>", block_titles[b]);
        else if (blocks > 1)
            xb_html(page->stream, "<h3>%s</h3>", b == OTHER && cases == 0 ? "Cases" : block_titles[b]);
        xb_html(page->stream, "<div class='%s'>\n", page->charted > 1 ? "cards" : "bars");
        const double full = full_length(page, b);
        size_t written = cases;
        FOR_MATCHES (m, page) {
            if (m.block == b && ++written <= XB_MAX_CHARTED_CASES)
                write_match(page, &m, full);
        }
        xb_html(page->stream, is_folded ? "</div></details>\n" : "</div>\n");
    }
    xb_write_left_out(page->stream, cases, XB_MAX_CHARTED_CASES, "case");
    return XB_OK;
}
