/* The phases of a run: devices, plan, cases, record, views. Every rank goes through them, and only rank 0 writes. */
#include "cli/run.h"

#include "base/clock.h"
#include "base/host.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "cli/progress.h"
#include "comm/ranks.h"
#include "comm/watchdog.h"
#include "harness/case.h"
#include "harness/cases.h"
#include "harness/devices.h"
#include "result/checkpoint.h"
#include "result/record.h"
#include "result/size.h"
#include "result/soak_record.h"
#include "result/speedup.h"
#include "result/tables.h"

#include <stdlib.h>

typedef struct {
    xb_run_options options;
    xb_deck *deck;
    const xb_extra_output *extra_output;
    xb_inventory inventory;
    xb_selection selection;
    xb_placement *placements;
    xb_plan plan;
    xb_trial trials[XB_MAX_BACKENDS];
    double ceilings[XB_MAX_BACKENDS]; /* in GB/s for each rank, or NaN */
    xb_baseline baselines[XB_MAX_BACKENDS];
    size_t case_index, recorded_cases;
    xb_progress progress;
    cJSON *record;
    xb_run_view view; /* shows the record as it was at the last update_view */
    xb_json_size size_bound;
    xb_result_file file;
    xb_checkpoint checkpoint;
    xb_status worst_case; /* the exit code that the cases so far ask for */
} run;

/* Replaces `auto`, `gpu` or `all` in the deck, so that the result's deck reruns on the same backends. */
static xb_status name_backends(xb_deck *deck, const xb_selection *selection, xb_error *error) {
    char names[64] = "";
    for (size_t i = 0; i < selection->count; i++)
        xb_list_add(names, sizeof names, ",", selection->devices[i]->driver->name);
    return xb_section_set(&deck->run, XB_RUN_BACKEND, names, (xb_origin){0}, error);
}

static xb_status choose_devices(run *r, xb_error *error) {
    const xb_setting *backends = &r->deck->run.settings[XB_RUN_BACKEND];
    xb_request request = {.backend_count = backends->count, .device = xb_run_value(r->deck, XB_RUN_DEVICE)->text};
    for (size_t i = 0; i < backends->count; i++)
        request.backends[i] = backends->values[i].text;
    xb_take_inventory(&r->inventory, &request);
    XB_TRY(r->options.planned_ranks ? xb_select_for_planning(&r->inventory, &request, &r->selection, error)
                                    : xb_select_devices(&r->inventory, &request, &r->selection, error));
    r->selection.planned_ranks = r->options.planned_ranks;
    r->selection.planned_memory = r->options.planned_memory;
    return name_backends(r->deck, &r->selection, error);
}

static void warn_of_futile_injection(const xb_plan *plan) {
    bool applies = plan->method.injection != XB_INJECT_SHORT;
    for (size_t c = 0; c < plan->case_count; c++)
        applies |= plan->cases[c].section->benchmark->count_work || plan->cases[c].section->benchmark->times_links;
    if (!applies && xb_is_root())
        fputs("xbench: warning: --inject short has no effect, since the deck has no solver\n", stderr);
}

static void warn_of_lost_bandwidth(const xb_plan *plan) {
    for (size_t d = 0; d < plan->device_count && xb_is_root(); d++) {
        const xb_device_info *info = &plan->devices[d].info;
        if (info->shortfall[0])
            fprintf(stderr, "xbench: warning: the cpu backend cannot have the whole bandwidth: %s\n", info->shortfall);
        if (info->unused_domains > 0 && xb_the_world()->size == 1)
            fprintf(stderr,
                    "xbench: warning: the cpu backend cannot have the whole bandwidth: this process may use no CPU in "
                    "%u of the machine's NUMA domains\n",
                    info->unused_domains);
    }
}

static xb_status plan_on_devices(run *r, xb_error *error) {
    xb_agree_on_cpu_kernels();
    XB_TRY(xb_agree_in_world(choose_devices(r, error), error));
    if (!r->options.planned_ranks) {
        XB_TRY(xb_share_out_devices(&r->inventory, xb_run_value(r->deck, XB_RUN_DEVICE)->text, &r->selection, error));
        XB_TRY(xb_share_out_cache(&r->inventory, error));
    }
    XB_TRY(xb_find_placements(&r->selection, &r->placements, error));
    XB_TRY(xb_agree_in_world(xb_plan_run(&r->plan, r->deck, &r->selection, error), error));
    r->plan.method.injection = r->options.injection;
    warn_of_futile_injection(&r->plan);
    warn_of_lost_bandwidth(&r->plan);
    return XB_OK;
}

static xb_status start_record(run *r, xb_error *error) {
    const unsigned ranks = r->options.planned_ranks ? r->options.planned_ranks : (unsigned)xb_the_world()->size;
    XB_TRY(xb_record_start(r->deck, &r->plan, &r->selection, r->placements, &r->record, error));
    XB_TRY(xb_bound_result(r->record, &r->plan, ranks, &r->size_bound, error));
    xb_error excess;
    if (xb_json_check_size(r->size_bound, &excess) == XB_OK)
        return XB_OK;
    return XB_FAIL(error, XB_BAD_INPUT, "the result could reach %s: split the deck, or %s", excess.message,
                   !xb_has_coupled_cases(r->deck) && ranks > 1 ? "start fewer ranks at a time"
                                                               : "lower rounds, samples or HPCG's time");
}

static xb_status update_view(run *r, xb_error *error) {
    xb_free_run_view(&r->view);
    return xb_view_run(r->record, &r->view, error);
}

static xb_status start_result(run *r, xb_error *error) {
    XB_TRY(start_record(r, error));
    XB_TRY(update_view(r, error));
    xb_print_sharing(&r->view, "xbench: warning: ", "\n", stderr);
    return xb_result_file_create(&r->file, xb_result_target(r->options.out), r->record, (uint64_t)r->size_bound.bytes,
                                 error);
}

static xb_status show_plan(run *r, xb_error *error) {
    XB_TRY(start_record(r, error));
    xb_record_planned_cases(r->record, &r->plan);
    XB_TRY(xb_json_check_memory(error));
    XB_TRY(update_view(r, error));
    if (r->options.planned_ranks > 1) { /* the record lists only the ranks that are running */
        r->view.ranks = (int)r->options.planned_ranks;
        r->view.is_per_rank = xb_run_value(r->deck, XB_RUN_MODE)->number != XB_COUPLED;
    }
    return xb_print_plan(&r->plan, &r->view, error);
}

/* With mode = each, the first rank whose case is invalid speaks for all, or else the first whose case failed. */
static void report_trouble(run *r, const xb_trial *trial) {
    xb_error reason = trial->reason;
    xb_status code = trial->status == XB_CASE_INVALID ? XB_INVALID : XB_OK;
    code = xb_runs_per_rank() ? xb_agree_in_world(code, &reason) : code;
    if (code == XB_OK && xb_runs_per_rank())
        code = xb_agree_in_world(xb_went_wrong(trial->status) ? trial->failure : XB_OK, &reason);
    else if (code == XB_OK && xb_went_wrong(trial->status))
        code = trial->failure;
    r->worst_case = code > r->worst_case ? code : r->worst_case;
    if (code == XB_OK || !xb_is_root())
        return;
    xb_progress_clear(&r->progress);
    fprintf(stderr, "xbench: %s on %s: %s\n", xb_title_of(&trial->job).text, trial->job.device->info.driver->name,
            reason.message);
}

static xb_status record_trial(run *r, size_t device, xb_error *error) {
    const xb_trial *trial = &r->trials[device];
    const bool is_pending = trial->status == XB_CASE_PENDING;
    if (xb_runs_per_rank() ? !xb_holds_on_all_ranks(!is_pending) : is_pending)
        return xb_record_unfinished(r->record, trial, error);
    report_trouble(r, trial);
    cJSON *entry = NULL;
    xb_status status = xb_agree_in_world(xb_describe_case(trial, &r->ceilings[device], &entry, error), error);
    const double margin = (double)xb_run_value(r->deck, XB_RUN_SLOW_MARGIN)->number / XB_WHOLE;
    if (status == XB_OK && xb_runs_per_rank())
        status = xb_merge_entries(&entry, r->record, margin, error);
    if (status == XB_OK)
        status = xb_record_series(r->record, entry, trial, error);
    xb_shorten_reasons(entry);
    if (status != XB_OK || !xb_is_root()) {
        cJSON_Delete(entry);
        return status;
    }
    xb_add_speedup(entry, xb_next_speedup(&r->baselines[device], entry, r->recorded_cases++));
    xb_json_add(xb_json_get(r->record, "cases"), NULL, entry);
    return XB_OK;
}

static xb_status save_progress(run *r, size_t case_index, xb_error *error) {
    XB_TRY(xb_check_interrupt(error));
    return xb_is_root() ? xb_checkpoint_after_case(&r->checkpoint, case_index, error) : XB_OK;
}

static void note_progress(void *context, const char *phase, double share) {
    run *r = context;
    xb_checkpoint_if_overdue(&r->checkpoint);
    xb_progress_draw(&r->progress, phase, share);
}

static void save_soak(void *context, const xb_trial *trial) {
    xb_checkpoint_soak(&((run *)context)->checkpoint, trial);
}

/* Sets the watchdog's timeout. A rank that sits out, or that skips a case of its own, waits for all of it. */
static void set_timeout(run *r, size_t case_index) {
    enum { MIN_SECONDS = 5, MARGIN = 4, SAVED_BYTES_PER_SECOND = 10 << 20 };
    xb_set_timeout(MIN_SECONDS + MARGIN * xb_estimate_wait_seconds(&r->plan, case_index) +
                       (r->plan.cases[case_index].ranks < r->plan.job_ranks
                            ? xb_estimate_barrier_seconds(&r->plan, case_index)
                            : 0),
                   r->size_bound.bytes / SAVED_BYTES_PER_SECOND);
}

static xb_status measure_and_record(void *context, xb_error *error) {
    run *r = context;
    if (!r->plan.cases[r->case_index].continues_study)
        memset(r->baselines, 0, sizeof r->baselines);
    xb_measure_case(&r->plan, r->case_index, r->trials, &(xb_listener){note_progress, r, save_soak});
    xb_status status = XB_OK;
    for (size_t d = 0; d < r->plan.device_count; d++) {
        status = status == XB_OK ? record_trial(r, d, error) : status;
        xb_trial_free(&r->trials[d]);
    }
    return status;
}

static xb_status measure_cases(run *r, xb_error *error) {
    xb_progress_start(&r->progress, &r->plan);
    r->checkpoint =
        (xb_checkpoint){.file = &r->file, .record = r->record, .plan = &r->plan, .case_started_at = xb_now()};
    xb_broadcast(&r->size_bound, sizeof r->size_bound);
    for (size_t c = 0; c < r->plan.case_count; c++) {
        set_timeout(r, c);
        xb_progress_begin_case(&r->progress, c);
        r->case_index = c;
        XB_TRY(xb_step_on_ranks(xb_coupling_of(&r->plan.cases[c]), measure_and_record, r, error));
        XB_TRY(xb_agree_in_world(save_progress(r, c, error), error));
    }
    return XB_OK;
}

/* The tables are shown even if the file could not be saved, so that the figures are not lost. */
static xb_status report(run *r, xb_status status, xb_error *error) {
    xb_progress_clear(&r->progress);
    xb_record_finish(r->record, status == XB_OK ? NULL : error->message);
    const xb_status saved = xb_result_file_save(&r->file, r->record, error);
    if (saved != XB_OK) {
        xb_record_finish(r->record, error->message);
        status = saved;
    }
    if (status != XB_OK)
        fprintf(stderr, "xbench: %s; earlier cases are in %s\n", error->message, r->file.path);
    XB_TRY(update_view(r, error));
    XB_TRY(xb_print_tables(&r->view, stdout, error));
    XB_TRY(saved == XB_OK ? xb_json_check_memory(error) : XB_OK);
    const xb_status written =
        r->extra_output && saved != XB_NO_RESOURCE ? r->extra_output->on_run(&r->view, error) : XB_OK;
    if (written != XB_OK) {
        fprintf(stderr, "xbench: %s\n", error->message);
        status = written;
    }
    xb_print_verdict(&r->view, r->file.path, !r->extra_output, stdout);
    error->message[0] = '\0';
    if (status != XB_OK)
        return status == XB_NO_RESOURCE ? status : XB_FAILED;
    return r->worst_case == XB_OK && xb_has_slow_parts(&r->view) ? XB_SLOW : r->worst_case;
}

static void keep_finished_cases(void *context, const xb_error *stopped) {
    run *r = context;
    if (stopped) {
        xb_error error = *stopped;
        report(r, XB_FAILED, &error);
    } else {
        xb_progress_clear(&r->progress);
        xb_checkpoint_if_overdue(&r->checkpoint);
    }
}

/* Gives all ranks the outcome of rank 0, which has said what there is to say. */
static xb_status follow_root(xb_status status) {
    xb_agree_in_world(XB_OK, &(xb_error){""});
    xb_broadcast(&status, sizeof status);
    return status;
}

static xb_status run_phases(run *r, xb_error *error) {
    xb_couple_ranks(xb_has_coupled_cases(r->deck) ? (unsigned)xb_the_world()->size : XB_UNCOUPLED);
    XB_TRY(follow_root(xb_is_root() ? xb_check_target(xb_result_target(r->options.out), error) : XB_OK));
    XB_TRY(xb_share_out_threads(error));
    const cpu_set_t affinity = xb_host_widen_affinity(); /* for the threads that drivers start */
    XB_TRY(plan_on_devices(r, error));
    sched_setaffinity(0, sizeof affinity, &affinity);
    if (r->extra_output && xb_is_root())
        r->extra_output->on_plan(&r->plan);
    if (r->options.dry_run)
        return follow_root(xb_is_root() ? show_plan(r, error) : XB_OK);
    xb_catch_interrupts(); /* after the drivers have started, since some install handlers of their own */
    XB_TRY(follow_root(xb_is_root() ? start_result(r, error) : XB_OK));
    xb_set_stall_handler(xb_is_root() ? keep_finished_cases : NULL, r);
    const xb_status status = measure_cases(r, error);
    xb_set_stall_handler(NULL, NULL);
    return follow_root(xb_is_root() ? report(r, status, error) : XB_OK);
}

xb_status xb_run_deck(xb_deck *deck, const xb_run_options *options, const xb_extra_output *extra_output,
                      xb_error *error) {
    run *r = calloc(1, sizeof *r);
    xb_status status = xb_agree_in_world(r ? XB_OK : XB_OUT_OF_MEMORY(error), error);
    if (!r)
        return status;
    r->deck = deck;
    r->options = *options;
    r->extra_output = extra_output;
    for (size_t d = 0; d < XB_MAX_BACKENDS; d++)
        r->ceilings[d] = NAN;
    if (status == XB_OK)
        status = run_phases(r, error);
    xb_free_run_view(&r->view);
    cJSON_Delete(r->record);
    xb_plan_free(&r->plan);
    free(r->placements);
    free(r);
    return status;
}
