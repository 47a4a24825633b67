#include "device/locality.h"

#ifdef XB_WITH_HWLOC

#include "base/integer.h"
#include "base/text.h"
#include "device/library.h"

#include <errno.h>
#include <hwloc.h>
#include <string.h>

#define FUNCTIONS(X)                                                                                                   \
    X(create, hwloc_topology_init)                                                                                     \
    X(set_filter, hwloc_topology_set_type_filter)                                                                      \
    X(load, hwloc_topology_load)                                                                                       \
    X(destroy, hwloc_topology_destroy)                                                                                 \
    X(get_object, hwloc_get_obj_by_depth)                                                                              \
    X(is_set, hwloc_bitmap_isset)

_Static_assert(HWLOC_API_VERSION >> 16 == 2, "libhwloc.so.15 needs the headers of hwloc 2: set HWLOC_HOME, or HWLOC=0");

static struct { FUNCTIONS(XB_DECLARE_FUNCTION) } api;

/* Locality belongs to a bus, and a GPU's partitions may claim PCI functions that do not exist. */
static hwloc_obj_t find_on_same_bus(hwloc_topology_t topology, const char *address) {
    hwloc_obj_t found = api.get_object(topology, HWLOC_TYPE_DEPTH_PCI_DEVICE, 0);
    for (; found; found = found->next_cousin) {
        const xb_string bus = xb_format("%04x:%02x:", found->attr->pcidev.domain, found->attr->pcidev.bus);
        if (strncmp(address, bus.text, strlen(bus.text)) == 0)
            break;
    }
    return found;
}

static bool is_near(hwloc_topology_t topology, const char *address, const cpu_set_t *cpus) {
    hwloc_obj_t parent = hwloc_get_non_io_ancestor_obj(topology, find_on_same_bus(topology, address));
    for (unsigned cpu = 0; parent && cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, cpus) && api.is_set(parent->cpuset, cpu))
            return true;
    return false;
}

xb_status xb_find_local_devices(const xb_device_info *const *devices, size_t count, const cpu_set_t *cpus,
                                bool *is_local, xb_error *error) {
    static const char *const files[] = {"libhwloc.so.15", NULL};
    const xb_symbol symbols[] = {FUNCTIONS(XB_BIND_FUNCTION)};
    XB_TRY(xb_load_library(files, symbols, XB_COUNT(symbols), error));
    hwloc_topology_t topology;
    if (api.create(&topology) != 0)
        return XB_OUT_OF_MEMORY(error);
    /* OS devices stay filtered out, so hwloc starts no GPU runtime and opens no display. */
    api.set_filter(topology, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_ALL);
    const xb_status status =
        api.load(topology) == 0 ? XB_OK : XB_FAIL(error, XB_FAILED, "hwloc finds no topology: %s", strerror(errno));
    for (size_t i = 0; status == XB_OK && i < count; i++)
        is_local[i] = is_near(topology, devices[i]->pci_address, cpus);
    api.destroy(topology);
    return status;
}

#else

xb_status xb_find_local_devices(const xb_device_info *const *devices, size_t count, const cpu_set_t *cpus,
                                bool *is_local, xb_error *error) {
    (void)devices, (void)count, (void)cpus, (void)is_local;
    return XB_FAIL(error, XB_NO_RESOURCE, "this executable was built without hwloc");
}

#endif
