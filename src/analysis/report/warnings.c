/* The last of the findings: what is slow or throttled, machine by machine. */
#include "analysis/report/page.h"

#include "analysis/history/wording.h"
#include "base/integer.h"
#include "device/telemetry/telemetry.h"
#include "result/pairs.h"
#include "result/soak_view.h"

/* Below these, a case's share of its triad and a study's efficiency are worth a word. */
#define LOW_SHARE 0.6
#define LOW_EFFICIENCY 0.7

enum { MAX_OPEN_MACHINES = 8, MAX_DROPS = 4 };

/* The text is empty if there is nothing to say. An alarm is a fault, and the rest are limits. */
typedef struct {
    xb_string text;
    bool is_alarm;
} warning;

typedef warning finder(const xb_page *page, const xb_machine *machine);

static bool is_on(const xb_machine *machine, const char *backend) {
    return strcmp(backend, xb_backend_of(machine)) == 0;
}

/* Among repeats, a fault of one launch names its file. */
static xb_string file_of(const xb_machine *machine, const xb_stored_result *launch) {
    return xb_format(machine->launches.count > 1 ? " (%.100s)" : "%.0s", launch->path);
}

static xb_string and_more(size_t count, const char *noun) {
    return count > 1 ? xb_format("; %zu more %s%s slow", count - 1, noun, count == 2 ? " is" : "s are")
                     : (xb_string){""};
}

static warning find_slow_rank(const xb_page *page, const xb_machine *machine) {
    (void)page;
    warning found = {.is_alarm = true};
    double lowest = INFINITY;
    XB_FOR_LAUNCHES (launch, machine) {
        const xb_run_view *run = &launch->run;
        const xb_slow_rank *worst = NULL;
        size_t count = 0;
        for (const xb_slow_rank *slow = run->slow_ranks; slow < run->slow_ranks + run->slow_rank_count; slow++) {
            count += is_on(machine, slow->backend);
            if (is_on(machine, slow->backend) && slow->figures.fraction_of_median < lowest)
                worst = slow, lowest = slow->figures.fraction_of_median;
        }
        if (worst)
            found.text =
                xb_format("Rank %.0f on %.80s runs %.60s at %s of the median rank's speed%s%s", worst->figures.rank,
                          worst->figures.host, worst->benchmark, xb_show_percentage(lowest, 0).text,
                          and_more(count, "rank").text, file_of(machine, launch).text);
    }
    return found;
}

static warning find_slow_pair(const xb_page *page, const xb_machine *machine) {
    (void)page;
    warning found = {.is_alarm = true};
    double lowest = INFINITY;
    XB_FOR_LAUNCHES (launch, machine) {
        xb_slow_pair slow;
        if (xb_find_slowest_pairs(&launch->run, &slow, 1) == 0 || !is_on(machine, slow.of_case->backend) ||
            slow.pair->fraction_of_like >= lowest)
            continue;
        lowest = slow.pair->fraction_of_like;
        found.text = xb_format("The link between %.200s is at %s of its like%s%s", xb_name_pair(slow.pair).text,
                               xb_show_percentage(lowest, 0).text, and_more(launch->run.slow_pair_count, "pair").text,
                               file_of(machine, launch).text);
    }
    return found;
}

static warning find_fade(const xb_page *page, const xb_machine *machine) {
    (void)page;
    warning found = {0};
    double loss = 0;
    XB_FOR_LAUNCHES (launch, machine) {
        for (size_t i = 0; i < xb_count_with_unfinished(&launch->run); i++) {
            const xb_case_view *c = xb_case_or_unfinished(&launch->run, i);
            const xb_series_view *worst;
            if (!is_on(machine, c->backend) || xb_find_worst_series(c, &worst, 1) == 0 || !worst->fades ||
                worst->loss <= loss)
                continue;
            loss = worst->loss;
            const xb_string who = c->each_count > 1 ? xb_format(" on rank %.0f", worst->device.rank) : (xb_string){""};
            found.is_alarm = worst->is_slow;
            found.text = xb_format("Under sustained load, %.60s loses %s of its speed%s%s", c->benchmark,
                                   xb_show_percentage(loss, 1).text, who.text, file_of(machine, launch).text);
        }
    }
    return found;
}

/* The valid cases of all launches, and those among them that are marked on any rank. */
typedef struct {
    size_t cases, unread, throttled, unstable, unstable_and_throttled;
    uint64_t reasons;
} flag_counts;

static bool add_reasons(const xb_figures *figures, uint64_t *reasons) {
    for (const xb_throttle_reason *reason = xb_throttle_reasons; reason->name; reason++)
        if (xb_json_lists(figures->throttle_reasons, reason->name))
            *reasons |= reason->bit;
    return cJSON_GetArraySize(figures->throttle_reasons) > 0;
}

static flag_counts count_flags(const xb_machine *machine) {
    flag_counts counts = {0};
    XB_FOR_LAUNCHES (launch, machine) {
        for (const xb_case_view *c = launch->run.cases; c < launch->run.cases + launch->run.case_count; c++) {
            if (!is_on(machine, c->backend) || c->figures.status != XB_CASE_VALID)
                continue;
            bool is_throttled = add_reasons(&c->figures, &counts.reasons);
            for (size_t rank = 0; rank < c->each_count; rank++)
                is_throttled |= add_reasons(&c->each[rank], &counts.reasons);
            counts.cases++;
            counts.throttled += is_throttled;
            counts.unread += !cJSON_IsArray(c->figures.throttle_reasons);
            counts.unstable += (c->figures.flags & XB_UNSTABLE) != 0;
            counts.unstable_and_throttled += c->figures.flags & XB_UNSTABLE && is_throttled;
        }
    }
    return counts;
}

static xb_string show_count(const xb_machine *machine, size_t count, size_t cases) {
    const size_t launches = machine->launches.count;
    return xb_format("%zu of %zu case%s%s", count, cases, xb_plural((double)cases),
                     launches > 1 ? xb_format(" over %zu launches", launches).text : "");
}

/* A healthy GPU reaches its power cap. Heat and the other reasons are faults. */
static warning find_throttling(const xb_page *page, const xb_machine *machine) {
    (void)page;
    const flag_counts counts = count_flags(machine);
    if (counts.throttled == 0)
        return (warning){0};
    xb_string reasons = {""};
    for (const xb_throttle_reason *reason = xb_throttle_reasons; reason->name; reason++)
        if (counts.reasons & reason->bit)
            xb_list_add(reasons.text, sizeof reasons.text, ", ", reason->name);
    return (warning){xb_format("Throttled in %s%s%s", show_count(machine, counts.throttled, counts.cases).text,
                               reasons.text[0] ? ": " : "", reasons.text),
                     (counts.reasons & ~(XB_POWER_THROTTLE | XB_FIRMWARE_THROTTLE)) != 0};
}

static warning find_noise(const xb_page *page, const xb_machine *machine) {
    (void)page;
    const flag_counts counts = count_flags(machine);
    if (counts.unstable == 0)
        return (warning){0};
    return (warning){
        .text = xb_format("Timing is unstable in %s%s", show_count(machine, counts.unstable, counts.cases).text,
                          counts.unstable_and_throttled == counts.unstable ? ", but only where it is throttled" : "")};
}

static warning find_sharing(const xb_page *page, const xb_machine *machine) {
    (void)page;
    XB_FOR_LAUNCHES (launch, machine) {
        const int gpus = launch->run.sharing_gpus.count, ranks = gpus ? gpus : launch->run.sharing_cores.count;
        if (ranks > 0)
            return (warning){.text = xb_format("%d rank%s had to share %s%s", ranks, xb_plural(ranks),
                                               gpus ? "a GPU" : "cores", file_of(machine, launch).text)};
    }
    return (warning){0};
}

static warning find_weak_case(const xb_page *page, const xb_machine *machine) {
    const xb_shown_case *worst = NULL;
    size_t count = 0;
    XB_FOR_SHOWN (c, &page->shown) {
        const xb_figures *f = &c->view->figures;
        if (&page->all.machines[c->machine] != machine || !c->is_median || !xb_is_held_to_triad(c->view) ||
            f->fraction_of_triad >= LOW_SHARE)
            continue;
        count++;
        worst = worst && worst->view->figures.fraction_of_triad <= f->fraction_of_triad ? worst : c;
    }
    if (!worst)
        return (warning){0};
    return (warning){
        .text = xb_format(
            "%.200s reaches only %s of the triad%s", xb_title_case(worst).text,
            xb_show_percentage(worst->view->figures.fraction_of_triad, 0).text,
            count > 1 ? xb_format(", the least of %zu large cases below %.0f%%", count, 100 * LOW_SHARE).text : "")};
}

/* A joined study counts for the machine of its widest row. */
static warning find_poor_scaling(const xb_page *page, const xb_machine *machine) {
    const xb_studies *studies = &page->ranking->studies;
    warning found = {0};
    double lowest = LOW_EFFICIENCY;
    for (size_t i = 0; i < studies->count; i++) {
        const xb_study *study = &studies->studies[i];
        const xb_study_row *row = xb_widest_row(studies, study);
        if (!row || row->gain.efficiency >= lowest ||
            &page->all.machines[xb_find_machine(&page->all, &row->result->run, row->first->backend)] != machine)
            continue;
        lowest = row->gain.efficiency;
        found.text = xb_format("%.200s scales at only %s efficiency from %.0f to %.0f ranks (%s scaling)",
                               xb_name_study(studies, study).text, xb_show_percentage(lowest, 0).text,
                               row->gain.baseline_ranks, xb_ranks_in(row->first), study->scaling);
    }
    return found;
}

/* Each with the section that has the detail, if one is sure to. */
static const struct {
    finder *find;
    const char *section;
} finders[] = {{find_slow_rank, "ranks"}, {find_slow_pair, "links"},      {find_fade, "soaks"},
               {find_throttling, NULL},   {find_poor_scaling, "scaling"}, {find_weak_case, "speeds"},
               {find_sharing, NULL},      {find_noise, "samples"}};

/* The rows of the panel, in their order. The last kind folds away. */
typedef enum { WITH_ALARM, WITHOUT_ALARM, BESIDE_OWN_MACHINES, KINDS } row_kind;

typedef struct {
    size_t count;
    bool has_own_machines, is_folded;
} row_list;

/* Writes the machine's row if it has any warning and is of this kind. */
static void write_machine(const xb_page *page, size_t machine, row_kind kind, row_list *rows) {
    warning warnings[XB_COUNT(finders)];
    bool has_any = false, has_alarm = false;
    for (size_t i = 0; i < XB_COUNT(finders); i++) {
        warnings[i] = finders[i].find(page, &page->all.machines[machine]);
        has_any |= warnings[i].text.text[0] != '\0';
        has_alarm |= warnings[i].text.text[0] && warnings[i].is_alarm;
    }
    const bool is_aside = rows->has_own_machines && xb_is_reference(&page->all.machines[machine]);
    if (!has_any || kind != (is_aside ? BESIDE_OWN_MACHINES : has_alarm ? WITH_ALARM : WITHOUT_ALARM))
        return;
    if ((++rows->count > MAX_OPEN_MACHINES || is_aside) && !rows->is_folded) {
        xb_html(page->stream, "</div><details><summary>%s</summary><div class='pairs'>\n",
                is_aside ? "The references" : "More machines");
        rows->is_folded = true;
    }
    xb_write_machine(page, machine);
    xb_html(page->stream, "<div>");
    for (size_t i = 0; i < XB_COUNT(finders); i++) {
        if (!warnings[i].text.text[0])
            continue;
        xb_html(page->stream, "<div><span class='%s'>%s.</span>", warnings[i].is_alarm ? "bad" : "",
                warnings[i].text.text);
        if (finders[i].section && machine < page->charted)
            xb_html(page->stream, " <a href='#%s'><small>detail</small></a>", finders[i].section);
        xb_html(page->stream, "</div>");
    }
    xb_html(page->stream, "</div>\n");
}

/* The history lists the drops that last first. Returns their number. */
static size_t write_drops(FILE *stream, const xb_history *history) {
    size_t count = 0;
    for (const xb_finding *f = history->findings;
         count < history->finding_count && !xb_has_recovered(f->series, f->drop); f++) {
        const xb_measurement *first = &f->series->days[f->drop->first];
        if (++count <= MAX_DROPS)
            xb_html(stream, "<p class='bad'>%s is %s slower since %s in %s%s.</p>\n", xb_name_owner(first).text,
                    xb_show_percentage(1 - f->drop->after / f->drop->before, 1).text,
                    xb_show_day(xb_day_of(first->launch)).text, xb_name_series(f->series).text,
                    f->case_count > 1 ? xb_format(", and slower in %zu more", f->case_count - 1).text : "");
    }
    if (count > MAX_DROPS)
        xb_html(stream, "<p class='bad'>The <a href='#history'>history</a> has %zu more.</p>\n", count - MAX_DROPS);
    return count;
}

static void write_blind_spots(const xb_page *page) {
    size_t blind = 0, first = 0;
    for (size_t machine = page->all.count; machine-- > 0;)
        if (!xb_is_reference(&page->all.machines[machine]) && count_flags(&page->all.machines[machine]).unread > 0)
            blind++, first = machine;
    if (blind > 0)
        xb_html(page->stream, "<p><small>Throttling could not be read on %s%s.</small></p>", xb_label_of(page, first),
                blind > 1 ? xb_format(" and %zu more machine%s", blind - 1, xb_plural((double)blind - 1)).text : "");
}

xb_status xb_write_warnings(const xb_page *page, xb_error *error) {
    (void)error;
    xb_html(page->stream, "<div class='panel' id='warnings'><h2>Slow or throttled</h2>\n");
    const size_t drops = write_drops(page->stream, &page->history);
    row_list rows = {0};
    for (size_t machine = 0; machine < page->all.count; machine++)
        rows.has_own_machines |= !xb_is_reference(&page->all.machines[machine]);
    xb_html(page->stream, "<div class='pairs'>\n");
    for (row_kind kind = WITH_ALARM; kind < KINDS; kind++) {
        if (kind == BESIDE_OWN_MACHINES && rows.count + drops == 0)
            xb_html(page->stream, "<div style='grid-column:1/-1'>Nothing was found.</div>");
        for (size_t machine = 0; machine < page->all.count; machine++)
            write_machine(page, machine, kind, &rows);
    }
    xb_html(page->stream, rows.is_folded ? "</div></details>" : "</div>");
    write_blind_spots(page);
    xb_html(page->stream, "</div>\n");
    return XB_OK;
}
