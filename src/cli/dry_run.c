#include "cli/dry_run.h"

#include "base/grid.h"
#include "measure/staging.h"

static void add_row(xb_grid *grid, const xb_job *job) {
    xb_grid_cell(grid, XB_LEFT, "%s", xb_title_of(job).text);
    xb_grid_cell(grid, XB_LEFT, "%s", job->device->info.driver->name);
    xb_grid_cell(grid, XB_RIGHT, "%s", xb_show_bytes(job->needs.device_bytes).text);
    xb_grid_cell(grid, XB_RIGHT, "%llu", (unsigned long long)job->needs.flops);
    xb_grid_cell(grid, XB_RIGHT, "%llu", (unsigned long long)job->needs.bytes);
    if (job->needs.obstacle)
        xb_grid_cell(grid, XB_LEFT, "skipped: %s", job->needs.obstacle);
    xb_grid_end_row(grid);
}

xb_status xb_print_plan(xb_plan *plan, xb_error *error) {
    for (size_t d = 0; d < plan->device_count; d++)
        printf("%s: %s, %s free\n", plan->devices[d].info.driver->name, plan->devices[d].info.name,
               xb_show_bytes(plan->devices[d].free_bytes).text);
    xb_grid grid = {0};
    xb_grid_cell(&grid, XB_LEFT, "case");
    xb_grid_cell(&grid, XB_LEFT, "backend");
    xb_grid_cell(&grid, XB_RIGHT, "memory");
    xb_grid_cell(&grid, XB_RIGHT, "flops a run");
    xb_grid_cell(&grid, XB_RIGHT, "bytes a run");
    xb_grid_end_row(&grid);
    double seconds = 0;
    uint64_t on_device = 0, on_host = 0;
    for (size_t c = 0; c < plan->case_count; c++) {
        seconds += xb_estimate_seconds(plan, c);
        for (size_t d = 0; d < plan->device_count; d++) {
            xb_job job;
            xb_plan_job(plan, c, d, &job);
            add_row(&grid, &job);
            on_device = xb_max(on_device, job.needs.obstacle ? 0 : job.needs.device_bytes);
            on_host = xb_max(on_host, job.needs.obstacle ? 0 : job.needs.host_bytes + XB_STAGING_BYTES);
        }
    }
    putchar('\n');
    XB_TRY(xb_grid_print(&grid, "  ", stdout, error));
    printf("\nDRY RUN: %zu cases; per rank at most %s on a device and %s more on the host; about %.0f %s; not rated, "
           "as this version has no rating\n",
           plan->case_count * plan->device_count, xb_show_bytes(on_device).text, xb_show_bytes(on_host).text,
           ceil(seconds < 120 ? seconds : seconds / 60), seconds < 120 ? "s" : "min");
    return XB_OK;
}
