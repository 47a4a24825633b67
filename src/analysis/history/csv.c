/* A row for each device, case and day. */
#include "analysis/history/views.h"

#include "analysis/history/changes.h"
#include "analysis/history/wording.h"
#include "base/csv.h"
#include "base/integer.h"

static const char headings[] =
    "started,file,backend,host,device,uuid,pci_address,case,rank,ranks,median_seconds,gbytes_per_second,"
    "state,drop,drop_started,changed,driver_version,ecc,power_limit_watts,pcie_max_generation,pcie_max_width,"
    "pcie_width,xbench_version,commit\n";

static void write_drop(xb_csv *csv, const xb_case_history *series, size_t day) {
    const xb_drop *drop = xb_drop_on(series, day);
    xb_csv_text(csv, !drop ? "" : xb_has_recovered(series, drop) ? "recovered drop" : "drop");
    xb_csv_number(csv, drop ? 1 - drop->after / drop->before : NAN);
    xb_csv_text(csv, drop ? series->days[drop->first].launch->result->run.started : "");
}

static void write_day(xb_csv *csv, const xb_case_history *series, size_t day, const char *name) {
    static const xb_rank_device of_group = {.uuid = "",
                                            .pci_address = "",
                                            .driver_version = "",
                                            .ecc = "",
                                            .power_limit_watts = NAN,
                                            .pcie_max_generation = NAN,
                                            .pcie_max_width = NAN,
                                            .pcie_width = NAN};
    const xb_measurement *m = &series->days[day];
    const xb_stored_result *result = m->launch->result;
    const xb_rank_device *first = xb_first_device(m), *own = m->device ? m->device : &of_group;
    const char *const texts[] = {result->run.started, result->path, first->backend,   first->host,
                                 first->name,         own->uuid,    own->pci_address, name};
    for (size_t i = 0; i < XB_COUNT(texts); i++)
        xb_csv_text(csv, texts[i]);
    const double figures[] = {m->device ? (double)own->rank : NAN, m->listed->view->ranks, m->figures->seconds.median,
                              m->figures->gbytes_per_second};
    for (size_t i = 0; i < XB_COUNT(figures); i++)
        xb_csv_number(csv, figures[i]);
    write_drop(csv, series, day);
    xb_csv_text(csv, day > 0 ? xb_find_changes(m - 1, m).text : "");
    xb_csv_text(csv, own->driver_version);
    xb_csv_text(csv, own->ecc);
    const double setup[] = {own->power_limit_watts, own->pcie_max_generation, own->pcie_max_width, own->pcie_width};
    for (size_t i = 0; i < XB_COUNT(setup); i++)
        xb_csv_number(csv, setup[i]);
    xb_csv_text(csv, result->run.version);
    xb_csv_text(csv, result->run.commit);
    xb_csv_end_row(csv);
}

static void write_rows(const xb_history *history, FILE *stream) {
    xb_csv csv = {.stream = stream};
    fputs(headings, stream);
    for (size_t d = 0; d < history->device_count; d++)
        for (size_t c = 0; c < history->devices[d].case_count; c++) {
            const xb_case_history *series = &history->devices[d].cases[c];
            const xb_case_name name = xb_name_series(series);
            for (size_t day = 0; day < series->day_count; day++)
                write_day(&csv, series, day, name.text);
        }
}

xb_status xb_write_history_report(const xb_ranking *ranking, FILE *stream, xb_error *error) {
    xb_history history;
    const xb_status status = xb_trace_history(ranking->results, &history, error);
    if (status == XB_OK)
        write_rows(&history, stream);
    if (status == XB_OK && history.launches.left_out > 0)
        fprintf(stderr, "xbench: the history leaves out %zu redacted or undated result%s\n", history.launches.left_out,
                xb_plural((double)history.launches.left_out));
    xb_free_history(&history);
    return status;
}
