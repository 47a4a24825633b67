/* --dry-run: what a deck would do. */
#include "cli/run.h"

#include "base/integer.h"
#include "base/table.h"
#include "harness/scaling.h"
#include "harness/staging.h"
#include "result/rating.h"

xb_status xb_select_for_planning(const xb_inventory *inventory, const xb_request *request, xb_selection *selection,
                                 xb_error *error) {
    *selection = (xb_selection){0};
    for (size_t i = 0; i < request->backend_count; i++) {
        const bool is_cpu = strcmp(request->backends[i], xb_cpu_driver.name) == 0;
        const xb_request one = {.backends = {request->backends[i]},
                                .backend_count = 1,
                                .device = is_cpu && request->backend_count > 1 ? "auto" : request->device};
        xb_selection found;
        const xb_status status = xb_select_devices(inventory, &one, &found, error);
        if (is_cpu)
            XB_TRY(status);
        else if (status != XB_OK || !found.devices[0]->is_gpu)
            found = (xb_selection){.devices = {xb_stand_in_for(request->backends[i])}, .count = 1};
        for (size_t d = 0; d < found.count; d++)
            xb_add_to_selection(selection, found.devices[d]);
    }
    return XB_OK;
}

/* A study says this once, on its last row. */
static xb_string note_ranks_needed(xb_plan *plan, size_t case_index, size_t device_index) {
    const bool is_last = case_index + 1 == plan->case_count || !plan->cases[case_index + 1].continues_study;
    xb_job job;
    xb_begin_job(plan, case_index, device_index, &job);
    if (!is_last || job.scaling != XB_STRONG || job.mode != XB_COUPLED || !job.benchmark->shape)
        return (xb_string){""};
    const unsigned ranks = xb_fewest_ranks(&job);
    const xb_string memory = xb_format("%s", xb_show_bytes(job.device->info.memory_bytes).text);
    return ranks ? xb_format("needs at least %u rank%s of %s", ranks, xb_plural(ranks), memory.text)
                 : xb_format("no split was found that fits in %s", memory.text);
}

static void add_row(xb_table *table, const xb_job *job, bool has_halos, const char *ranks_needed) {
    XB_TABLE_CELLS(table, XB_LEFT, xb_title_of(job).text, job->device->info.driver->name);
    xb_table_cell(table, XB_RIGHT, "%s", xb_show_bytes(job->needs.device_bytes).text);
    xb_table_cell(table, XB_RIGHT, "%llu", (unsigned long long)job->needs.flops);
    xb_table_cell(table, XB_RIGHT, "%llu", (unsigned long long)job->needs.bytes);
    if (has_halos)
        xb_table_cell(table, XB_RIGHT, "%s", xb_show_bytes(job->needs.halo_bytes).text);
    xb_error notes = {""};
    if (job->needs.skip_reason)
        xb_error_set(&notes, "skipped: %s", job->needs.skip_reason);
    else if (job->needs.device_bytes > job->device->info.memory_bytes)
        xb_error_set(&notes, "does not fit");
    if (ranks_needed[0])
        xb_list_add(notes.message, sizeof notes.message, "; ", ranks_needed);
    if (notes.message[0])
        xb_table_cell(table, XB_LEFT, "%s", notes.message);
    xb_table_end_row(table);
}

xb_status xb_print_plan(xb_plan *plan, const xb_run_view *planned, xb_error *error) {
    for (size_t d = 0; d < plan->device_count; d++)
        if (plan->is_for_other_machine)
            printf("%s: %s; planned for %s on each device\n", plan->devices[d].info.driver->name,
                   plan->devices[d].info.name, xb_show_bytes(plan->devices[d].info.memory_bytes).text);
        else
            printf("%s: %s, %s free\n", plan->devices[d].info.driver->name, plan->devices[d].info.name,
                   xb_show_bytes(plan->devices[d].free_bytes).text);
    unsigned ranks = 1;
    for (size_t c = 0; c < plan->case_count; c++)
        ranks = (unsigned)xb_max(ranks, plan->cases[c].ranks);
    if (ranks > 1)
        printf("%u ranks; flops and bytes are those of all, memory and halo those of one, and the time leaves out "
               "messages\n",
               ranks);
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "case", "backend");
    XB_TABLE_CELLS(&table, XB_RIGHT, "memory", "flops a run", "bytes a run");
    if (ranks > 1)
        xb_table_cell(&table, XB_RIGHT, "halo a run");
    xb_table_end_row(&table);
    double seconds = 0;
    uint64_t on_device = 0, on_host = 0;
    for (size_t c = 0; c < plan->case_count; c++) {
        seconds += xb_estimate_seconds(plan, c);
        for (size_t d = 0; d < plan->device_count; d++) {
            const xb_string ranks_needed = note_ranks_needed(plan, c, d);
            xb_job job;
            xb_plan_job(plan, c, d, &job);
            add_row(&table, &job, ranks > 1, ranks_needed.text);
            on_device = xb_max(on_device, job.needs.skip_reason ? 0 : job.needs.device_bytes);
            on_host = xb_max(on_host, job.needs.skip_reason ? 0 : job.needs.host_bytes + XB_STAGING_BYTES);
        }
    }
    putchar('\n');
    XB_TRY(xb_table_print(&table, "  ", stdout, error));
    xb_error rating;
    xb_error_set(&rating, "; it will be rated under rules %s", planned->rules->id);
    if (!xb_is_nearly_rated(planned))
        rating.message[0] = '\0';
    else if (xb_check_ratable(planned, &rating) != XB_OK)
        xb_error_prefix(&rating, "; not rated");
    const size_t cases = plan->case_count * plan->device_count;
    printf("\nDRY RUN: %zu case%s; per rank at most %s on a device and %s more on the host; about %s%s\n", cases,
           xb_plural((double)cases), xb_show_bytes(on_device).text, xb_show_bytes(on_host).text,
           xb_show_estimate(seconds).text, rating.message);
    return XB_OK;
}
