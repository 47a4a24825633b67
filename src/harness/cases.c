#include "harness/cases.h"

#include "base/array.h"
#include "deck/process_grid_key.h"
#include "harness/scaling.h"

static const xb_value *value_for(const xb_deck *deck, const xb_section *section, size_t key) {
    return xb_run_setting_for(deck, section, key)->values;
}

bool xb_has_coupled_cases(const xb_deck *deck) {
    bool has_any = xb_run_value(deck, XB_RUN_CEILING)->number && xb_run_value(deck, XB_RUN_MODE)->number == XB_COUPLED;
    for (size_t i = 0; i < deck->section_count; i++)
        has_any |= value_for(deck, &deck->sections[i], XB_RUN_MODE)->number == XB_COUPLED;
    return has_any;
}

static xb_status at_line(const xb_deck *deck, const xb_setting *setting, xb_error *error) {
    return setting->line ? XB_WRAP(error, XB_BAD_INPUT, "%s:%u", deck->name, setting->line) : XB_BAD_INPUT;
}

static xb_status find_rank_counts(const xb_plan *plan, const xb_deck *deck, const xb_section *section,
                                  unsigned counts[XB_MAX_RANK_COUNTS], size_t *count, xb_error *error) {
    counts[0] = 1, *count = 1;
    if (value_for(deck, section, XB_RUN_MODE)->number != XB_COUPLED)
        return XB_OK;
    const xb_setting *setting = xb_run_setting_for(deck, section, XB_RUN_RANKS);
    uint64_t values[XB_MAX_RANK_COUNTS] = {0};
    for (size_t i = 0; i < setting->count; i++)
        values[i] = setting->values[i].number;
    *count = xb_list_rank_counts(values, setting->count, plan->job_ranks, counts);
    if (counts[*count - 1] <= plan->job_ranks)
        return XB_OK;
    xb_error_set(error, "ranks: %u is more than the %u that this job has; `doubling` suits any number",
                 counts[*count - 1], plan->job_ranks);
    return at_line(deck, setting, error);
}

static xb_status add_section(xb_plan *plan, size_t *room, const xb_deck *deck, const xb_section *section,
                             xb_error *error) {
    unsigned counts[XB_MAX_RANK_COUNTS];
    size_t count;
    XB_TRY(find_rank_counts(plan, deck, section, counts, &count, error));
    if (plan->case_count + xb_section_case_count(section) * count > XB_MAX_CASES)
        return XB_FAIL(error, XB_BAD_INPUT, "%s:%u: with `ranks` the lists multiply out to more than %d cases",
                       deck->name, section->line, XB_MAX_CASES);
    const bool is_coupled = value_for(deck, section, XB_RUN_MODE)->number == XB_COUPLED;
    for (uint64_t index = 0; index < xb_section_case_count(section); index++)
        for (size_t i = 0; i < count; i++) {
            XB_TRY(XB_MAKE_ROOM(plan->cases, plan->case_count, *room, error));
            plan->cases[plan->case_count++] = (xb_case){
                .section = section,
                .index = index,
                .mode = (xb_mode)value_for(deck, section, XB_RUN_MODE)->number,
                .scaling = is_coupled ? (xb_scaling)value_for(deck, section, XB_RUN_SCALING)->number : XB_WEAK,
                .ranks = counts[i],
                .continues_study = i > 0,
                .duration = value_for(deck, section, XB_RUN_DURATION)->seconds};
        }
    return XB_OK;
}

static bool can_be_ceiling(const xb_deck *deck, const xb_case *candidate) {
    const xb_setting *ranks = xb_run_setting_for(deck, candidate->section, XB_RUN_RANKS);
    if (candidate->mode == XB_COUPLED &&
        (candidate->scaling != XB_WEAK || ranks->count > 1 || ranks->values->number != XB_ALL_RANKS))
        return false;
    xb_value values[XB_MAX_KEYS];
    xb_section_case(candidate->section, candidate->index, values);
    for (size_t key = 0; candidate->section->keys[key].name; key++)
        if (strcmp(values[key].text, candidate->section->keys[key].default_text) != 0)
            return false;
    return true;
}

/* The ceiling is stream.triad with its defaults on every rank, and runs first. The deck's own serves if it has one. */
static xb_status put_ceiling_first(xb_plan *plan, size_t *room, const xb_deck *deck, xb_error *error) {
    const xb_benchmark *triad;
    XB_TRY(xb_find_benchmark(XB_CEILING, &triad, error));
    size_t at = 0;
    while (at < plan->case_count &&
           !(plan->cases[at].section->benchmark == triad && can_be_ceiling(deck, &plan->cases[at])))
        at++;
    if (at == plan->case_count) {
        plan->added_ceiling =
            (xb_section){.name = triad->name, .benchmark = triad, .keys = triad->keys, .label = "ceiling"};
        XB_TRY(xb_section_fill_defaults(&plan->added_ceiling, error));
        XB_TRY(XB_MAKE_ROOM(plan->cases, plan->case_count, *room, error));
        const xb_mode mode = (xb_mode)xb_run_value(deck, XB_RUN_MODE)->number;
        plan->cases[plan->case_count++] =
            (xb_case){.section = &plan->added_ceiling, .mode = mode, .ranks = mode == XB_COUPLED ? plan->job_ranks : 1};
    }
    const xb_case ceiling = plan->cases[at];
    memmove(plan->cases + 1, plan->cases, at * sizeof *plan->cases);
    plan->cases[0] = ceiling;
    plan->has_ceiling = true;
    return XB_OK;
}

static xb_status check_grid_size(const xb_plan *plan, const xb_deck *deck, const xb_case *c, const xb_setting *grids,
                                 xb_error *error) {
    for (const xb_value *grid = grids->values; grid < grids->values + grids->count; grid++) {
        if (xb_grid_is_auto(grid) || xb_grid_ranks(grid) == c->ranks)
            continue;
        const xb_string holder = c->mode != XB_COUPLED
                                     ? xb_format("with mode = %s a problem has", xb_mode_choices[c->mode].name)
                                 : c->ranks == plan->job_ranks ? xb_format("this run has")
                                                               : xb_format("`ranks` asks for");
        xb_error_set(error, "process_grid: %s has %llu ranks, and %s %u", grid->text,
                     (unsigned long long)xb_grid_ranks(grid), holder.text, c->ranks);
        return at_line(deck, grids, error);
    }
    return XB_OK;
}

/* The grid of [run] must suit the cases that take it, or the first case if none does. */
static xb_status check_grids(const xb_plan *plan, const xb_deck *deck, xb_error *error) {
    const xb_setting *shared = &deck->run.settings[XB_RUN_PROCESS_GRID];
    bool serves = xb_grid_is_auto(shared->values);
    xb_string example = {""};
    for (const xb_case *c = plan->cases; c < plan->cases + plan->case_count; c++) {
        const xb_section *section = c->section;
        const size_t key = xb_key_with_parser(section->keys, xb_parse_process_grid);
        if (!section->keys[key].name || c->index > 0)
            continue;
        XB_TRY(check_grid_size(plan, deck, c, &section->settings[key], error));
        example = xb_format("%s takes %u extents", section->name, (unsigned)section->keys[key].min);
        if (section->keys[key].min != xb_grid_directions(shared->values))
            continue;
        XB_TRY(check_grid_size(plan, deck, c, shared, error));
        serves = true;
    }
    if (!serves)
        XB_TRY(check_grid_size(plan, deck, plan->cases, shared, error));
    if (serves || !example.text[0])
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT, "process_grid: %s suits no benchmark of the deck: %s", shared->values->text,
                   example.text);
}

xb_status xb_list_planned_cases(xb_plan *plan, const xb_deck *deck, xb_error *error) {
    size_t room = 0;
    for (size_t i = 0; i < deck->section_count; i++)
        XB_TRY(add_section(plan, &room, deck, &deck->sections[i], error));
    XB_TRY(check_grids(plan, deck, error));
    return xb_run_value(deck, XB_RUN_CEILING)->number ? put_ceiling_first(plan, &room, deck, error) : XB_OK;
}
