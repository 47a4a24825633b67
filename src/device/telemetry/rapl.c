/* The energy of all CPU packages and their memory, from Linux's powercap files, which AMD's CPUs have too. */
#include "device/telemetry/telemetry.h"

#include "base/text.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static xb_status read_line(const char *zone, const char *name, char line[32], xb_error *error) {
    char path[PATH_MAX];
    xb_print(path, sizeof path, "%s/%s", zone, name);
    FILE *stream = fopen(path, "r");
    const bool is_read = stream && fgets(line, 32, stream);
    const xb_status status =
        is_read ? XB_OK : XB_FAIL(error, XB_NO_RESOURCE, "cannot read %s: %s", name, strerror(errno));
    if (stream)
        fclose(stream);
    return status;
}

/* The other zones are parts of a package, or the whole platform. */
static xb_status add_zone(const char *zone, xb_counters *counters, xb_error *error) {
    char line[32];
    XB_TRY(read_line(zone, "name", line, error));
    if (strncmp(line, "package", 7) != 0 && strncmp(line, "dram", 4) != 0)
        return XB_OK;
    if (counters->count == XB_MAX_COUNTERS)
        return XB_FAIL(error, XB_NO_RESOURCE, "there are more than %d zones", XB_MAX_COUNTERS);
    XB_TRY(read_line(zone, "max_energy_range_uj", line, error));
    counters->range[counters->count] = strtod(line, NULL) / 1e6;
    XB_TRY(read_line(zone, "energy_uj", line, error));
    counters->joules[counters->count++] = strtod(line, NULL) / 1e6;
    return XB_OK;
}

xb_status xb_count_rapl(const char *root, xb_counters *counters, xb_error *error) {
    char pattern[PATH_MAX];
    xb_print(pattern, sizeof pattern, "%s/sys/class/powercap/intel-rapl:*", root);
    glob_t zones = {0};
    const size_t count = glob(pattern, 0, NULL, &zones) == 0 ? zones.gl_pathc : 0;
    xb_status status = XB_OK;
    counters->count = 0;
    for (size_t i = 0; i < count && status == XB_OK; i++)
        status = add_zone(zones.gl_pathv[i], counters, error);
    globfree(&zones);
    XB_TRY(status);
    return counters->count > 0 ? XB_OK : XB_FAIL(error, XB_NO_RESOURCE, "this machine has no powercap counters");
}

static xb_status count_energy(const xb_monitor *monitor, xb_counters *counters, xb_error *error) {
    (void)monitor;
    return xb_count_rapl("", counters, error);
}

static xb_status attach(const xb_device_info *info, xb_monitor *monitor, xb_error *error) {
    (void)info;
    return count_energy(monitor, &(xb_counters){0}, error);
}

const xb_monitor_source xb_rapl = {"RAPL", attach, NULL, count_energy, NULL};
