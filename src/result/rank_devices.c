#include "result/rank_devices.h"

#include <stdlib.h>

static xb_rank_device device_on(const cJSON *placement, const char *backend) {
    const cJSON *device = xb_find_backend(xb_json_get(placement, "devices"), backend);
    return (xb_rank_device){xb_json_text(placement, "host"), xb_json_text(device, "name"), xb_json_text(device, "uuid"),
                            xb_json_text(device, "pci_address")};
}

/* A single process lists no ranks, and `system` has its host and devices under the same names. */
xb_rank_device *xb_list_rank_devices(const xb_run_view *run, const char *backend) {
    const cJSON *system = xb_json_get(run->record, "system"), *placement;
    xb_rank_device *devices = calloc((size_t)run->ranks, sizeof *devices), *next = devices;
    if (!devices)
        return NULL;
    devices[0] = device_on(system, backend);
    cJSON_ArrayForEach (placement, xb_json_get(system, "ranks")) {
        *next++ = device_on(placement, backend);
    }
    return devices;
}
