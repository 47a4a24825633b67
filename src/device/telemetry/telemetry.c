#include "device/telemetry/telemetry.h"

#include "base/text.h"
#include "device/vendors.h"

#include <math.h>

const char *const xb_sensor_names[XB_SENSORS] = {"core_mhz", "memory_mhz", "power_limit_watts", "celsius"};

/* Idling and clocks that an administrator set are not throttling. */
const xb_throttle_reason xb_throttle_reasons[] = {
    {XB_POWER_THROTTLE, "power cap"},
    {XB_HARDWARE_THROTTLE, "hardware slowdown"},
    {XB_THERMAL_THROTTLE, "software thermal slowdown"},
    {0x40, "hardware thermal slowdown"},
    {0x80, "power brake"},
    {XB_FIRMWARE_THROTTLE, "a limit in the firmware"},
    {0},
};

static xb_monitor find_monitor(const xb_device_info *info) {
    static const xb_monitor_source *const for_gpus[] = {&xb_nvml, &xb_amd_smi, &xb_rocm_smi, NULL};
    static const xb_monitor_source *const for_cpus[] = {&xb_rapl, NULL};
    xb_monitor monitor = {0};
    xb_print(monitor.architecture, sizeof monitor.architecture, "%s", info->architecture);
    for (const xb_monitor_source *const *source = info->is_gpu ? for_gpus : for_cpus; *source; source++) {
        xb_error error;
        if ((*source)->attach(info, &monitor, &error) == XB_OK) {
            monitor.source = *source;
            break;
        }
        xb_error_prefix(&error, "%s", (*source)->name);
        xb_list_add(monitor.absence, sizeof monitor.absence, "; ", error.message);
    }
    return monitor;
}

xb_gpu_setup xb_read_gpu_setup(const xb_device_info *info) {
    xb_gpu_setup setup = {0};
    const bool is_real_gpu = info->is_gpu && (info->uuid[0] || info->pci_address[0]); /* a dry run's has neither */
    const xb_monitor monitor = is_real_gpu ? find_monitor(info) : (xb_monitor){0};
    if (monitor.source)
        monitor.source->read_setup(&monitor, &setup);
    return setup;
}

xb_telemetry xb_start_telemetry(const xb_device_info *info) {
    xb_telemetry telemetry = {.monitor = find_monitor(info)};
    for (int sensor = 0; sensor < XB_SENSORS; sensor++)
        telemetry.min[sensor] = telemetry.max[sensor] = NAN;
    return telemetry;
}

void xb_forget_throttling(xb_telemetry *telemetry) {
    const xb_monitor_source *source = telemetry->monitor.source;
    if (source == &xb_amd_smi)
        source->read(&telemetry->monitor, &(xb_reading){0});
}

xb_reading xb_take_reading(xb_telemetry *telemetry) {
    const xb_monitor_source *source = telemetry->monitor.source;
    xb_reading reading = {.sensors = {NAN, NAN, NAN, NAN}};
    if (!source || !source->read)
        return reading;
    source->read(&telemetry->monitor, &reading);
    for (int sensor = 0; sensor < XB_SENSORS; sensor++) {
        telemetry->min[sensor] = fmin(telemetry->min[sensor], reading.sensors[sensor]);
        telemetry->max[sensor] = fmax(telemetry->max[sensor], reading.sensors[sensor]);
    }
    telemetry->throttling_known |= reading.throttling_known;
    for (const xb_throttle_reason *reason = xb_throttle_reasons; reason->name; reason++)
        telemetry->throttle_reasons |= reading.throttle_reasons & reason->bit;
    return reading;
}

xb_counters xb_amd_counters(const xb_monitor *monitor, uint64_t count, float microjoules_each) {
    return (xb_counters){1, .joules = {(double)count * (double)microjoules_each / 1e6},
                         .is_on_other_die = count == 0 && xb_may_have_two_dies(monitor->architecture)};
}

bool xb_has_throttle_status(const xb_monitor *monitor, uint32_t status) {
    return status != UINT32_MAX && !(status == 0 && xb_has_constant_throttle_status(monitor->architecture));
}

xb_status xb_joules_between(const xb_counters *before, const xb_counters *after, double *joules, xb_error *error) {
    *joules = 0;
    for (size_t i = 0; i < after->count; i++) {
        const double rise = after->joules[i] - before->joules[i];
        if (before->count != after->count || (rise < 0 && after->range[i] == 0))
            return XB_FAIL(error, XB_FAILED, "the energy counter was reset");
        *joules += rise < 0 ? rise + after->range[i] : rise;
    }
    return *joules > 0 ? XB_OK : XB_FAIL(error, XB_FAILED, "the energy counter did not advance");
}
