/* A device's speed and sensors against time, in a bounded number of points. */
#ifndef XB_HARNESS_TIME_SERIES_H
#define XB_HARNESS_TIME_SERIES_H

#include "device/telemetry/telemetry.h"

enum { XB_MIN_POINTS = 16, XB_MAX_POINTS = 128 };

/* The first two are the speed, which ranks that share a problem have in common. */
enum { XB_AT_SECONDS, XB_RUN_SECONDS, XB_AT_CORE_MHZ, XB_AT_MEMORY_MHZ, XB_AT_WATTS, XB_AT_CELSIUS, XB_QUANTITIES };
enum { XB_FIRST_SENSOR = XB_AT_CORE_MHZ };
extern const char *const xb_quantity_names[XB_QUANTITIES];

/* A quantity is its sum over its weight, and so NaN if it was never read. */
typedef struct {
    double sums[XB_QUANTITIES], weights[XB_QUANTITIES];
} xb_series_point;

/* Its times are seconds since the warm-up began. It holds no pointers, so that ranks can send it. */
typedef struct {
    double warmed_at, checked_at; /* when timing began, or NaN; and when the output last passed its checks */
    double timed_seconds;         /* the length of the timed samples */
    size_t count;
    xb_series_point points[XB_MAX_POINTS];
} xb_time_series;

typedef struct {
    xb_time_series series;
    size_t capacity;
    double planned_load, load; /* the seconds of all samples, untimed ones too */
    bool is_open;              /* the last point takes more samples */
    double read_at, metered_at;
    xb_counters counters; /* as they were at metered_at */
    size_t first_unmetered;
} xb_recorder;

/* The most points of a device in a job of so many ranks. */
size_t xb_series_capacity(unsigned ranks);

void xb_start_series(xb_recorder *recorder, const xb_monitor *monitor, double planned_load, size_t capacity);

/* Notes a sample of so many runs and seconds that ended at the time `now`, and reads the sensors if that is due. */
void xb_extend_series(xb_recorder *recorder, xb_telemetry *telemetry, double now, double seconds, uint64_t runs);

/* Has the next sample begin a new point, if there is room. */
static inline void xb_end_point(xb_recorder *recorder) {
    recorder->is_open = recorder->series.count == recorder->capacity;
}

static inline double xb_quantity_of(const xb_series_point *point, int quantity) {
    return point->sums[quantity] / point->weights[quantity];
}

#endif
