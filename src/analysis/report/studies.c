#include "analysis/report/studies.h"

#include "base/array.h"
#include "base/integer.h"

#include <stdint.h>

enum { SECONDS = XB_SHARES, GBYTES_PER_SECOND, RATE, FIGURES };

/* A case as a possible part of a weak or a strong study. */
typedef struct {
    char *key;
    bool is_strong;
    const xb_case_view *view;
    const xb_stored_result *result;
    size_t order, study_order; /* its place as listed, and that of the first case with its key */
} candidate;

typedef struct {
    candidate *items;
    size_t count, room;
} candidate_list;

static double figure_of(const xb_case_view *c, int figure) {
    if (figure < XB_SHARES)
        return xb_share_of(c, figure);
    if (figure == SECONDS)
        return c->figures.seconds.median;
    return figure == RATE && c->figures.merit > 0 ? c->figures.merit : c->figures.gbytes_per_second;
}

static xb_study_row make_row(const xb_case_view *first, const xb_stored_result *result, size_t repeats,
                             const double figures[FIGURES]) {
    xb_study_row row = {first, result, repeats, figures[SECONDS], figures[GBYTES_PER_SECOND], .rate = figures[RATE]};
    memcpy(row.shares, figures, sizeof row.shares);
    return row;
}

static bool can_join(const xb_case_view *c) {
    return c->figures.status == XB_CASE_VALID && c->each_count == 0 && c->figures.gbytes_per_second > 0 &&
           xb_size_key(c)[0] && !xb_times_links(c);
}

/* Naming cases takes time, which a folder of launches on the same ranks is spared. */
static bool ranks_vary(const xb_collection *results) {
    double min = INFINITY, max = 0;
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (const xb_case_view *c = r->run.cases; c < r->run.cases + r->run.case_count; c++)
            if (can_join(c))
                min = fmin(min, c->ranks), max = fmax(max, c->ranks);
    return results->count > 1 && min < max;
}

/* The name without the size. A second key that is a count, such as the cells that hold particles, is each rank's as
   the size is, so the name of a whole problem has it for all ranks. */
static xb_case_name name_problem(const xb_case_view *c, bool is_whole) {
    const xb_key *second = &c->definition->keys[1];
    if (!is_whole || second->parse != xb_parse_count)
        return xb_name_case(c, xb_size_key(c), c->input_digests);
    cJSON *parameters = cJSON_Duplicate(c->parameters, true); /* xb_json_check_memory reports a failure */
    const double count = strtod(xb_json_text(parameters, second->name), NULL) * c->ranks;
    xb_json_replace(parameters, second->name, cJSON_CreateString(xb_format("%.0f", count).text));
    xb_case_view whole = *c;
    whole.parameters = parameters;
    const xb_case_name name = xb_name_case(&whole, xb_size_key(c), c->input_digests);
    cJSON_Delete(parameters);
    return name;
}

static xb_status list_case(candidate_list *list, const xb_stored_result *r, const xb_case_view *c, xb_error *error) {
    const char *size = xb_json_text(c->parameters, xb_size_key(c)),
               *digest = xb_json_text(c->input_digests, xb_size_key(c));
    const xb_case_sizes sizes = xb_sizes_of(c);
    const char *cut = digest[0] ? digest : size[0] == '/' ? strrchr(size, '/') + 1 : size;
    const char *whole = sizes.is_cut ? cut : sizes.whole.text;
    for (int is_strong = sizes.is_cut; is_strong < 2; is_strong++) {
        xb_text key = {0};
        xb_text_printf(&key, "%d%d%s\n%s\n%s\n%s\n%s\n%s", is_strong, c->is_ceiling, name_problem(c, is_strong).text,
                       is_strong ? whole : size, c->transport, c->backend, c->figures.device, r->run.changes);
        candidate next = {.is_strong = is_strong, .view = c, .result = r, .order = list->count};
        XB_TRY(xb_text_finish(&key, &next.key, error));
        if (!XB_HAS_ROOM(list->items, list->count, list->room)) {
            free(next.key);
            return XB_OUT_OF_MEMORY(error);
        }
        list->items[list->count++] = next;
    }
    return XB_OK;
}

static int by_key(const void *a, const void *b) {
    const candidate *first = a, *second = b;
    const int order = strcmp(first->key, second->key);
    return order ? order : XB_COMPARE(first->order, second->order);
}

static int by_study_and_ranks(const void *a, const void *b) {
    const candidate *first = a, *second = b;
    int order = XB_COMPARE(first->study_order, second->study_order);
    order = order ? order : XB_COMPARE(first->view->ranks, second->view->ranks);
    return order ? order : XB_COMPARE(first->order, second->order);
}

static xb_status open_study(xb_studies *s, const char *scaling, bool is_joined, xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(s->studies, s->count, s->room, error));
    s->studies[s->count++] = (xb_study){scaling, is_joined, s->row_count, 0};
    s->joined_count += is_joined;
    return XB_OK;
}

static xb_status add_row(xb_studies *s, xb_study_row row, xb_error *error) {
    XB_TRY(XB_MAKE_ROOM(s->rows, s->row_count, s->row_room, error));
    s->rows[s->row_count++] = row;
    s->studies[s->count - 1].row_count++;
    return XB_OK;
}

/* `values` has room for a number of each repeat. */
static xb_status add_repeats(xb_studies *s, const candidate *first, size_t count, double *values, xb_error *error) {
    double medians[FIGURES];
    for (int figure = 0; figure < FIGURES; figure++) {
        xb_statistics statistics = {.median = NAN};
        size_t known = 0;
        for (size_t i = 0; i < count; i++) {
            values[known] = figure_of(first[i].view, figure);
            known += isnan(values[known]) ? 0U : 1U;
        }
        if (known > 0)
            XB_TRY(xb_summarise(values, 1, known, &statistics, error));
        medians[figure] = statistics.median;
    }
    for (size_t i = 0; i < count; i++) {
        XB_TRY(XB_MAKE_ROOM(s->members, s->member_count, s->member_room, error));
        s->members[s->member_count++] = (xb_study_member){first[i].view, s->count - 1, s->row_count};
    }
    XB_TRY(add_row(s, make_row(first->view, first->result, count, medians), error));
    xb_study_row *row = &s->rows[s->row_count - 1];
    const xb_study_row *baseline = &s->rows[s->studies[s->count - 1].first_row];
    const double speedup = row->rate / baseline->rate, fewest = baseline->first->ranks;
    row->gain = (xb_speedup_view){speedup, speedup * fewest / row->first->ranks, fewest};
    return XB_OK;
}

/* The cases have one key, and rising ranks. */
static xb_status join_cases(xb_studies *s, const candidate *first, const candidate *end, double *values,
                            xb_error *error) {
    const candidate *other = first;
    while (other < end && other->result == first->result)
        other++;
    if (other == end || first->view->ranks == end[-1].view->ranks)
        return XB_OK;
    XB_TRY(open_study(s, first->is_strong ? "strong" : "weak", true, error));
    for (const candidate *next = first; first < end; first = next) {
        while (next < end && next->view->ranks == first->view->ranks)
            next++;
        XB_TRY(add_repeats(s, first, (size_t)(next - first), values, error));
    }
    return XB_OK;
}

static xb_status join_launches(const xb_collection *results, candidate_list *list, xb_studies *s, xb_error *error) {
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (const xb_case_view *c = r->run.cases; c < r->run.cases + r->run.case_count; c++)
            if (can_join(c))
                XB_TRY(list_case(list, r, c, error));
    if (!list->items)
        return XB_OK;
    candidate *const items = list->items, *const end = items + list->count;
    qsort(items, list->count, sizeof *items, by_key);
    for (candidate *c = items; c < end; c++)
        c->study_order = c > items && strcmp(c->key, c[-1].key) == 0 ? c[-1].study_order : c->order;
    qsort(items, list->count, sizeof *items, by_study_and_ranks);
    double *values = calloc(list->count + 1, sizeof *values);
    xb_status status = values ? XB_OK : XB_OUT_OF_MEMORY(error);
    for (const candidate *first = items, *next = items; values && first < end && status == XB_OK; first = next) {
        while (next < end && next->study_order == first->study_order)
            next++;
        status = join_cases(s, first, next, values, error);
    }
    free(values);
    return status;
}

static bool may_follow(const xb_case_view *before, const xb_case_view *c) {
    return xb_ranks_in(before) < xb_ranks_in(c) && strcmp(before->benchmark, c->benchmark) == 0 &&
           strcmp(before->label, c->label) == 0 && strcmp(before->scaling, c->scaling) == 0;
}

/* The nearest case of the same backend in the direction `step`, if it is of the same study as `c`; or NULL. A case
   without figures has no baseline to tell by, so it belongs if its ranks rise in turn. */
static const xb_case_view *neighbour_of(const xb_run_view *run, const xb_case_view *c, int step, double baseline) {
    for (ptrdiff_t i = c - run->cases + step; i >= 0 && (size_t)i < run->case_count; i += step) {
        const xb_case_view *next = &run->cases[i];
        if (strcmp(next->backend, c->backend) != 0)
            continue;
        const bool belongs =
            next->figures.status != XB_CASE_VALID || next->baseline == baseline || (double)i == baseline;
        return belongs && (step > 0 ? may_follow(c, next) : may_follow(next, c)) ? next : NULL;
    }
    return NULL;
}

static xb_status add_own_study(xb_studies *s, const xb_stored_result *r, const xb_case_view *c, xb_error *error) {
    const double baseline = (double)(c - r->run.cases);
    XB_TRY(open_study(s, c->scaling, false, error));
    for (const xb_case_view *before; (before = neighbour_of(&r->run, c, -1, baseline));)
        c = before;
    for (; c; c = neighbour_of(&r->run, c, 1, baseline)) {
        double figures[FIGURES];
        for (int figure = 0; figure < FIGURES; figure++)
            figures[figure] = figure_of(c, figure);
        xb_study_row row = make_row(c, r, 1, figures);
        row.gain = xb_speedup_of(&r->run, c);
        XB_TRY(add_row(s, row, error));
    }
    return XB_OK;
}

static int by_case(const void *a, const void *b) {
    return XB_COMPARE((uintptr_t)((const xb_study_member *)a)->view, (uintptr_t)((const xb_study_member *)b)->view);
}

/* A case has at most two entries, of which the first is kept. */
static int by_case_and_preference(const void *a, const void *b, void *studies) {
    const xb_studies *s = studies;
    int keys[2];
    for (int i = 0; i < 2; i++) {
        const xb_study_member *member = i ? b : a;
        const xb_study *study = &s->studies[member->study];
        keys[i] = 2 * (member->row == study->first_row) + (strcmp(study->scaling, "weak") != 0);
    }
    const int order = by_case(a, b);
    return order ? order : keys[0] - keys[1];
}

static void index_members(xb_studies *s) {
    if (!s->members)
        return;
    qsort_r(s->members, s->member_count, sizeof *s->members, by_case_and_preference, s);
    size_t kept = 0;
    for (size_t i = 0; i < s->member_count; i++)
        if (kept == 0 || s->members[kept - 1].view != s->members[i].view)
            s->members[kept++] = s->members[i];
    s->member_count = kept;
}

xb_status xb_find_studies(const xb_collection *results, xb_studies *studies, xb_error *error) {
    candidate_list list = {0};
    const xb_status status = ranks_vary(results) ? join_launches(results, &list, studies, error) : XB_OK;
    for (size_t i = 0; i < list.count; i++)
        free(list.items[i].key);
    free(list.items);
    XB_TRY(status);
    index_members(studies);
    for (const xb_stored_result *r = results->results; r < results->results + results->count; r++)
        for (const xb_case_view *c = r->run.cases; c < r->run.cases + r->run.case_count; c++)
            if (xb_speedup_of(&r->run, c).baseline_ranks == xb_ranks_in(c))
                XB_TRY(add_own_study(studies, r, c, error));
    return xb_json_check_memory(error);
}

void xb_free_studies(xb_studies *studies) {
    free(studies->studies);
    free(studies->rows);
    free(studies->members);
    *studies = (xb_studies){0};
}

const xb_study_member *xb_find_joined_case(const xb_studies *studies, const xb_case_view *c) {
    const xb_study_member wanted = {.view = c};
    return studies->members ? bsearch(&wanted, studies->members, studies->member_count, sizeof wanted, by_case) : NULL;
}

xb_case_name xb_name_study(const xb_studies *studies, const xb_study *study) {
    const xb_case_view *c = studies->rows[study->first_row].first;
    xb_case_name name = xb_name_case(c, xb_size_key(c), NULL);
    if (xb_find_transport(c->transport) != XB_AUTO_TRANSPORT)
        xb_list_add(name.text, sizeof name.text, " transport=", c->transport);
    if (c->is_ceiling)
        xb_list_add(name.text, sizeof name.text, ", ", "the ceiling");
    return name;
}

static double compute_units_of(const xb_study_row *row) {
    const xb_device_view *device = xb_find_device(&row->result->run, row->first->backend);
    return device ? device->compute_units : NAN;
}

xb_string xb_note_on_row(const xb_studies *studies, const xb_study *study, const xb_study_row *row) {
    const xb_case_view *c = row->first;
    const xb_run_view *run = &row->result->run;
    if (c->figures.status != XB_CASE_VALID)
        return xb_format("%s: %s", xb_status_names[c->figures.status], c->reason);
    xb_string note = {""};
    if (c->figures.merit > 0)
        note = xb_format("rating %s GFLOP/s", xb_show_rate(row->rate).text);
    const double own = compute_units_of(row), first = compute_units_of(&studies->rows[study->first_row]);
    if (fabs(own - first) > 0)
        xb_list_add(note.text, sizeof note.text, "; ",
                    xb_format("a rank has %.0f compute unit%s, not %.0f", own, xb_plural(own), first).text);
    if (c->ranks > 1 && run->sharing_gpus.count + run->sharing_cores.count > 0)
        xb_list_add(note.text, sizeof note.text, "; ",
                    run->sharing_gpus.count > 0 ? "the job's ranks share GPUs" : "the job's ranks share cores");
    if (run->changes[0])
        xb_list_add(note.text, sizeof note.text, "; ", xb_format("declared changes: %s", run->changes).text);
    return note;
}

const xb_study_row *xb_widest_row(const xb_studies *studies, const xb_study *study) {
    for (size_t i = study->row_count; i-- > 0;) {
        const xb_study_row *row = &studies->rows[study->first_row + i];
        if (row->gain.efficiency > 0 && xb_ranks_in(row->first) > row->gain.baseline_ranks)
            return row;
    }
    return NULL;
}
