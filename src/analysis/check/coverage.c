#include "analysis/check/coverage.h"

#include "analysis/check/judge.h"
#include "base/array.h"
#include "base/integer.h"
#include "result/rating.h"

#include <string.h>

/* A section's own demand has no value, and comes before those of its lists. */
struct xb_demand {
    const xb_section *section;
    size_t key, of_section;
    const xb_value *value;
};

struct xb_host_result {
    char *host;
    size_t result;
};

static xb_status add_demand(xb_coverage *coverage, xb_demand demand, xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(coverage->demands, coverage->demand_count, coverage->demand_room, error));
    coverage->demands[coverage->demand_count++] = demand;
    return XB_OK;
}

xb_status xb_start_coverage(xb_coverage *coverage, const xb_deck *limits, xb_error *error) {
    *coverage = (xb_coverage){limits, .hints = calloc(limits->section_count, sizeof *coverage->hints)};
    if (!coverage->hints)
        return XB_OUT_OF_MEMORY(error);
    for (const xb_section *section = limits->sections; section < limits->sections + limits->section_count; section++) {
        const size_t own = coverage->demand_count;
        XB_TRY(add_demand(coverage, (xb_demand){section, .of_section = own}, error));
        XB_FOR_SELECTORS (key, section) {
            const xb_setting *setting = &section->settings[key];
            for (size_t i = 0; setting->count > 1 && i < setting->count; i++)
                XB_TRY(add_demand(coverage, (xb_demand){section, key, own, &setting->values[i]}, error));
        }
    }
    return XB_OK;
}

/* Returns the number of keys that keep the case out of the section, and lists its values for them. */
static size_t list_differences(const xb_section *section, xb_candidate candidate, xb_string *list) {
    size_t count = 0;
    XB_FOR_SELECTORS (key, section) {
        if (xb_passes_selector(section, key, candidate))
            continue;
        count++;
        const xb_key *definition = xb_section_key(section, key);
        const xb_string value = definition == &xb_run_keys[XB_RUN_RANKS]
                                    ? xb_format("%llu", (unsigned long long)xb_ranks_that_ran(candidate.c))
                                    : xb_selector_value(section, key, candidate);
        xb_list_add(list->text, sizeof list->text, ", ", xb_format("%s = %s", definition->name, value.text).text);
    }
    return count;
}

/* How far the case's ranks are from the first count that the section names, or else from the job's. */
static uint64_t distance_in_ranks(const xb_section *section, xb_candidate candidate) {
    const xb_setting *setting = xb_own_run_setting(section, XB_RUN_RANKS);
    const uint64_t named = setting ? setting->values->number : XB_ALL_RANKS, ran = xb_ranks_that_ran(candidate.c);
    const uint64_t wanted =
        named == XB_ALL_RANKS || named == XB_DOUBLING_RANKS ? (uint64_t)candidate.run->ranks : named;
    return xb_max(ran, wanted) - xb_min(ran, wanted);
}

static xb_string explain_mismatch(const xb_section *section, const xb_run_view *run) {
    xb_error reason;
    if (section->benchmark == &xb_rating_benchmark && xb_check_ratable(run, &reason) != XB_OK)
        return xb_format("there is no rating: %s", reason.message);
    xb_string hint = {""};
    xb_candidate candidate;
    uint64_t shortest = 0;
    for (size_t at = 0, fewest = SIZE_MAX; xb_next_candidate(section, run, &at, &candidate);) {
        xb_string list = {""};
        const size_t count = list_differences(section, candidate, &list);
        const uint64_t distance = distance_in_ranks(section, candidate);
        if (count > fewest || (count == fewest && distance >= shortest))
            continue;
        hint = xb_format("the nearest has %s", list.text);
        fewest = count;
        shortest = distance;
    }
    for (const xb_case_view *c = run->cases; !hint.text[0] && c < run->cases + run->case_count; c++)
        if (c->definition == section->benchmark)
            hint = c->label[0] ? xb_format("a case has the label '%s'", c->label) : xb_format("a case has no label");
    return hint;
}

static int by_host(const void *a, const void *b) {
    return strcmp(((const xb_host_result *)a)->host, ((const xb_host_result *)b)->host);
}

static xb_status add_host(xb_coverage *coverage, const char *host, xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(coverage->hosts, coverage->host_count, coverage->host_room, error));
    char *copy = strdup(host);
    if (!copy)
        return XB_OUT_OF_MEMORY(error);
    coverage->hosts[coverage->host_count++] = (xb_host_result){copy, coverage->result_count - 1};
    return XB_OK;
}

static xb_status add_hosts(xb_coverage *coverage, const xb_run_view *run, xb_error *error) {
    xb_rank_device *ranks = xb_list_rank_devices(run, &(xb_device_view){.backend = "", .name = ""});
    xb_status status = ranks ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (int rank = 0; ranks && status == XB_OK && rank < run->ranks; rank++)
        if (rank == 0 || strcmp(ranks[rank].host, ranks[rank - 1].host) != 0)
            status = add_host(coverage, ranks[rank].host, error);
    free(ranks);
    return status;
}

xb_status xb_add_to_coverage(xb_coverage *coverage, const xb_run_view *run, xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(coverage->met, coverage->result_count, coverage->result_room, error));
    bool *met = calloc(coverage->demand_count, sizeof *met);
    if (!met)
        return XB_OUT_OF_MEMORY(error);
    coverage->met[coverage->result_count++] = met;
    for (size_t i = 0; i < coverage->demand_count; i++) {
        const xb_demand *demand = &coverage->demands[i];
        xb_candidate candidate;
        for (size_t at = 0; !met[i] && xb_next_candidate(demand->section, run, &at, &candidate);)
            met[i] = (!demand->value || xb_has_value(demand->section, demand->key, demand->value, candidate)) &&
                     xb_covers(demand->section, candidate);
        xb_string *hint = &coverage->hints[demand->section - coverage->limits->sections];
        if (!met[i] && !demand->value && !hint->text[0])
            *hint = explain_mismatch(demand->section, run);
    }
    return add_hosts(coverage, run, error);
}

static bool is_met(const xb_coverage *coverage, size_t demand, size_t first, size_t end) {
    while (first < end && !coverage->met[coverage->hosts[first].result][demand])
        first++;
    return first < end;
}

/* The hosts from `first` to `end` lack the demand. A value is not missed where its whole section is. */
static void report_gap(const xb_coverage *coverage, size_t index, size_t first, size_t end, const char *host,
                       xb_row_sink sink) {
    const xb_demand *demand = &coverage->demands[index];
    if (demand->value && !is_met(coverage, demand->of_section, first, end))
        return;
    const char *hint = host || demand->value ? "" : coverage->hints[demand->section - coverage->limits->sections].text;
    const xb_string with = demand->value
                               ? xb_format(" with %s = %s", xb_section_key(demand->section, demand->key)->name,
                                           demand->value->text)
                               : (xb_string){""},
                    note = xb_format("the section matches nothing%s%s%s%s", with.text, host ? " on this host" : "",
                                     hint[0] ? "; " : "", hint);
    xb_check_row row = xb_blank_row(XB_UNDECIDED, "");
    row.section = demand->section;
    row.note = note.text;
    row.ends[0].device.host = host ? host : "";
    sink.take(sink.context, &row);
}

void xb_report_gaps(xb_coverage *coverage, xb_row_sink sink) {
    const size_t count = coverage->host_count;
    if (count == 0)
        return;
    qsort(coverage->hosts, count, sizeof *coverage->hosts, by_host);
    for (size_t demand = 0; demand < coverage->demand_count; demand++) {
        if (!is_met(coverage, demand, 0, count)) {
            report_gap(coverage, demand, 0, count, NULL, sink);
            continue;
        }
        for (size_t first = 0, end = 1; first < count; first = end++) {
            while (end < count && by_host(&coverage->hosts[first], &coverage->hosts[end]) == 0)
                end++;
            if (!is_met(coverage, demand, first, end))
                report_gap(coverage, demand, first, end, coverage->hosts[first].host, sink);
        }
    }
}

void xb_free_coverage(xb_coverage *coverage) {
    for (size_t i = 0; i < coverage->host_count; i++)
        free(coverage->hosts[i].host);
    for (size_t i = 0; i < coverage->result_count; i++)
        free(coverage->met[i]);
    free((void *)coverage->met);
    free(coverage->hosts);
    free(coverage->hints);
    free(coverage->demands);
}
