#include "analysis/report/shown_cases.h"

#include "base/integer.h"
#include "result/scaling.h"

#include <stdlib.h>

bool xb_is_amiss(const xb_case_view *c) {
    bool is_amiss = xb_went_wrong(c->figures.status) || c->slow_pair_count > 0;
    for (size_t i = 0; i < c->each_count; i++)
        is_amiss |= c->each[i].is_slow;
    for (size_t i = 0; i < c->series_count; i++)
        is_amiss |= c->series[i].fades;
    return is_amiss;
}

/* A case that is not valid sorts after all that are. */
static double speed_of(const xb_case_view *c) {
    const xb_figures *f = &c->figures;
    return f->status != XB_CASE_VALID ? INFINITY
           : f->gbytes_per_second > 0 ? f->gbytes_per_second
                                      : 1 / f->seconds.median;
}

static int by_speed(const void *a, const void *b) {
    const xb_shown_case *first = a, *second = b;
    const int order = XB_COMPARE(speed_of(first->view), speed_of(second->view));
    return order ? order : XB_COMPARE(first->listed->order, second->listed->order);
}

static void choose_median(xb_shown_case *repeats, size_t count) {
    qsort(repeats, count, sizeof *repeats, by_speed);
    size_t valid = 0, wrong = 0;
    for (size_t i = 0; i < count; i++) {
        valid += repeats[i].view->figures.status == XB_CASE_VALID;
        wrong += xb_went_wrong(repeats[i].view->figures.status);
    }
    xb_shown_case *median = &repeats[valid > 0 ? (valid - 1) / 2 : 0];
    const xb_figures *f = &median->view->figures;
    const double gbytes = f->gbytes_per_second * f->seconds.median;
    median->is_median = true, median->valid = valid, median->wrong = wrong;
    median->slowest = valid > 1 ? repeats->view->figures.gbytes_per_second : gbytes / f->seconds.high;
    median->fastest = valid > 1 ? repeats[valid - 1].view->figures.gbytes_per_second : gbytes / f->seconds.low;
}

static const xb_rated_case *find_rated(const xb_run_view *run, const xb_case_view *c) {
    const xb_rated_cases found = xb_find_rated_cases(run, c->backend);
    for (size_t i = 0; i < run->rules->case_count; i++)
        if (found.cases[i] == c)
            return &run->rules->cases[i];
    return NULL;
}

/* Sources number the launches of all machines in turn. */
static xb_shown_case locate(const xb_listed_case *c, const xb_machine *machines) {
    size_t machine = 0, launch = c->source;
    for (; launch >= machines[machine].launches.count; machine++)
        launch -= machines[machine].launches.count;
    return (xb_shown_case){c, c->view, &machines[machine].launches.results[launch], .machine = machine};
}

xb_status xb_choose_cases(const xb_machine *machines, size_t count, xb_shown_cases *shown, xb_error *error) {
    size_t source = 0;
    for (const xb_machine *machine = machines; machine < machines + count; machine++)
        XB_FOR_LAUNCHES (launch, machine) {
            XB_TRY(xb_list_cases(&shown->listed, &launch->run, xb_backend_of(machine), source++, error));
        }
    xb_match_cases(&shown->listed);
    const size_t total = shown->listed.count;
    xb_shown_case *cases = shown->cases = calloc(total + 1, sizeof *cases);
    if (!cases)
        return XB_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < total; i++)
        cases[i] = locate(&shown->listed.cases[i], machines);
    for (size_t first = 0, end = 0; first < total; first = end) {
        while (end < total && cases[end].machine == cases[first].machine &&
               cases[end].listed->match == cases[first].listed->match)
            end++;
        choose_median(cases + first, end - first);
    }
    for (xb_shown_case *c = cases; c < cases + total; c++) {
        if (!c->is_median && !xb_is_amiss(c->view))
            continue;
        c->rated = c->result->run.is_rated ? find_rated(&c->result->run, c->view) : NULL;
        cases[shown->count++] = *c;
    }
    return XB_OK;
}

void xb_free_shown_cases(xb_shown_cases *shown) {
    xb_free_case_list(&shown->listed);
    free(shown->cases);
}

const xb_case_view *xb_find_ceiling(const xb_shown_cases *shown, size_t machine) {
    XB_FOR_SHOWN (c, shown) {
        if (c->machine == machine && c->is_median && c->view->is_ceiling && c->view->figures.fraction_of_triad > 0)
            return c->view;
    }
    return NULL;
}

xb_case_name xb_title_case(const xb_shown_case *c) {
    xb_case_name title;
    if (c->rated)
        xb_print(title.text, sizeof title.text, "%s %s%s%s", c->rated->benchmark, c->rated->title,
                 c->listed->names_ranks ? " " : "", c->listed->names_ranks ? xb_name_ranks(c->view).text : "");
    else
        xb_print(title.text, sizeof title.text, "%s", c->listed->name);
    return title;
}

const char *xb_section_of(const xb_shown_case *c) {
    const xb_case_view *view = c->view;
    const bool repeats =
        c->listed->names_ranks && (strcmp(view->label, view->mode) == 0 || strcmp(view->label, view->scaling) == 0);
    return c->rated || view->is_ceiling || repeats ? "" : view->label;
}
