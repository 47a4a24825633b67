/* The league on the page: who is fastest in each group, among the findings, and the tables in full. */
#include "analysis/report/page.h"

#include "result/division.h"

static size_t machine_of(const xb_page *page, const xb_league_entry *entry) {
    return xb_find_machine(&page->all, &entry->latest->run, entry->device->backend);
}

static void write_tie(const xb_page *page, const xb_league_entry *first, size_t count) {
    const xb_string best = xb_show_rate(first->rating.gbytes_per_second),
                    least = xb_show_rate(first[count - 1].rating.gbytes_per_second);
    if (count > 2) {
        xb_html(page->stream, "%zu machines <b>tie for first place</b>, between %s and %s GB/s", count, least.text,
                best.text);
        return;
    }
    xb_write_machine(page, machine_of(page, first));
    xb_html(page->stream, " and ");
    xb_write_machine(page, machine_of(page, first + 1));
    xb_html(page->stream, " <b>tie for first place</b>, at %s and %s GB/s", best.text, least.text);
}

/* The lead of several that tie is that of the slowest among them. */
static void write_lead(const xb_page *page, xb_league_group group) {
    const xb_league_entry *first = group.first;
    size_t leaders = 1;
    while (leaders < group.count && first[leaders].place == 1)
        leaders++;
    xb_html(page->stream, "<p class='lead'>");
    if (leaders > 1) {
        write_tie(page, first, leaders);
    } else {
        xb_write_machine(page, machine_of(page, first));
        xb_html(page->stream, group.count > 1 ? " <b>is fastest</b>, at %s GB/s" : " is rated <b>%s GB/s</b>",
                xb_show_rate(first->rating.gbytes_per_second).text);
    }
    if (leaders < group.count) {
        const double ratio = first[leaders - 1].rating.gbytes_per_second / first[leaders].rating.gbytes_per_second;
        xb_html(page->stream, ": <b>%s</b> ", xb_show_lead(ratio).text);
        xb_write_machine(page, machine_of(page, first + leaders));
    }
    if (group.count == 1 && first->rating.efficiency > 0)
        xb_html(page->stream, ", %s of its triad", xb_show_percentage(first->rating.efficiency, 0).text);
    xb_html(page->stream, "</p>\n");
}

typedef struct {
    const char *label, *note; /* without a label, the bar has its machine's */
    double value, low, high;
} bar;

static void write_row(const xb_page *page, size_t machine, bar b, double full) {
    FILE *stream = page->stream;
    if (b.label)
        xb_html(stream, "<div class='who'>%s", b.label);
    else
        xb_open_bar_row(page, machine);
    xb_html(stream, "</div>");
    xb_write_bar(stream, machine, b.value / full, b.low / full, b.high / full);
    xb_html(stream, "<span class='n'><b>%s</b> GB/s</span><small>%s</small>\n", xb_show_rate(b.value).text, b.note);
}

static void write_families(const xb_page *page, const xb_league_entry *entry) {
    const xb_rating *rating = &entry->rating;
    const size_t machine = machine_of(page, entry);
    double full = fmax(entry->high, rating->small);
    for (size_t f = 0; f < rating->rules->family_count; f++)
        full = fmax(full, rating->families[f]);
    const xb_string launches = xb_format("%zu launch%s", entry->launches, entry->launches > 1 ? "es" : "");
    xb_html(page->stream, "<div class='bars families'>\n");
    write_row(page, machine, (bar){"Rating", launches.text, rating->gbytes_per_second, entry->low, entry->high}, full);
    for (size_t f = 0; f < rating->rules->family_count; f++)
        write_row(page, machine, (bar){rating->rules->families[f].title, "", rating->families[f], NAN, NAN}, full);
    if (rating->rules->has_small)
        write_row(page, machine, (bar){"Small problems", "not in the rating", rating->small, NAN, NAN}, full);
    xb_html(page->stream, "</div>\n");
}

static double figure_of(const xb_league_entry *entry, bool is_small) {
    return is_small ? entry->rating.small : entry->rating.gbytes_per_second;
}

/* The first few entries have a bar, and so has any other that is charted. */
static void write_entries(const xb_page *page, xb_league_group group, bool is_small) {
    const xb_league_entry *const end = group.first + group.count;
    double best = 0, full = 0;
    for (const xb_league_entry *entry = group.first; entry < end; entry++)
        best = fmax(best, figure_of(entry, is_small)), full = fmax(full, is_small ? best : entry->high);
    xb_html(page->stream, "<figure><figcaption><b>%s</b> <small>%s</small></figcaption><div class='bars'>\n",
            is_small ? "Small problems" : "Rating", is_small ? "at the limit of strong scaling" : "with its interval");
    size_t left_out = 0;
    for (const xb_league_entry *entry = group.first; entry < end; entry++) {
        const size_t machine = machine_of(page, entry);
        const double value = figure_of(entry, is_small);
        const xb_string note = xb_format("%s%s", xb_show_percentage(value / best, value < 0.1 * best).text,
                                         entry->is_tied && !is_small ? " tie" : "");
        if (entry - group.first >= XB_MAX_CHARTED && machine >= page->charted)
            left_out++;
        else
            write_row(page, machine, (bar){NULL, note.text, value, is_small ? NAN : entry->low, entry->high}, full);
    }
    xb_html(page->stream, "</div>");
    xb_write_left_out(page->stream, left_out, 0, "machine");
    xb_html(page->stream, "</figure>\n");
}

static void write_caveats(const xb_page *page, xb_league_group group) {
    const xb_run_view *run = &group.first->latest->run;
    bool has_tie = false;
    for (size_t i = 0; i < group.count; i++)
        has_tie |= group.first[i].is_tied;
    xb_string text = {""};
    if (has_tie)
        xb_list_add(text.text, sizeof text.text, " ",
                    "Machines tie if their intervals overlap, directly or through another's.");
    if (group.count < page->ranking->league.count)
        xb_list_add(text.text, sizeof text.text, " ", "Ratings on other terms are not compared with these.");
    if (group.count == 1 && run->rules->has_divisions && xb_why_open(run)[0])
        xb_list_add(text.text, sizeof text.text, " ",
                    xb_format("It is in the open division, as %s.", xb_why_open(run)).text);
    if (text.text[0])
        xb_html(page->stream, "<p><small>%s</small></p>", text.text);
}

static void write_group(const xb_page *page, xb_league_group group) {
    const bool has_small = group.first->rating.rules->has_small;
    xb_html(page->stream, "<div class='panel'><h2>%s: %s</h2>\n", group.count > 1 ? "Who is fastest" : "Rating",
            group.first->group.text);
    write_lead(page, group);
    if (group.count == 1) {
        write_families(page, group.first);
    } else {
        xb_html(page->stream, "<div class='%s'>", has_small ? "cards" : "");
        for (int is_small = 0; is_small <= has_small; is_small++)
            write_entries(page, group, is_small);
        xb_html(page->stream, "</div>");
    }
    write_caveats(page, group);
    xb_html(page->stream, "</div>\n");
}

xb_status xb_write_leaders(const xb_page *page, xb_error *error) {
    (void)error;
    const xb_league *league = &page->ranking->league;
    for (size_t first = 0; first < league->count; first += xb_league_group_at(league, first).count)
        write_group(page, xb_league_group_at(league, first));
    return XB_OK;
}

xb_status xb_write_league(const xb_page *page, xb_error *error) {
    const xb_league *league = &page->ranking->league;
    if (league->count > 0)
        xb_html(page->stream, "<p>%s</p>\n", xb_league_legend);
    for (size_t first = 0; first < league->count; first += xb_league_group_at(league, first).count) {
        xb_table table = xb_tabulate_league(xb_league_group_at(league, first));
        xb_html(page->stream, "<h3>Under %s</h3>\n", league->entries[first].group.text);
        XB_TRY(xb_write_table(page->stream, &table, 1, error));
    }
    return XB_OK;
}
