#include "harness/plan.h"

#include "base/integer.h"
#include "base/text.h"
#include "comm/links.h"
#include "comm/ranks.h"
#include "deck/process_grid_key.h"
#include "deck/transport_key.h"
#include "harness/devices.h"

#include <stdlib.h>

/* A dry run for another machine takes its nodes to have so many ranks. */
enum { PLANNED_NODE_RANKS = 8 };

const xb_choice xb_injection_choices[] = {{"none", XB_INJECT_NOTHING, NULL},
                                          {"wrong", XB_INJECT_WRONG, NULL},
                                          {"nan", XB_INJECT_NAN, NULL},
                                          {"unwritten", XB_INJECT_UNWRITTEN, NULL},
                                          {"idle", XB_INJECT_IDLE, NULL},
                                          {"short", XB_INJECT_SHORT, NULL},
                                          {0}};

static xb_method method_of(const xb_deck *deck) {
    return (xb_method){
        .rounds = xb_run_value(deck, XB_RUN_ROUNDS)->number,
        .samples = xb_run_value(deck, XB_RUN_SAMPLES)->number,
        .warmup = xb_run_value(deck, XB_RUN_WARMUP)->number,
        .sample_seconds = xb_run_value(deck, XB_RUN_SAMPLE_TIME)->seconds,
        .seed = xb_run_value(deck, XB_RUN_SEED)->number,
        .tuning = xb_run_value(deck, XB_RUN_TUNING)->number != 0,
        .energy = xb_run_value(deck, XB_RUN_ENERGY)->number != 0,
        .transport = (xb_transport_kind)xb_run_value(deck, XB_RUN_TRANSPORT)->number,
        .overlap = (xb_overlap)xb_run_value(deck, XB_RUN_OVERLAP)->number,
    };
}

static bool has_defaults(xb_case candidate) {
    xb_value values[XB_MAX_KEYS];
    xb_section_case(candidate.section, candidate.index, values);
    for (size_t key = 0; candidate.section->keys[key].name; key++)
        if (strcmp(values[key].text, candidate.section->keys[key].default_text) != 0)
            return false;
    return true;
}

/* The ceiling is stream.triad with its defaults, and runs first. The deck's own serves if it has one. */
static xb_status put_ceiling_first(xb_plan *plan, xb_error *error) {
    const xb_benchmark *triad;
    XB_TRY(xb_find_benchmark(XB_CEILING, &triad, error));
    size_t at = 0;
    while (at < plan->case_count && !(plan->cases[at].section->benchmark == triad && has_defaults(plan->cases[at])))
        at++;
    if (at == plan->case_count) {
        plan->added_ceiling =
            (xb_section){.name = triad->name, .benchmark = triad, .keys = triad->keys, .label = "ceiling"};
        XB_TRY(xb_section_fill_defaults(&plan->added_ceiling, error));
        plan->cases[plan->case_count++] = (xb_case){.section = &plan->added_ceiling};
    }
    const xb_case ceiling = plan->cases[at];
    memmove(plan->cases + 1, plan->cases, at * sizeof *plan->cases);
    plan->cases[0] = ceiling;
    plan->has_ceiling = true;
    return XB_OK;
}

static xb_status list_cases(xb_plan *plan, const xb_deck *deck, xb_error *error) {
    size_t room = 1;
    for (size_t i = 0; i < deck->section_count; i++)
        room += xb_section_case_count(&deck->sections[i]);
    plan->cases = calloc(room, sizeof *plan->cases);
    if (!plan->cases)
        return XB_OUT_OF_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < deck->section_count; i++)
        for (uint64_t index = 0; index < xb_section_case_count(&deck->sections[i]); index++)
            plan->cases[count++] =
                (xb_case){&deck->sections[i], index,
                          xb_run_setting_for(deck, &deck->sections[i], XB_RUN_DURATION)->values->seconds};
    plan->case_count = count;
    return xb_run_value(deck, XB_RUN_CEILING)->number ? put_ceiling_first(plan, error) : XB_OK;
}

const xb_value *xb_grid_of(const xb_job *job) {
    const size_t key = xb_key_with_parser(job->benchmark->keys, xb_parse_process_grid);
    return job->benchmark->keys[key].name ? &job->parameters[key] : NULL;
}

static xb_status check_grid_size(const xb_plan *plan, const xb_deck *deck, const xb_setting *grids, xb_error *error) {
    for (const xb_value *grid = grids->values; grid < grids->values + grids->count; grid++) {
        if (xb_grid_is_auto(grid) || xb_grid_ranks(grid) == plan->ranks)
            continue;
        xb_error_set(
            error, "process_grid: %s has %llu ranks, and %s %u", grid->text, (unsigned long long)xb_grid_ranks(grid),
            xb_run_value(deck, XB_RUN_MODE)->number == XB_EACH ? "with mode = each a problem has" : "this run has",
            plan->ranks);
        return grids->line ? XB_WRAP(error, XB_BAD_INPUT, "%s:%u", deck->name, grids->line) : XB_BAD_INPUT;
    }
    return XB_OK;
}

static xb_status check_grids(const xb_plan *plan, const xb_deck *deck, xb_error *error) {
    bool serves = xb_grid_is_auto(&plan->process_grid);
    xb_string example = {""};
    for (const xb_section *section = deck->sections; section < deck->sections + deck->section_count; section++) {
        const size_t key = xb_key_with_parser(section->keys, xb_parse_process_grid);
        if (!section->keys[key].name)
            continue;
        XB_TRY(check_grid_size(plan, deck, &section->settings[key], error));
        example = xb_format("%s takes %u extents", section->name, (unsigned)section->keys[key].min);
        serves |= section->keys[key].min == xb_grid_directions(&plan->process_grid);
    }
    XB_TRY(check_grid_size(plan, deck, &deck->run.settings[XB_RUN_PROCESS_GRID], error));
    if (serves || !example.text[0])
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT, "process_grid: %s suits no benchmark of the deck: %s", plan->process_grid.text,
                   example.text);
}

void xb_find_needs(xb_job *job) {
    if (xb_grid_of(job))
        job->parameters[xb_key_with_parser(job->benchmark->keys, xb_parse_process_grid)].number = job->ranks;
    const unsigned largest_node = (unsigned)xb_min(xb_max(job->largest_node, 1), job->ranks);
    job->needs = job->benchmark->plan
                     ? job->benchmark->plan(job->parameters, &job->device->info)
                     : job->benchmark->plan_pairs(job->parameters, &job->device->info, job->ranks, largest_node);
    if (!xb_grid_of(job) && job->benchmark->plan)
        job->needs.flops *= job->ranks, job->needs.bytes *= job->ranks;
    if (job->needs.skip_reason) /* the sizes of a skipped case may be placeholders */
        job->needs.flops = job->needs.bytes = job->needs.conventional_bytes = 0;
    if (job->needs.uses_fp64 && !job->device->info.has_fp64)
        job->needs.skip_reason = "the device has no fp64";
}

void xb_plan_job(xb_plan *plan, size_t case_index, size_t device_index, xb_job *job) {
    const xb_case *chosen = &plan->cases[case_index];
    job->benchmark = chosen->section->benchmark;
    job->label = chosen->section->label;
    job->is_ceiling = plan->has_ceiling && case_index == 0;
    job->device = &plan->devices[device_index];
    xb_section_case(chosen->section, chosen->index, job->parameters);
    job->ranks = plan->ranks;
    job->duration = chosen->duration;
    job->largest_node = plan->largest_node;
    const size_t own = xb_key_with_parser(job->benchmark->keys, xb_parse_transport);
    const bool has_own = job->benchmark->keys[own].name && job->parameters[own].number != XB_AUTO_TRANSPORT;
    job->transport = has_own ? (xb_transport_kind)job->parameters[own].number : plan->method.transport;
    const size_t key = xb_key_with_parser(job->benchmark->keys, xb_parse_process_grid);
    if (xb_grid_of(job) && xb_grid_is_auto(&job->parameters[key]) &&
        job->benchmark->keys[key].min == xb_grid_directions(&plan->process_grid))
        job->parameters[key] = plan->process_grid;
    xb_find_needs(job);
}

static xb_status check_job(const xb_plan *plan, const xb_job *job, xb_error *error) {
    XB_TRY(xb_check_transport(&job->device->info, job->transport, error));
    return xb_check_memory(plan, &job, 1, error);
}

static xb_status check_cases(xb_plan *plan, xb_error *error) {
    xb_job job;
    const char *skip_reason = NULL;
    bool any_runs = false;
    for (size_t c = 0; c < plan->case_count; c++)
        for (size_t d = 0; d < plan->device_count; d++) {
            xb_plan_job(plan, c, d, &job);
            skip_reason = job.needs.skip_reason ? job.needs.skip_reason : skip_reason;
            any_runs |= !job.needs.skip_reason && plan->cases[c].section != &plan->added_ceiling;
            if (!job.needs.skip_reason && !plan->is_for_other_machine)
                XB_TRY_IN(check_job(plan, &job, error), error, "%s on %s (%s)", xb_title_of(&job).text,
                          job.device->info.driver->name, job.device->info.name);
        }
    return any_runs ? XB_OK : XB_FAIL(error, XB_NO_RESOURCE, "no case of the deck can run: %s", skip_reason);
}

static xb_status check_section_inputs(xb_plan *plan, size_t first, size_t end, xb_error *error) {
    const xb_benchmark *benchmark = plan->cases[first].section->benchmark;
    xb_job job;
    bool any_runs = false;
    for (size_t c = first; c < end; c++)
        for (size_t d = 0; d < plan->device_count; d++) {
            xb_plan_job(plan, c, d, &job);
            if (!job.needs.skip_reason)
                XB_TRY(xb_agree(benchmark->check_inputs(job.parameters, error), error));
            any_runs |= !job.needs.skip_reason;
        }
    return any_runs ? XB_OK : xb_agree(benchmark->check_inputs(job.parameters, error), error);
}

static xb_status check_all_inputs(xb_plan *plan, const xb_deck *deck, xb_error *error) {
    for (size_t first = 0, end = 0; first < plan->case_count; first = end) {
        const xb_section *section = plan->cases[first].section;
        while (end < plan->case_count && plan->cases[end].section == section)
            end++;
        if (section->benchmark->check_inputs)
            XB_TRY_IN(check_section_inputs(plan, first, end, error), error, "%s:%u", deck->name, section->line);
    }
    return XB_OK;
}

xb_status xb_plan_run(xb_plan *plan, const xb_deck *deck, const xb_selection *selection, xb_error *error) {
    plan->method = method_of(deck);
    plan->is_for_other_machine = selection->planned_ranks > 0;
    plan->ranks = xb_run_value(deck, XB_RUN_MODE)->number == XB_EACH ? 1
                  : plan->is_for_other_machine                       ? selection->planned_ranks
                                                                     : xb_ranks();
    plan->process_grid = *xb_run_value(deck, XB_RUN_PROCESS_GRID);
    XB_TRY(check_grids(plan, deck, error));
    XB_TRY(xb_agree(list_cases(plan, deck, error), error));
    plan->largest_node =
        plan->is_for_other_machine ? PLANNED_NODE_RANKS : (unsigned)xb_largest_of_ranks(xb_ranks_on_node().count);
    XB_TRY(xb_agree(xb_open_devices(plan, selection, error), error));
    XB_TRY(check_all_inputs(plan, deck, error));
    return check_cases(plan, error);
}

void xb_plan_free(xb_plan *plan) {
    for (size_t i = 0; i < plan->device_count; i++)
        xb_device_close(&plan->devices[i]);
    xb_section_free(&plan->added_ceiling);
    free(plan->cases);
    *plan = (xb_plan){0};
}

xb_string xb_title_of(const xb_job *job) {
    xb_string title = {""};
    xb_list_add(title.text, sizeof title.text, " ", job->benchmark->name);
    if (job->label[0])
        xb_list_add(title.text, sizeof title.text, " ", job->label);
    for (size_t key = 0; job->benchmark->keys[key].name; key++) {
        /* The first two keys give a benchmark's size and precision; the others show when they are not defaults. */
        const xb_key *described = &job->benchmark->keys[key];
        const char *value = job->parameters[key].text;
        const xb_string setting = xb_format("%s=%s", described->name, value);
        if (xb_is_overridden(job->benchmark->keys, job->parameters, key, &(size_t){0}))
            continue;
        const bool is_grid = described->parse == xb_parse_process_grid;
        if (is_grid ? job->ranks > 1 : key < 2 || strcmp(value, described->default_text) != 0)
            xb_list_add(title.text, sizeof title.text, " ", key < 2 && !is_grid ? value : setting.text);
    }
    return title;
}
