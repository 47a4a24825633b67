/* xbench run: deck, plan, cases, record, views. */
#include "cli/run.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/dry_run.h"
#include "cli/progress.h"
#include "comm/launcher.h"
#include "cpu/host.h"
#include "result/file.h"
#include "result/record.h"
#include "result/table.h"

#include <stdlib.h>

typedef struct {
    xb_run_options options;
    xb_deck *deck;
    xb_record_view *further_view;
    xb_inventory inventory;
    xb_plan plan;
    xb_trial trials[XB_MAX_BACKENDS];
    xb_progress progress;
    cJSON *record;
    xb_result_file file;
    xb_status worst_case; /* the exit code that the cases so far ask for */
} run;

/* So that the result's deck reruns on the backends that `auto`, `gpu` or `all` stood for. */
static xb_status name_backends(xb_deck *deck, const xb_selection *selection, xb_error *error) {
    char names[64] = "";
    for (size_t i = 0; i < selection->count; i++)
        xb_list_add(names, sizeof names, ",", selection->devices[i]->driver->name);
    return xb_section_set(&deck->run, XB_RUN_BACKEND, names, (xb_origin){0}, error);
}

static xb_status plan_on_devices(run *r, xb_error *error) {
    const xb_setting *backends = &r->deck->run.settings[XB_RUN_BACKEND];
    xb_request request = {.backend_count = backends->count, .device = xb_run_value(r->deck, XB_RUN_DEVICE)->text};
    for (size_t i = 0; i < backends->count; i++)
        request.backends[i] = backends->values[i].text;
    xb_take_inventory(&r->inventory, xb_request_is_host_only(&request));
    xb_selection selection;
    XB_TRY(xb_select_devices(&r->inventory, &request, &selection, error));
    XB_TRY(name_backends(r->deck, &selection, error));
    XB_TRY(xb_plan_run(&r->plan, r->deck, &selection, error));
    r->plan.method.injection = r->options.injection;
    return XB_OK;
}

static xb_status start_result(run *r, xb_error *error) {
    enum { BYTES_PER_CASE = 3000, BYTES_PER_SAMPLE = 25 };
    const uint64_t per_case = BYTES_PER_CASE + BYTES_PER_SAMPLE * r->plan.method.rounds * r->plan.method.samples;
    XB_TRY(xb_record_start(r->deck, &r->plan, &r->record, error));
    return xb_result_file_create(&r->file, r->options.out, r->record,
                                 per_case * (r->plan.case_count * r->plan.device_count + 1), error);
}

static xb_status record_trial(run *r, const xb_trial *trial, xb_error *error) {
    if (trial->status == XB_CASE_PENDING)
        return XB_OK;
    if (trial->status == XB_CASE_INVALID || trial->status == XB_CASE_FAILED) {
        const xb_status code = trial->status == XB_CASE_INVALID ? XB_INVALID : trial->failure;
        r->worst_case = code > r->worst_case ? code : r->worst_case;
        xb_progress_clear(&r->progress);
        fprintf(stderr, "xbench: %s on %s: %s\n", xb_title_of(&trial->job).text, trial->job.device->info.driver->name,
                trial->reason.message);
    }
    return xb_record_add(r->record, trial, error);
}

static xb_status measure_cases(run *r, xb_error *error) {
    const xb_listener listener = xb_progress_start(&r->progress, &r->plan);
    for (size_t c = 0; c < r->plan.case_count; c++) {
        xb_progress_begin_case(&r->progress, c);
        xb_measure_case(&r->plan, c, r->trials, &listener);
        xb_status status = XB_OK;
        for (size_t d = 0; d < r->plan.device_count; d++) {
            status = status == XB_OK ? record_trial(r, &r->trials[d], error) : status;
            xb_trial_free(&r->trials[d]);
        }
        XB_TRY(status);
        XB_TRY(xb_check_interrupt(error));
        XB_TRY(xb_result_file_update(&r->file, r->record, error));
    }
    return XB_OK;
}

/* The tables are shown even if the file could not be saved, so that the figures are not lost. */
static xb_status measure_and_report(run *r, xb_error *error) {
    xb_status status = measure_cases(r, error);
    xb_progress_clear(&r->progress);
    xb_record_finish(r->record, status == XB_OK ? NULL : error->message);
    if (xb_result_file_save(&r->file, r->record, error) != XB_OK) {
        xb_record_finish(r->record, error->message);
        status = XB_FAILED;
    }
    if (status != XB_OK)
        fprintf(stderr, "xbench: %s; earlier cases are in %s\n", error->message, r->file.path);
    XB_TRY(xb_print_tables(r->record, stdout, error));
    if (r->further_view && r->further_view(r->record, error) != XB_OK) {
        fprintf(stderr, "xbench: %s\n", error->message);
        status = XB_FAILED;
    }
    xb_print_verdict(r->record, r->file.path, stdout);
    error->message[0] = '\0';
    return status == XB_OK ? r->worst_case : XB_FAILED;
}

static xb_status run_phases(run *r, xb_error *error) {
    XB_TRY(xb_require_one_rank(error));
    XB_TRY(xb_check_result_target(r->options.out, error));
    const cpu_set_t affinity = xb_host_widen_affinity(); /* for the threads that drivers start */
    XB_TRY(plan_on_devices(r, error));
    sched_setaffinity(0, sizeof affinity, &affinity);
    if (r->options.dry_run)
        return xb_print_plan(&r->plan, error);
    xb_catch_interrupts(); /* after the drivers have started, since some install handlers of their own */
    XB_TRY(start_result(r, error));
    return measure_and_report(r, error);
}

xb_status xb_run_deck(xb_deck *deck, const xb_run_options *options, xb_record_view *further_view, xb_error *error) {
    run *r = calloc(1, sizeof *r);
    if (!r)
        return XB_OUT_OF_MEMORY(error);
    r->deck = deck;
    r->options = *options;
    r->further_view = further_view;
    const xb_status status = run_phases(r, error);
    cJSON_Delete(r->record);
    xb_plan_free(&r->plan);
    free(r);
    return status;
}

xb_status xb_run_command(int count, char **arguments, xb_error *error) {
    xb_deck deck = {0};
    xb_run_options options;
    xb_status status = xb_read_run_arguments(count, arguments, &options, &deck, error);
    if (status == XB_OK)
        status = xb_run_deck(&deck, &options, NULL, error);
    xb_deck_free(&deck);
    return status;
}
