#include "result/rank_devices.h"

#include <stdlib.h>

void xb_view_rank_devices(const xb_run_view *run, const xb_device_view *device, xb_rank_device *ranks) {
    const cJSON *system = xb_json_get(run->record, "system"),
                *of_first_rank = xb_find_backend(xb_json_get(system, "devices"), device->backend),
                *place = cJSON_GetArrayItem(xb_json_get(system, "ranks"), 0);
    place = place ? place : system; /* a single process lists no ranks */
    for (size_t rank = 0; rank < (size_t)run->ranks; rank++, place = place->next) {
        const cJSON *own = xb_find_backend(xb_json_get(place, "devices"), device->backend);
        const char *host = xb_json_text(place, "host");
        const bool is_on_first_host = rank == 0 || strcmp(host, ranks->host) == 0;
        ranks[rank] =
            (xb_rank_device){.rank = rank,
                             .backend = device->backend,
                             .host = host,
                             .name = own ? xb_json_text(own, "name") : device->name,
                             .uuid = xb_json_text(own, "uuid"),
                             .pci_address = xb_json_text(own, "pci_address"),
                             .driver_version = xb_json_text(own, "driver_version"),
                             .ecc = xb_json_text(own, "ecc"),
                             .power_limit_watts = xb_json_number(own, "power_limit_watts"),
                             .pcie_max_generation = xb_json_number(own, "pcie_max_generation"),
                             .pcie_max_width = xb_json_number(own, "pcie_max_width"),
                             .pcie_width = xb_json_number(own, "pcie_width"),
                             .threads = device->is_cpu ? xb_json_number(place, "threads") : 0,
                             .driver = is_on_first_host ? xb_json_text(of_first_rank, "driver") : "",
                             .kernel_compiler = is_on_first_host ? xb_json_text(of_first_rank, "kernel_compiler") : "",
                             .os = is_on_first_host ? xb_json_text(system, "os") : ""};
    }
}

xb_rank_device *xb_list_rank_devices(const xb_run_view *run, const xb_device_view *device) {
    xb_rank_device *ranks = calloc((size_t)run->ranks, sizeof *ranks);
    if (ranks)
        xb_view_rank_devices(run, device, ranks);
    return ranks;
}

xb_build_view xb_view_build(const xb_run_view *run) {
    const cJSON *program = xb_json_get(run->record, "xbench");
    return (xb_build_view){xb_json_text(program, "compiler"), xb_json_text(program, "flags"),
                           xb_json_text(program, "kernel_sha256")};
}
