/* The findings on machines without a rating: each against another that ran its cases, as `xbench compare` judges
   them, or else against its own triad. */
#include "analysis/report/page.h"

#include "analysis/compare/comparison.h"
#include "analysis/compare/interval.h"
#include "base/integer.h"
#include "result/rating.h"

#include <stdlib.h>

/* The default of `xbench compare`. */
#define MARGIN 0.03

enum { MAX_OPEN = 4 };

/* B's speed over A's: the geometric mean of the cases that can be compared and move data. */
typedef struct {
    size_t a, b, cases;
    double ratio, low, high;
    xb_verdict verdict;
    bool is_ceiling_alone;
} duel;

static bool have_same_ranks(const xb_machine *a, const xb_machine *b) {
    return strcmp(xb_show_ranks(a->run).text, xb_show_ranks(b->run).text) == 0;
}

static void read_duel(const cJSON *pair, duel *d) {
    const cJSON *mean = xb_json_get(pair, "geometric_mean"), *interval = xb_json_get(mean, "interval"), *row;
    d->cases = xb_to_count(xb_json_number(mean, "cases"));
    d->ratio = xb_json_number(mean, "ratio");
    d->low = xb_json_element(interval, 0), d->high = xb_json_element(interval, 1);
    while (d->verdict < XB_SLOWER && !xb_json_is(mean, "verdict", xb_verdict_names[d->verdict]))
        d->verdict++;
    d->is_ceiling_alone = d->cases == 1;
    cJSON_ArrayForEach (row, xb_json_get(pair, "cases")) {
        if (xb_json_number(row, "ratio") > 0 && !xb_json_is(row, "benchmark", XB_CEILING))
            d->is_ceiling_alone = false;
    }
}

static xb_status fight(const xb_page *page, size_t a, size_t b, duel *d, xb_error *error) {
    const xb_machine *first = &page->all.machines[a], *second = &page->all.machines[b];
    *d = (duel){.a = a, .b = b};
    if (!have_same_ranks(first, second))
        return XB_OK;
    const xb_question question = {
        {&first->launches, xb_backend_of(first)}, {&second->launches, xb_backend_of(second)}, MARGIN};
    cJSON *pair = cJSON_CreateObject();
    const xb_status status = xb_compare_pair(&question, pair, error);
    if (status == XB_OK)
        read_duel(pair, d);
    cJSON_Delete(pair);
    return status;
}

/* The faster is named first. */
static void write_duel(const xb_page *page, duel d) {
    if (d.ratio < 1)
        d = (duel){d.b, d.a, d.cases, 1 / d.ratio, 1 / d.high, 1 / d.low, d.verdict, d.is_ceiling_alone};
    const bool is_clear = d.verdict == XB_FASTER || d.verdict == XB_SLOWER;
    xb_html(page->stream, "<p class='duel'>");
    xb_write_machine(page, d.b);
    if (is_clear)
        xb_html(page->stream, " is <b>%s</b> ", xb_show_lead(d.ratio).text);
    else
        xb_html(page->stream, d.verdict == XB_EQUIVALENT ? " is <b>as fast as</b> " : " <b>cannot be told from</b> ");
    xb_write_machine(page, d.a);
    xb_html(page->stream, "<br><small>A ratio of %s", xb_show_ratio(d.ratio).text);
    if (d.low > 0)
        xb_html(page->stream, ", between %s and %s,", xb_show_ratio(d.low).text, xb_show_ratio(d.high).text);
    xb_html(page->stream, " in %s.%s</small></p>\n",
            (d.is_ceiling_alone ? xb_format("the triad, which is all that they share")
                                : xb_format("the %zu case%s that they share", d.cases, xb_plural((double)d.cases)))
                .text,
            d.verdict == XB_INCONCLUSIVE ? " More launches of each would narrow it." : "");
}

static void write_against_triad(const xb_page *page, size_t machine) {
    double min = NAN, max = NAN;
    size_t count = 0;
    XB_FOR_SHOWN (c, &page->shown) {
        const double share = c->view->figures.fraction_of_triad;
        if (c->machine == machine && c->is_median && xb_is_held_to_triad(c->view) &&
            strcmp(c->view->mode, "alone") != 0)
            count++, min = fmin(min, share), max = fmax(max, share);
    }
    xb_html(page->stream, "<p class='duel'>");
    xb_write_machine(page, machine);
    const xb_case_view *ceiling = xb_find_ceiling(&page->shown, machine);
    xb_html(page->stream, " moves <b>%s GB/s</b> in the triad", xb_show_rate(ceiling->figures.gbytes_per_second).text);
    const bool has_ranks = page->all.machines[machine].run->ranks > 1;
    if (has_ranks)
        xb_html(page->stream, " %s", xb_name_ranks(ceiling).text);
    if (count > 0)
        xb_html(page->stream, ", and <b>%s%s%s</b> of that%s in its %zu large case%s",
                count > 1 ? xb_show_percentage(min, 0).text : "", count > 1 ? " to " : "",
                xb_show_percentage(max, 0).text, has_ranks ? ", rank for rank," : "", count, xb_plural((double)count));
    xb_html(page->stream, "</p>\n");
}

/* A machine's rival is charted, shares the most cases with it, and is the fastest of those that do. */
static xb_status find_rival(const xb_page *page, size_t machine, duel *best, xb_error *error) {
    *best = (duel){.a = machine, .b = machine};
    for (size_t other = 0; other < page->charted; other++) {
        duel d = {0};
        if (other != machine)
            XB_TRY(fight(page, machine, other, &d, error));
        if (d.cases > best->cases || (d.cases > 0 && d.cases == best->cases && d.ratio > best->ratio))
            *best = d;
    }
    return XB_OK;
}

static int by_gap(const void *a, const void *b) {
    const duel *first = a, *second = b;
    const int order =
        XB_COMPARE(second->cases ? fabs(log(second->ratio)) : -1, first->cases ? fabs(log(first->ratio)) : -1);
    return order ? order : XB_COMPARE(first->a, second->a);
}

/* Two machines that are each other's rival have one duel. One without a rival has a duel of no cases. */
static xb_status list_duels(const xb_page *page, duel *duels, size_t *count, xb_error *error) {
    for (size_t machine = 0; machine < page->all.count; machine++) {
        if (page->all.machines[machine].run->is_rated)
            continue;
        duel *d = &duels[*count];
        XB_TRY(find_rival(page, machine, d, error));
        bool is_news = d->cases > 0 || xb_find_ceiling(&page->shown, machine);
        for (const duel *earlier = duels; earlier < d; earlier++)
            is_news &= earlier->a != d->b || earlier->b != d->a;
        *count += is_news;
    }
    qsort(duels, *count, sizeof *duels, by_gap);
    return XB_OK;
}

static void write_duels(const xb_page *page, const duel *duels, size_t count) {
    xb_html(page->stream, "<div class='panel' id='contests'><h2>Speed, without a rating</h2>\n");
    for (size_t i = 0; i < count; i++) {
        if (i == MAX_OPEN)
            xb_html(page->stream, "<details><summary>%zu more, with smaller gaps</summary>\n", count - i);
        if (duels[i].cases > 0)
            write_duel(page, duels[i]);
        else
            write_against_triad(page, duels[i].a);
    }
    xb_html(page->stream, count > MAX_OPEN ? "</details></div>\n" : "</div>\n");
}

xb_status xb_write_contests(const xb_page *page, xb_error *error) {
    duel *duels = calloc(page->all.count + 1, sizeof *duels);
    size_t count = 0;
    const xb_status status = duels ? list_duels(page, duels, &count, error) : XB_OUT_OF_MEMORY(error);
    if (status == XB_OK && count > 0)
        write_duels(page, duels, count);
    free(duels);
    return status;
}
