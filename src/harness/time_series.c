#include "harness/time_series.h"

#include "base/integer.h"

#include <math.h>

#define FIRST_POINT_SECONDS 0.5
#define READING_SECONDS 0.05

/* An energy counter moves some ten times a second, and may wrap within minutes. */
#define MIN_METER_SECONDS 2.0
#define MAX_METER_SECONDS 30.0

enum { POINTS_OF_ALL_RANKS = 16384 };

const char *const xb_quantity_names[XB_QUANTITIES] = {"at_seconds", "run_seconds", "core_mhz",
                                                      "memory_mhz", "watts",       "celsius"};

size_t xb_series_capacity(unsigned ranks) {
    return xb_max(XB_MIN_POINTS, xb_min(POINTS_OF_ALL_RANKS / ranks, XB_MAX_POINTS));
}

static xb_counters read_counters(const xb_monitor *monitor) {
    xb_counters counters = {0};
    const bool is_read = monitor->source && monitor->source->count_energy(monitor, &counters, &(xb_error){""}) == XB_OK;
    return is_read ? counters : (xb_counters){0};
}

void xb_start_series(xb_recorder *recorder, const xb_monitor *monitor, double planned_load, size_t capacity) {
    *recorder = (xb_recorder){.series.warmed_at = NAN,
                              .capacity = capacity,
                              .planned_load = planned_load,
                              .counters = read_counters(monitor)};
}

/* Points lengthen as a power of their number, so that even a day's series shows the first seconds. */
static double load_after(const xb_recorder *recorder, size_t points) {
    const double capacity = (double)recorder->capacity;
    const double power = fmax(log(recorder->planned_load / FIRST_POINT_SECONDS) / log(capacity), 1);
    return recorder->planned_load * pow((double)points / capacity, power);
}

static void add(xb_series_point *point, int quantity, double value, double weight) {
    if (isnan(value))
        return;
    point->sums[quantity] += value * weight;
    point->weights[quantity] += weight;
}

static void read_sensors(xb_series_point *point, xb_telemetry *telemetry) {
    const xb_reading reading = xb_take_reading(telemetry);
    add(point, XB_AT_CORE_MHZ, reading.sensors[XB_CORE_MHZ], 1);
    add(point, XB_AT_MEMORY_MHZ, reading.sensors[XB_MEMORY_MHZ], 1);
    add(point, XB_AT_CELSIUS, reading.sensors[XB_CELSIUS], 1);
}

/* All points since the counter was last read share its mean power. */
static void read_meter(xb_recorder *recorder, const xb_monitor *monitor, double now) {
    xb_time_series *series = &recorder->series;
    const xb_counters counters = read_counters(monitor);
    const double seconds = now - recorder->metered_at;
    double joules;
    if (xb_joules_between(&recorder->counters, &counters, &joules, &(xb_error){""}) == XB_OK)
        for (size_t i = recorder->first_unmetered; i < series->count; i++)
            add(&series->points[i], XB_AT_WATTS, joules / seconds, seconds);
    recorder->counters = counters;
    recorder->metered_at = now;
    recorder->first_unmetered = series->count - recorder->is_open;
}

void xb_extend_series(xb_recorder *recorder, xb_telemetry *telemetry, double now, double seconds, uint64_t runs) {
    xb_time_series *series = &recorder->series;
    const bool is_new = !recorder->is_open;
    series->count += is_new;
    xb_series_point *point = &series->points[series->count - 1];
    point->sums[XB_AT_SECONDS] = now, point->weights[XB_AT_SECONDS] = 1;
    add(point, XB_RUN_SECONDS, seconds / (double)runs, (double)runs);
    recorder->load += seconds;
    recorder->is_open = series->count == recorder->capacity || recorder->load < load_after(recorder, series->count);
    if (is_new || now - recorder->read_at >= READING_SECONDS) {
        read_sensors(point, telemetry);
        recorder->read_at = now;
    }
    const bool ends_point = !recorder->is_open || recorder->load >= recorder->planned_load;
    if (now - recorder->metered_at >= (ends_point ? MIN_METER_SECONDS : MAX_METER_SECONDS))
        read_meter(recorder, &telemetry->monitor, now);
}
