#include "result/soak_tables.h"

#include "base/integer.h"
#include "base/table.h"
#include "result/parameters.h"
#include "result/rating.h"
#include "result/soak_view.h"
#include "result/tables.h"

enum { MAX_ROWS = 16, MAX_NAMED = 4 };

xb_string xb_name_soak(const xb_case_view *c) {
    return xb_format("%.60s%s%.80s on %.20s", c->benchmark, c->label[0] ? " " : "", c->label, c->backend);
}

xb_string xb_name_soaked_device(const xb_series_view *series) {
    const char *address = xb_address_of(&series->device);
    return xb_format("rank %.0f on %.70s (%.80s%s%.50s)", series->device.rank, series->device.host,
                     series->device.device, address[0] ? ", " : "", address);
}

/* Of several devices, the one that has come least far speaks for all. */
xb_string xb_describe_soak(const xb_case_view *c) {
    double timed = NAN, checked_at = NAN;
    for (const xb_series_view *series = c->series; series < c->series + c->series_count; series++)
        timed = fmin(timed, series->timed_seconds), checked_at = fmin(checked_at, series->checked_at);
    if (c->figures.status == XB_CASE_VALID)
        return xb_format("was timed for %s", xb_show_seconds(timed).text);
    const xb_string when =
        timed > 0 ? xb_format("after %s of its %s", xb_show_seconds(timed).text, xb_show_seconds(c->duration).text)
                  : xb_format("in its warm-up");
    const xb_string checked = checked_at > 0 ? xb_format("%s after its warm-up began", xb_show_seconds(checked_at).text)
                                             : xb_format("before its warm-up");
    return xb_format("%s %s, and last passed its checks %s",
                     c->figures.status == XB_CASE_PENDING ? "was cut short" : "ended", when.text, checked.text);
}

static xb_string show_change(const xb_series_view *series, int quantity) {
    const double first = series->first[quantity], last = series->last[quantity];
    return isnan(first) || isnan(last) ? xb_format("-") : xb_format("%.0f to %.0f", first, last);
}

xb_string xb_describe_fade(const xb_case_view *c, const xb_series_view *series) {
    if (xb_lacks_culprit(c, series))
        return xb_format("%.0f ranks together lose %.1f%% of their speed in %s, and no clock shows which is to blame",
                         c->ranks, 100 * series->loss, xb_name_soak(c).text);
    char sensors[160] = "";
    if (series->first[XB_AT_CORE_MHZ] > 0)
        xb_print(sensors, sizeof sensors, "its clock goes from %s MHz", show_change(series, XB_AT_CORE_MHZ).text);
    if (series->last[XB_AT_MEMORY_MHZ] < series->first[XB_AT_MEMORY_MHZ])
        xb_list_add(sensors, sizeof sensors, ", ",
                    xb_format("its memory's clock from %s MHz", show_change(series, XB_AT_MEMORY_MHZ).text).text);
    if (!isnan(series->first[XB_AT_CELSIUS]))
        xb_list_add(sensors, sizeof sensors, " and ",
                    xb_format("its temperature from %s C", show_change(series, XB_AT_CELSIUS).text).text);
    return xb_format("%s %s %.1f%% of %s speed in %s%s%s", xb_name_soaked_device(series).text,
                     c->ranks > 1 ? "costs all ranks" : "loses", 100 * series->loss, c->ranks > 1 ? "their" : "its",
                     xb_name_soak(c).text, sensors[0] ? ", as " : "", sensors);
}

static xb_string show_speeds(const xb_series_view *series) {
    const double first = series->first[XB_RUN_SECONDS], last = series->last[XB_RUN_SECONDS];
    const double gbytes = series->device.bytes / 1e9;
    return isnan(first) ? xb_format("-")
           : gbytes > 0
               ? xb_format("%s to %s GB/s", xb_show_rate(gbytes / first).text, xb_show_rate(gbytes / last).text)
               : xb_format("%s to %s", xb_show_seconds(first).text, xb_show_seconds(last).text);
}

static const char *note_on(const xb_case_view *c, const xb_series_view *series) {
    return xb_lacks_culprit(c, series) ? (series->is_slow ? "SLOW: all ranks fade" : "all ranks fade")
           : series->fades             ? (series->is_slow ? "SLOW: fades" : "fades")
           : series->is_judged         ? ""
                                       : "not judged";
}

xb_string xb_list_soak_parameters(const xb_case_view *c) {
    xb_string list = {""};
    const cJSON *parameter;
    cJSON_ArrayForEach (parameter, c->parameters) {
        if (xb_parameter_applied(c->definition, c->parameters, parameter->string) &&
            xb_parameter_is_notable(c, parameter->string, NULL))
            xb_list_add(list.text, sizeof list.text, ", ",
                        xb_format("%s %s", parameter->string, parameter->valuestring).text);
    }
    if (c->ranks > 1)
        xb_list_add(list.text, sizeof list.text, ", ", xb_format("%.0f ranks", c->ranks).text);
    return list;
}

static xb_status print_soak(const xb_case_view *c, FILE *stream, xb_error *error) {
    const xb_series_view *worst[MAX_ROWS];
    const size_t rows = xb_find_worst_series(c, worst, MAX_ROWS);
    xb_table table = {0};
    XB_TABLE_CELLS(&table, XB_LEFT, "rank", "host", "address");
    XB_TABLE_CELLS(&table, XB_RIGHT, "start to end", "change", "core MHz", "memory MHz", "W", "C");
    xb_table_end_row(&table);
    for (size_t row = 0; row < rows; row++) {
        const xb_series_view *series = rows == c->series_count ? &c->series[row] : worst[row];
        const char *address = xb_address_of(&series->device);
        xb_table_cell(&table, XB_LEFT, "%.0f", series->device.rank);
        XB_TABLE_CELLS(&table, XB_LEFT, series->device.host, address[0] ? address : "-");
        XB_TABLE_CELLS(&table, XB_RIGHT, show_speeds(series).text);
        xb_table_cell(&table, XB_RIGHT, isnan(series->loss) ? "-" : "%+.1f%%", -100 * series->loss);
        for (int quantity = XB_FIRST_SENSOR; quantity < XB_QUANTITIES; quantity++)
            XB_TABLE_CELLS(&table, XB_RIGHT, show_change(series, quantity).text);
        XB_TABLE_CELLS(&table, XB_LEFT, note_on(c, series));
        xb_table_end_row(&table);
    }
    fprintf(stream, "\nsoak: %s (%s) %s\n", xb_name_soak(c).text, xb_list_soak_parameters(c).text,
            xb_describe_soak(c).text);
    XB_TRY(xb_table_print(&table, "  ", stream, error));
    if (rows < c->series_count)
        fprintf(stream, "  These are the worst of %zu devices; `xbench report --format soak` has all.\n",
                c->series_count);
    return XB_OK;
}

bool xb_is_notable_soak(const xb_run_view *run, const xb_case_view *c) {
    bool is_notable = c->figures.status != XB_CASE_VALID;
    for (size_t i = 0; i < c->series_count; i++)
        is_notable |= c->series[i].fades;
    return c->series_count > 0 && (is_notable || !xb_is_sustained_for_rating(run, c));
}

xb_status xb_print_soaks(const xb_run_view *run, FILE *stream, xb_error *error) {
    for (size_t i = 0; i < xb_count_with_unfinished(run); i++)
        if (xb_is_notable_soak(run, xb_case_or_unfinished(run, i)))
            XB_TRY(print_soak(xb_case_or_unfinished(run, i), stream, error));
    return XB_OK;
}

typedef struct {
    const xb_case_view *c;
    const xb_series_view *series;
} fade;

/* The greatest loss of a rank that is not among those named. */
static fade find_next_fade(const xb_run_view *run, const fade *named, size_t count) {
    fade worst = {0};
    for (size_t i = 0; i < xb_count_with_unfinished(run); i++) {
        const xb_case_view *c = xb_case_or_unfinished(run, i);
        for (size_t d = 0; d < c->series_count; d++) {
            const xb_series_view *series = &c->series[d];
            bool is_next = series->fades && (!worst.series || series->loss > worst.series->loss);
            for (size_t n = 0; n < count; n++)
                is_next &= named[n].series->device.rank != series->device.rank;
            worst = is_next ? (fade){c, series} : worst;
        }
    }
    return worst;
}

void xb_tell_of_soaks(const xb_run_view *run, FILE *stream) {
    fade named[MAX_NAMED + 1];
    for (size_t count = 0; count <= MAX_NAMED && (named[count] = find_next_fade(run, named, count)).series; count++)
        if (count == MAX_NAMED)
            fputs("; more devices fade", stream);
        else
            fprintf(stream, "; %s%s", xb_describe_fade(named[count].c, named[count].series).text,
                    named[count].series->is_slow ? "" : " (within slow_margin)");
    for (const xb_case_view *c = run->unfinished; c < run->unfinished + run->unfinished_count; c++)
        fprintf(stream, "; %s %s", xb_name_soak(c).text, xb_describe_soak(c).text);
}
