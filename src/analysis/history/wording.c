#include "analysis/history/wording.h"

#include "analysis/history/changes.h"
#include "base/integer.h"

enum { LINE_BYTES = 4096 };

static size_t count_hosts(const xb_launch_view *launch) {
    size_t hosts = 1;
    for (size_t i = 1; i < launch->ranks; i++)
        hosts += strcmp(launch->by_slot[i].host, launch->by_slot[i - 1].host) != 0;
    return hosts;
}

xb_string xb_name_owner(const xb_measurement *m) {
    const xb_rank_device *d = xb_first_device(m);
    if (m->device)
        return xb_format("%.100s%s%.20s (%.128s, %.20s%s%.60s)", d->host, d->pci_address[0] ? " " : "", d->pci_address,
                         d->name, d->backend, d->uuid[0] ? ", " : "", d->uuid);
    const size_t others = count_hosts(m->launch) - 1;
    return xb_format("%zu ranks together on %.100s%s (%.128s, %.20s)", m->launch->ranks, d->host,
                     others ? xb_format(" and %zu more host%s", others, xb_plural((double)others)).text : "", d->name,
                     d->backend);
}

static void add_condition(xb_case_name *name, bool holds, xb_string condition) {
    if (holds)
        xb_list_add(name->text, sizeof name->text, ", ", condition.text);
}

xb_case_name xb_name_series(const xb_case_history *series) {
    const xb_measurement *m = series->days;
    const xb_case_view *c = m->listed->view;
    const char *grid = xb_json_text(c->parameters, "process_grid");
    const double threads = xb_first_device(m)->threads;
    xb_case_name name;
    xb_print(name.text, sizeof name.text, "%s", m->listed->name);
    add_condition(&name, !m->listed->names_transport && xb_find_transport(c->transport) != XB_AUTO_TRANSPORT,
                  xb_format("transport %.20s", c->transport));
    add_condition(&name, !m->device && !m->listed->names_ranks, xb_format("%.0f ranks", c->ranks));
    add_condition(&name, !m->device && grid[0], xb_format("as %.40s", grid));
    add_condition(&name, m->company.on_host > 1, xb_format("each of %zu on the host", m->company.on_host));
    add_condition(&name, m->company.on_device > 1, xb_format("slowest of %zu on the device", m->company.on_device));
    add_condition(&name, threads > 0, xb_format("%.0f thread%s", threads, xb_plural(threads)));
    add_condition(&name, c->duration > 0, xb_format("for %g s", c->duration));
    return name;
}

static bool moves_data(const xb_case_history *series) {
    return series->days->figures->gbytes_per_second > 0;
}

xb_string xb_show_speed(const xb_case_history *series, double speed) {
    return moves_data(series) ? xb_show_rate(speed) : xb_show_seconds(1 / speed);
}

static xb_string date_of(const xb_measurement *m) {
    return xb_show_day(xb_day_of(m->launch));
}

static void describe_drop(const xb_finding *finding, char line[LINE_BYTES]) {
    const xb_case_history *series = finding->series;
    const xb_drop *drop = finding->drop;
    const xb_measurement *first = &series->days[drop->first];
    const bool has_recovered = xb_has_recovered(series, drop);
    const size_t others = finding->case_count - 1;
    xb_print(line, LINE_BYTES, "%s: %s: %s slower %s %s%s%s in %s (%s -> %s%s)%s", has_recovered ? "RECOVERED" : "DROP",
             xb_name_owner(first).text, xb_show_percentage(1 - drop->after / drop->before, 1).text,
             has_recovered ? "from" : "since", date_of(first).text, has_recovered ? " until its recovery on " : "",
             has_recovered ? date_of(&series->days[drop->end]).text : "", xb_name_series(series).text,
             xb_show_speed(series, drop->before).text, xb_show_speed(series, drop->after).text,
             moves_data(series) ? " GB/s" : "",
             others ? xb_format(", and slower in %zu more case%s", others, xb_plural((double)others)).text : "");
    if (!has_recovered && drop->latest != drop->after)
        xb_list_add(line, LINE_BYTES, ". Its latest level is ", xb_show_speed(series, drop->latest).text);
    const xb_changes changes = xb_find_changes(first - 1, first);
    xb_list_add(line, LINE_BYTES, changes.text[0] ? ". Changed then: " : ". ",
                changes.text[0] ? changes.text : "Nothing recorded changed then");
    if (changes.unknown[0])
        xb_list_add(line, LINE_BYTES, ". Not recorded: ", changes.unknown);
    if (!has_recovered)
        return;
    const xb_changes undone = xb_find_changes(&series->days[drop->end - 1], &series->days[drop->end]);
    if (undone.text[0])
        xb_list_add(line, LINE_BYTES, ". Changed at the recovery: ", undone.text);
}

static void describe_swap(const xb_swap *swap, char line[LINE_BYTES]) {
    const xb_rank_device *removed = swap->removed, *added = swap->added;
    xb_print(line, LINE_BYTES, "SWAPPED: %s %s (%s) has another card on %s: %s%s%s -> %s%s%s", added->host,
             added->pci_address, added->backend, xb_show_day(xb_day_of(swap->launch)).text, removed->name,
             removed->uuid[0] ? " " : "", removed->uuid, added->name, added->uuid[0] ? " " : "", added->uuid);
}

static size_t count_lasting(const xb_history *h) {
    size_t count = 0;
    for (size_t i = 0; i < h->finding_count; i++)
        count += !xb_has_recovered(h->findings[i].series, h->findings[i].drop);
    return count;
}

static void sum_up(const xb_history *h, size_t lasting, char line[LINE_BYTES]) {
    const size_t recovered = h->finding_count - lasting, short_series = h->case_count - h->judged_count;
    xb_print(line, LINE_BYTES, "History from %s to %s: ", xb_show_day(h->first_day).text,
             xb_show_day(h->last_day).text);
    if (h->judged_count == 0)
        xb_list_add(line, LINE_BYTES, "",
                    xb_format("too short to tell a lasting drop, which takes %d days", 2 * XB_LASTING_DAYS).text);
    else
        xb_list_add(line, LINE_BYTES, "",
                    xb_format("%s lasting drop%s in %zu series", lasting ? xb_format("%zu", lasting).text : "no",
                              lasting > 1 ? "s" : "", h->judged_count)
                        .text);
    if (recovered > 0)
        xb_list_add(line, LINE_BYTES, "; ", xb_format("%zu recovered", recovered).text);
    if (h->swap_count > 0)
        xb_list_add(line, LINE_BYTES, "; ",
                    xb_format("%zu swapped card%s", h->swap_count, xb_plural((double)h->swap_count)).text);
    if (h->judged_count > 0 && short_series > 0)
        xb_list_add(line, LINE_BYTES, "; ", xb_format("%zu series too short to tell", short_series).text);
    if (h->launches.left_out > 0)
        xb_list_add(line, LINE_BYTES, "; ",
                    xb_format("%zu redacted or undated result%s left out", h->launches.left_out,
                              xb_plural((double)h->launches.left_out))
                        .text);
    if (h->finding_count > XB_MAX_TOLD || h->swap_count > XB_MAX_TOLD)
        xb_list_add(line, LINE_BYTES, "; ",
                    xb_format("only the first %d are named, and --format history has all figures", XB_MAX_TOLD).text);
}

void xb_tell_findings(const xb_history *history, xb_line_writer *write, FILE *stream) {
    char line[LINE_BYTES];
    const size_t lasting = count_lasting(history);
    for (size_t i = 0; i < xb_min(history->finding_count, XB_MAX_TOLD); i++) {
        describe_drop(&history->findings[i], line);
        write(stream, line, i < lasting);
    }
    for (size_t i = 0; i < xb_min(history->swap_count, XB_MAX_TOLD); i++) {
        describe_swap(&history->swaps[i], line);
        write(stream, line, false);
    }
    sum_up(history, lasting, line);
    write(stream, line, lasting > 0);
}
